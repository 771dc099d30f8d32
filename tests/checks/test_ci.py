import os
import shutil
import subprocess

import pytest
import yaml

from checks.hosts import Host, Job
from checks.pasting import commit_on
from helpers import CHECKOUT, COMMAND, Repo, posix_only

INTO_A_TARGET = [Host.pull_request, Host.merge_queue, Host.merge_request, Host.merged_results]
PUSHES = [Host.push, Host.branch_pipeline]


@pytest.fixture
def host(adrs, tmp_path):
    """main has an old duplicate at 1, and took 3 after the branches began."""
    adrs.commit(adrs.adr(1, "old-twin"))
    commit_on(adrs, "clean", adrs.adr(4, "clean"), day=1)
    commit_on(adrs, "against-main", adrs.adr(3, "late"), day=1)
    commit_on(adrs, "first", adrs.adr(5, "one"), day=1)
    commit_on(adrs, "second", adrs.adr(5, "other"), day=2)
    adrs.git("switch", "-q", "main")
    adrs.commit(adrs.adr(3, "landed"))
    return Host(adrs, tmp_path)


@pytest.mark.parametrize("start", INTO_A_TARGET + PUSHES)
def test_a_clean_branch_passes_and_the_bases_error_is_named(host, start):
    done = start(host, "clean").doctor()
    assert done.code == 0, done
    assert "1 error already on the base (duplicate-number 0001)" in done.out


@pytest.mark.parametrize("start", INTO_A_TARGET + PUSHES)
@pytest.mark.parametrize(("branch", "mover"), [("against-main", "0003-late.md"), ("second", "0005-other.md")])
def test_a_collision_with_the_base_or_another_branch_fails(host, start, branch, mover):
    done = start(host, branch).doctor()
    assert done.code == 1, done
    assert [line for line in done.err.splitlines() if "fix:" in line] == [f"  fix: floodmark renumber docs/adr/{mover}"]


@pytest.mark.parametrize("start", PUSHES)
def test_the_default_branch_reports_every_duplicate(host, start):
    done = start(host, "main").doctor()
    assert done.code == 1
    assert "2 records share the number 0001" in done.err


@pytest.mark.parametrize("start", [Host.merge_queue, Host.merge_request])
def test_the_base_is_the_target_and_not_the_default_branch(host, start):
    done = start(host, "first", "second").doctor()
    assert "fix: floodmark renumber docs/adr/0005-one.md" in done.err


def test_the_remote_names_the_default_branch_when_the_event_does_not(host):
    host.bare.git("branch", "-m", "main", "trunk")
    job = host.push("clean")
    job.variables["GITHUB_EVENT_PATH"].write_text("{}")
    assert job.doctor().code == 0
    assert "The base is origin/trunk." in job.summary


def test_github_gets_one_annotation_on_the_file_that_moves_and_a_summary(host):
    job = host.pull_request("against-main")
    job.variables["GITHUB_STEP_SUMMARY"].write_text("An earlier step.\n")
    annotation, _ = job.doctor().out.splitlines()
    assert annotation.startswith("::error file=docs/adr/0003-late.md,line=1,title=duplicate-number::")
    assert job.summary.startswith("An earlier step.\n## floodmark: failed\n")
    assert "- docs/adr/0003-landed.md: keeps the number, on origin/main\n" in job.summary
    assert "Fix: `floodmark renumber docs/adr/0003-late.md`\n" in job.summary


def test_gitlab_gets_a_code_quality_report(host):
    (item,) = host.merge_request("against-main").doctor("--format", "gitlab").json
    assert item["location"] == {"path": "docs/adr/0003-late.md", "lines": {"begin": 1}}
    assert item["severity"] == "major"


def test_a_merge_request_in_a_fork_is_compared_with_the_parent(host, adrs, tmp_path):
    fork = Host(adrs, tmp_path, "fork")
    fork.bare.git("update-ref", "refs/heads/main", "main~")
    done = fork.merge_request("against-main", into=host).doctor()
    assert done.code == 1
    assert "keeps the number, on upstream/main" in done.err


def test_a_reused_checkout_forgets_deleted_branches_and_old_pipelines(host):
    job = host.branch_pipeline("second")
    assert job.doctor().code == 1
    job.checkout.git("update-ref", "refs/pipelines/0", "origin/first")
    host.bare.git("branch", "-D", "first")
    assert job.doctor().code == 0


def test_an_entry_in_the_merge_queue_does_not_fail_for_one_behind_it(host):
    host.bare.git("branch", "-m", "second", "gh-readonly-queue/main/pr-2-0000")
    assert host.merge_queue("first").doctor().code == 0


def test_a_job_that_cannot_fetch_fails_whatever_the_config_disables(host, tmp_path):
    job = host.pull_request("clean")
    job.checkout.write({"floodmark.toml": 'disable = ["survey-incomplete", "duplicate-number"]\n'})
    job.checkout.git("remote", "set-url", "origin", tmp_path / "gone")
    done = job.doctor()
    assert done.code == 2
    assert done.out.startswith("::error title=survey-incomplete::could not fetch")
    assert job.summary.startswith("## floodmark: could not compare\n")


def test_offline_does_only_for_a_whole_checkout(host):
    assert host.pull_request("clean").doctor("--offline").code == 2
    assert host.pull_request("clean", whole=True).doctor("--offline").code == 0


def test_a_target_that_is_gone_fails(host):
    job = host.pull_request("clean", "first")
    host.bare.git("branch", "-D", "first")
    answer = job.doctor("--format", "json")
    assert answer.code == 2
    assert "origin/first' does not exist" in answer.json["error"]


def test_pull_request_target_fails_since_it_checks_out_the_base(host):
    done = host.pull_request_target("against-main").doctor()
    assert done.code == 2
    assert "the pull request was not examined" in done.err


def test_another_host_has_to_name_the_base(host):
    job = Job(host.push("against-main").checkout, {})
    assert job.doctor().code == 2
    assert job.doctor("--base", "main").code == 1
    assert "number 0001" in Job(host.push("main").checkout, {}).doctor("--base", "main").err


def test_a_damaged_event_is_refused(host):
    job = host.push("clean")
    job.variables["GITHUB_EVENT_PATH"].write_text("{")
    done = job.doctor()
    assert done.code == 2
    assert "GITHUB_EVENT_PATH" in done.err


@posix_only
def test_the_actions_last_step_runs_the_check_with_its_arguments(host, tmp_path):
    job = host.pull_request("against-main")
    script = yaml.safe_load((CHECKOUT / "action.yml").read_text(encoding="utf-8"))["runs"]["steps"][-1]["run"]
    variables = {name: str(value) for name, value in job.variables.items()}
    variables |= {"PYTHON": COMMAND[0], "ARGS": "--dir docs/adr"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=job.checkout.path, env=os.environ | variables, capture_output=True
    )
    assert done.returncode == 1
    assert b"fix: floodmark renumber docs/adr/0003-late.md --dir docs/adr" in done.stdout


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_action_and_the_manuals_workflow(tmp_path):
    manual = (CHECKOUT / "docs/guides/ci.md").read_text(encoding="utf-8")
    workflow = manual.split("```yaml\n")[1].split("```")[0].replace("OWNER/floodmark@COMMIT", "./")
    project = Repo.init(tmp_path / "project")
    project.write({".github/workflows/records.yml": workflow, "action.yml": (CHECKOUT / "action.yml").read_bytes()})
    done = subprocess.run(["actionlint"], cwd=project.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout

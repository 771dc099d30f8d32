"""A cloned repository is someone else's input: its symlinks and config steer no write, and copy nothing in."""

import pytest

from helpers import posix_only, proposal

pytestmark = posix_only
A = "PROP-001-a-101010"


def git_files(repo):
    found = (path for path in (repo.path / ".git").rglob("*") if path.is_file() and "floodmark" not in path.parts)
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize(
    ("link", "target", "words"),
    [
        ("reports/dashboard.md", ".git/config", ["report"]),
        ("reports", ".git/hooks", ["report"]),
        (".hermit/state/proposal-metrics.jsonl", ".git/config", ["allocate", "x"]),
        (".hermit/state", ".git/refs/heads", ["ask", "add", "Really?"]),
        (".hermit/sessions", ".git/refs/heads", ["act", "accept", "1", "--how", "queue"]),
        ("CLAUDE.md", ".git/config", ["init", "--claude"]),
        (".claude", ".git/hooks", ["init", "--claude"]),
        ("noxfile.py", ".git/hooks/post-checkout", ["init"]),
    ],
)
def test_no_symlink_leads_a_write_to_gits_own_files(repo, link, target, words):
    repo.write({f".hermit/proposals/{A}.md": proposal(A)})
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(repo.path / target)
    repo.commit()
    before = git_files(repo)
    done = repo.run(*words)
    assert "git's own files" in done.err
    assert git_files(repo) == before


def test_no_symlink_leads_a_write_to_our_own_state(adrs):
    adrs.ok("allocate", "x")
    (claims,) = (adrs.path / ".git/floodmark/claims").iterdir()
    before = claims.read_bytes()
    (adrs.path / "reports").mkdir()
    (adrs.path / "reports/integrity.json").symlink_to(claims)
    assert adrs.run("report").code == 1
    assert claims.read_bytes() == before


@pytest.mark.parametrize("folder", [".git/hooks", ".GIT/hooks", "vendored/.git/hooks"])
def test_no_series_lies_among_gits_own_files(repo, folder):
    repo.commit({"floodmark.toml": f'[series.x]\ndir = "{folder}"\n'})
    assert repo.run("allocate", "x").code == 1
    assert not list(repo.path.glob(f"{folder}/0*"))


@pytest.mark.parametrize("template", ["../secret.md", ".git/config", "linked.md"])
def test_a_configured_template_comes_only_from_the_work_tree(adrs, template):
    (adrs.path.parent / "secret.md").write_text("A secret.\n")
    (adrs.path / "linked.md").symlink_to("../secret.md")
    adrs.commit({"floodmark.toml": f'[series.adr]\ndir = "docs/adr"\ntemplate = "{template}"\n'})
    done = adrs.run("allocate", "x")
    assert done.code == 2
    assert "cannot read the template" in done.err


@pytest.mark.parametrize("link", ["template.md", "0003-linked.md"])
def test_a_linked_template_or_neighbour_lends_no_text(repo, link):
    (repo.path.parent / "secret.md").write_text("# T\n\n## A secret\n")
    (repo.path / "docs/adr").mkdir(parents=True)
    (repo.path / "docs/adr" / link).symlink_to(repo.path.parent / "secret.md")
    assert "secret" not in repo.read(repo.json("allocate", "x")["path"])


@pytest.mark.parametrize(
    "config",
    [
        "remote_timeout = 9999999",
        '[series.adr]\ndir = "docs/adr"\npadding = 99999999999',
        'base = "a\\u0000"',
        'ignore_refs = ["\\u0000"]',
        "a = " + "[" * 2000,
        "outlier_gap = " + "9" * 5000,
        'pull_requests = "yes"',
        '[series.adr]\ndir = "docs/adr"\nprefix = "../x"',
        '[series.adr]\ndir = "docs/adr"\nalso = ["/etc"]',
        '[series.adr]\ndir = "C:/x"',
    ],
    ids=lambda config: config[-30:],
)
def test_a_value_out_of_bounds_is_refused_by_name(adrs, config):
    adrs.write({"floodmark.toml": config})
    done = adrs.run("allocate", "x")
    assert done.code == 2
    assert "floodmark.toml" in done.err


def test_someone_elses_pyproject_may_have_any_shape(adrs):
    adrs.write({"pyproject.toml": '[[tool]]\nname = "floodmark"\n'})
    assert adrs.findings() == []

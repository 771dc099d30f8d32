"""The command, the nox sessions, the Python API and the installed package."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import floodmark
from floodmark.cli.verbs import TABLE
from helpers import CHECKOUT, Repo

NOX = [sys.executable, "-m", "nox"]


@pytest.mark.parametrize("verb", TABLE)
def test_each_verb_has_an_example_in_its_help_and_a_place_in_the_manual(repo, verb):
    assert f"floodmark {verb}" in repo.ok(verb, "--help").partition("example")[2]
    assert f"## {verb}\n" in (CHECKOUT / "docs/commands.md").read_text(encoding="utf-8")


def test_wrong_usage_is_exit_2(repo):
    assert "did you mean 'doctor'" in repo.run("docter").err
    assert [repo.run(*words).code for words in ([], ["docter"], ["doctor", "--nope"])] == [2, 2, 2]


@pytest.mark.parametrize("arguments", [("doctor",), ("next", "--format", "json"), ("doctor", "--dir", "nope")])
def test_nox_gives_the_same_stdout_and_exit_code_from_any_folder(adrs, monkeypatch, arguments):
    adrs.write(adrs.adr(2, "twin"))
    monkeypatch.delenv("PYTHONPATH")
    inside = Repo(adrs.path / "docs")
    through_nox = inside.spawn("-f", CHECKOUT / "noxfile.py", "-s", arguments[0], "--", *arguments[1:], command=NOX)
    assert through_nox[:2] == inside.run(*arguments)[:2]


def test_the_noxfile_that_init_writes_adopts_the_sessions_and_bare_nox_writes_nothing(adrs):
    adrs.ok("init")
    assert adrs.spawn("-s", "allocate", "--", "x", command=NOX)[:2] == (0, "0003-x\n")
    adrs.write(adrs.adr(3, "twin"))
    before = adrs.snapshot()
    done = adrs.spawn(command=NOX)
    assert done.code == 1
    assert adrs.snapshot() == before
    assert "fix: nox -s renumber -- docs/adr/0003-twin.md" in done.err


def test_the_examples_are_clean():
    assert floodmark.doctor(floodmark.open_project(CHECKOUT / "examples", folder="proposals")).count("error") == 0


def test_the_python_api(adrs):
    project = floodmark.open_project(adrs.path)
    assert floodmark.allocate(project, "x").path == "docs/adr/0003-x.md"
    assert floodmark.next_number(project).next == 4
    assert floodmark.doctor(project).ok is True
    with pytest.raises(floodmark.UsageError):
        floodmark.allocate(project, "")
    assert all(getattr(floodmark, name).__doc__ for name in floodmark.__all__)


def test_the_demo_catches_and_repairs(repo):
    done = repo.spawn(CHECKOUT / "examples/demo.py", command=[sys.executable])
    assert done.code == 0, done
    assert all(rule in done.out for rule in ("duplicate-number", "id-mismatch", "branch-collision"))
    assert done.out.rstrip().endswith("no findings")


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The package's files in a repository of their own."""
    monkeypatch.delenv("PYTHONPATH")
    made = Repo.init(tmp_path / "source")
    for name in ("lib", "scripts"):
        shutil.copytree(CHECKOUT / name, made.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, made.path)
    made.commit()
    return made


def test_installed_outside_the_checkout_it_runs_all_four(source, repo, tmp_path):
    """The pre-commit tool's test, below, installs it from git."""

    def python(*args):
        subprocess.run([sys.executable, "-m", *map(str, args)], check=True, capture_output=True)

    python("build", "--wheel", "--no-isolation", "-o", tmp_path / "dist", source.path)
    (wheel,) = (tmp_path / "dist").iterdir()
    target = tmp_path / "installed"
    python("pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", target, wheel)
    shutil.rmtree(source.path / "lib")
    assert {path.name.partition("-")[0] for path in target.iterdir()} <= {"floodmark", "bin", "Scripts"}
    command = [shutil.which("floodmark", path=os.pathsep.join(str(target / name) for name in ("bin", "Scripts")))]
    for words in (["allocate", "x"], ["doctor", "--strict"], ["migrate"], ["report"]):
        done = repo.spawn(*words, command=command, env={**os.environ, "PYTHONPATH": str(target)})
        assert done.code == 0, done


def test_the_pre_commit_tool_refuses_a_collision_and_accepts_a_clean_record(source, adrs, monkeypatch):
    # pre-commit builds its own environment. Lend it this one's packages, so that the test needs no network.
    monkeypatch.setenv("PYTHONPATH", str(Path(sysconfig.get_path("purelib"))))
    for name, value in {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_IGNORE_INSTALLED": "0"}.items():
        monkeypatch.setenv(name, value)
    revision = source.git("rev-parse", "HEAD")
    config = f"repos:\n- repo: {source.path.as_posix()}\n  rev: {revision}\n  hooks:\n  - id: floodmark\n"
    adrs.commit({".pre-commit-config.yaml": config})
    assert adrs.spawn("install", command=[sys.executable, "-m", "pre_commit"]).code == 0
    adrs.write(adrs.adr(2, "twin"))
    adrs.git("add", ".")
    done = adrs.try_git("commit", "-m", "Collide")
    assert done.code == 1, done
    assert "duplicate-number" in done.err, done
    adrs.write({"docs/adr/0002-twin.md": None})
    adrs.commit(adrs.adr(3, "clean"))

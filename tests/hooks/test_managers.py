"""With the real husky and the real lefthook."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from helpers import CHECKOUT, Repo, posix_only
from hooks.search_paths import path_without_floodmark

HUSKY = CHECKOUT / ".nox/node/node_modules/husky/bin.js"
LEFTHOOK = shutil.which("lefthook", path=sysconfig.get_path("scripts"))
pytestmark = posix_only


def check_the_gate(repo, tmp_path, set_up):
    """It stops a collision here, and not a teammate who lacks floodmark."""
    assert not any(sys.executable.encode() in data for data in repo.snapshot().values())
    repo.commit()
    assert (repo.path / "theirs-ran").exists()
    teammate = repo.clone(tmp_path / "teammate")
    set_up(teammate)
    done = {}
    for clone in (repo, teammate):
        clone.write(clone.adr(2, "twin"))
        clone.git("add", ".")
        done[clone] = clone.try_git("commit", "-m", "Collide")
    assert done[repo].code == 1
    assert "duplicate-number" in done[repo].err
    assert done[teammate].code == 0
    assert "floodmark was not found" in done[teammate].err


@pytest.fixture(autouse=True)
def no_floodmark_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", path_without_floodmark())


@pytest.mark.skipif(not HUSKY.exists(), reason="`nox -s tests` fetches husky, where there is npm")
def test_husky(adrs, tmp_path):
    def set_up(repo):
        subprocess.run(["node", HUSKY], cwd=repo.path, check=True)

    set_up(adrs)
    adrs.write({".husky/pre-commit": "touch theirs-ran\nexit 0\n"})
    adrs.ok("init", "--git-hook")
    set_up(adrs)  # every `npm install` generates the hooks afresh
    check_the_gate(adrs, tmp_path, set_up)


@pytest.mark.skipif(not LEFTHOOK, reason="needs lefthook")
def test_lefthook(adrs, tmp_path):
    def set_up(repo):
        subprocess.run([LEFTHOOK, "install"], cwd=repo.path, check=True, capture_output=True)

    adrs.write({"lefthook.yml": "pre-commit:\n  jobs:\n    - run: touch theirs-ran\n"})
    assert "lefthook install" in adrs.ok("init", "--git-hook")
    set_up(adrs)
    assert os.access(adrs.path / ".git/hooks/pre-merge-commit", os.X_OK)
    check_the_gate(adrs, tmp_path, set_up)


@pytest.mark.parametrize(
    "config",
    [
        "",
        "# Only a comment\n",
        "pre-commit:\n",
        "pre-commit:  # why\n\n    commands:\n    # x\n       a:\n         run: b\nz: 1",
    ],
)
def test_lefthooks_config_takes_a_command_for_each_root_and_gives_it_back(repo, config):
    repo.write({"lefthook.yml": config, "app/floodmark.toml": ""})
    roots = (Repo(repo.path / "app"), repo)
    for root in roots * 2:
        root.ok("init", "--git-hook")
    for hook in ("pre-commit", "pre-merge-commit"):
        assert {"floodmark", "floodmark-app"} <= yaml.safe_load(repo.read("lefthook.yml"))[hook]["commands"].keys()
    for root in roots:
        root.ok("init", "--uninstall")
    assert repo.read("lefthook.yml") == config


@pytest.mark.parametrize(
    ("name", "config"),
    [("lefthook.toml", ""), ("lefthook.yml", "pre-commit: {commands: {a: {run: b}}}\n"), ("lefthook.yml", "a: [\n")],
)
def test_a_config_that_cannot_be_added_to_is_left_with_advice(adrs, name, config):
    adrs.write({name: config})
    done = adrs.run("init", "--git-hook")
    assert done.code == 1
    assert "doctor --staged --new-only" in done.out
    assert adrs.read(name) == config

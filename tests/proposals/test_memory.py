import json
import re

import pytest

from helpers import Repo, posix_only, proposal

DISMISS = ("act", "dismiss", "1", "--note", "We never want latency dashboards.", "--remember")
STEM = "PROP-001-a-101010"


@pytest.fixture
def filed(repo):
    repo.commit({f"proposals/{STEM}.md": proposal(STEM)})
    return repo


@pytest.fixture
def nested(repo):
    """A hermit in a subfolder of its repository."""
    repo.write({f"app/.hermit/proposals/{STEM}.md": proposal(STEM)})
    return Repo(repo.path / "app")


def claude_folder(home, project):
    return home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory"


@pytest.mark.parametrize("config", ["floodmark.toml", "pyproject.toml"])
@pytest.mark.parametrize("memory", ["~/elsewhere", "../elsewhere", "proposals/../../elsewhere/MEMORY.md"])
def test_a_tracked_config_cannot_send_memory_out_of_the_project(filed, config, memory):
    table = "[tool.floodmark]\n" if config == "pyproject.toml" else ""
    filed.commit({config: f'{table}memory = "{memory}"\n'})
    before = filed.snapshot()
    done = filed.run(*DISMISS)
    assert done.code == 1
    assert "FLOODMARK_MEMORY" in done.err
    assert filed.snapshot() == before


def test_an_untracked_config_can(filed, isolated):
    filed.write({"floodmark.toml": 'memory = "~/mine"\n'})
    filed.ok(*DISMISS)
    assert "latency" in (isolated / "mine/MEMORY.md").read_text(encoding="utf-8")


def test_the_variable_overrides_the_config(filed, isolated, monkeypatch):
    filed.commit({"floodmark.toml": 'memory = "~/theirs"\n'})
    monkeypatch.setenv("FLOODMARK_MEMORY", "~/mine")
    filed.ok(*DISMISS)
    assert (isolated / "mine/MEMORY.md").exists()
    assert not (isolated / "theirs").exists()


@posix_only
@pytest.mark.parametrize(("link", "target"), [("notes", ""), ("notes/MEMORY.md", "MEMORY.md")])
def test_a_symlink_does_not_lead_memory_out_of_the_project(filed, isolated, link, target):
    (isolated / "MEMORY.md").write_text("# mine\n")
    (filed.path / link).parent.mkdir(exist_ok=True)
    (filed.path / link).symlink_to(isolated / target)
    filed.write({"floodmark.toml": 'memory = "notes"\n'})
    assert filed.run(*DISMISS).code == 1
    assert (isolated / "MEMORY.md").read_text() == "# mine\n"
    assert "status: proposed" in filed.read(f"proposals/{STEM}.md")


@posix_only
@pytest.mark.parametrize("memory", ["~no-such-user/memory", r"a\u0000b"])
def test_a_memory_that_names_no_folder_is_an_error(filed, memory):
    filed.write({"floodmark.toml": f'memory = "{memory}"\n'})
    assert filed.run(*DISMISS).code == 2
    assert filed.run("triage", stdin="Title: Anything\n").code == 2


def test_claude_codes_folder_is_named_after_the_repository(nested, isolated):
    nested.ok(*DISMISS)
    assert (claude_folder(isolated, nested.path.parent) / "MEMORY.md").exists()


def test_what_was_remembered_under_the_subfolders_name_still_counts(nested, isolated):
    nested.ok(*DISMISS)
    claude_folder(isolated, nested.path.parent).parent.rename(claude_folder(isolated, nested.path).parent)
    assert "covered-by-memory" in nested.run("triage", stdin="Title: Build a latency dashboard\n").out


def test_the_project_dir_name_counts_only_with_a_config_dir(nested, isolated, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "work")
    nested.ok(*DISMISS)
    assert claude_folder(isolated, nested.path.parent).exists()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(isolated / "claude"))
    nested.ok(*DISMISS)
    assert (isolated / "claude/projects/work/memory/MEMORY.md").exists()


def test_the_users_setting_is_followed_and_the_repositorys_is_not(nested, isolated):
    Repo(isolated).write({".claude/settings.json": json.dumps({"autoMemoryDirectory": "~/mine"})})
    nested.write({".claude/settings.json": json.dumps({"autoMemoryDirectory": "~/theirs"})})
    assert "is not followed" in nested.run(*DISMISS).err
    assert (isolated / "mine/MEMORY.md").exists()
    assert not (isolated / "theirs").exists()


@pytest.mark.parametrize("setting", [3, "relative/folder"])
def test_a_setting_that_names_no_folder_is_an_error(nested, isolated, setting):
    Repo(isolated).write({".claude/settings.json": json.dumps({"autoMemoryDirectory": setting})})
    assert nested.run(*DISMISS).code == 2

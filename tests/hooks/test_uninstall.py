import json

import pytest

from helpers import posix_only

EVERY_OPTION = ("--git-hook", "--claude", "--agent", "codex", "--agent", "gemini", "--agent", "copilot")
THEIRS = '{"matcher":"Bash", "hooks":[{"type":"command","command":"lint é"}]}'
PROJECTS = {
    "nothing": {},
    "empty files": {".claude/settings.json": "", ".codex/hooks.json": "{}", ".gemini/settings.json": "{\n}\n", "CLAUDE.md": ""},
    "empty containers": {".claude/settings.json": '{"hooks": { }}', ".codex/hooks.json": '{"hooks":{"PreToolUse":[\n]}}'},
    "others' hooks": {
        ".claude/settings.json": f'\ufeff{{\r\n\t"a": 1.0,\r\n\t"hooks": {{"PreToolUse": [{THEIRS} ]}}\r\n}}',
        ".gemini/settings.json": '{"theme":"dark"}',
        ".git/hooks/pre-commit": "#!/bin/sh\nmake lint\n",
    },
    "notes": {"CLAUDE.md": "No newline", "AGENTS.md": "Caf\xe9\r\n\r\n".encode("cp1252"), "GEMINI.md": "Wide\n".encode("utf-16")},
    "husky": {".husky/pre-commit": "npm test", ".husky/pre-merge-commit": "#!/bin/sh\n"},
    "lefthook": {"lefthook.yml": "# ours\r\npre-commit:\r\n    commands:\r\n        a: {run: b}"},
}  # fmt: skip


def everything(repo):
    hooks = {path.name: (path.read_bytes(), path.stat().st_mode) for path in (repo.path / ".git/hooks").iterdir()}
    return repo.snapshot() | hooks | {"top": sorted(path.name for path in repo.path.iterdir())}


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_it_leaves_every_byte_as_it_was_before_init(adrs, files):
    adrs.write(files)
    before = everything(adrs)
    assert "written" in adrs.run("init", *EVERY_OPTION).out
    adrs.ok("init", "--uninstall")
    assert everything(adrs) == before
    assert "no hook or note" in adrs.ok("init", "--uninstall")


def test_what_was_added_since_is_kept(adrs):
    adrs.write({".claude/settings.json": '{"hooks": {}}'})
    adrs.ok("init", *EVERY_OPTION)
    settings = json.loads(adrs.read(".claude/settings.json"))
    theirs = {"type": "command", "command": "floodmark hook pre-write --root app"}
    settings["hooks"]["PreToolUse"][0]["hooks"].append(theirs)
    adrs.write({".claude/settings.json": json.dumps(settings), "CLAUDE.md": adrs.read("CLAUDE.md") + "Mine.\n"})
    adrs.write({".git/hooks/pre-commit": adrs.read(".git/hooks/pre-commit") + "make lint\n"})
    adrs.ok("init", "--uninstall")
    kept = {"hooks": {"PreToolUse": [{"matcher": "Write|Edit", "hooks": [theirs]}]}}
    assert json.loads(adrs.read(".claude/settings.json")) == kept
    assert adrs.read("CLAUDE.md") == "Mine.\n"
    assert adrs.read(".git/hooks/pre-commit") == "#!/bin/sh\nmake lint\n"


def test_the_config_and_the_noxfile_stay(adrs):
    adrs.ok("init")
    before = adrs.snapshot()
    adrs.ok("init", "--uninstall")
    assert adrs.snapshot() == before


def test_a_shared_note_stays_until_its_last_reader_goes(adrs):
    adrs.ok("init", "--git-hook", "--agent", "codex", "--agent", "copilot")
    assert adrs.ok("init", "--uninstall", "--agent", "codex") == "removed: .codex/hooks.json"
    assert "AGENTS.md" in adrs.ok("init", "--uninstall", "--agent", "copilot")
    assert (adrs.path / ".git/hooks/pre-commit").exists()


def test_settings_that_were_never_wired_need_not_be_readable(adrs):
    adrs.write({".gemini/settings.json": '// A comment\n{"context": {"fileName": "AGENTS.md"}}'})
    adrs.ok("init", "--claude")
    assert "removed: CLAUDE.md" in adrs.ok("init", "--uninstall")


def test_a_reworded_note_is_named_and_left(adrs):
    adrs.ok("init", "--claude")
    adrs.write({"CLAUDE.md": adrs.read("CLAUDE.md").replace("never", "do not")})
    done = adrs.run("init", "--uninstall")
    assert done.code == 1
    assert "refused: CLAUDE.md" in done.out
    assert "do not" in adrs.read("CLAUDE.md")


@posix_only
def test_instructions_that_are_one_file_get_one_note(adrs):
    adrs.write({"AGENTS.md": "Mine"})
    (adrs.path / "CLAUDE.md").symlink_to("AGENTS.md")
    adrs.ok("init", *EVERY_OPTION)
    assert adrs.read("AGENTS.md").count("## Numbered records") == 1
    adrs.ok("init", "--uninstall")
    assert adrs.read("CLAUDE.md") == "Mine"

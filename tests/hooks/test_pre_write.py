import json

import pytest

from helpers import proposal


def write(repo, path, content):
    return hook(repo, "Write", file_path=str(repo.path / path), content=content)


def hook(repo, tool, **given):
    event = {"cwd": str(repo.path), "tool_name": tool, "tool_input": given}
    return repo.run("hook", "pre-write", stdin=json.dumps(event))


@pytest.mark.parametrize(("number", "why"), [(2, "duplicate-number"), (3, "is spent"), (4, "side"), (5, "reserved by")])
def test_a_taken_number_is_blocked_and_the_writer_is_sent_to_allocate(adrs, number, why):
    adrs.branch("side", adrs.adr(4, "theirs"))
    adrs.ok("allocate", "later", "--reserve")
    done = write(adrs, *adrs.adr(number, "mine").popitem())
    assert done.code == 2
    assert why in done.err
    assert "floodmark allocate" in done.err


def test_stubs_reservations_free_numbers_and_unrelated_files_pass(adrs):
    adrs.ok("allocate", "stub")
    adrs.ok("allocate", "later", "--reserve")
    others = {"docs/adr/0002-second.de.md": "", "notes/0001-x.md": "", "src/a.py": "", "docs/adr/README.md": ""}
    for path, text in (adrs.adr(3, "stub") | adrs.adr(4, "later") | adrs.adr(5, "free") | others).items():
        assert write(adrs, path, text) == (0, "", "")


def test_an_edit_may_leave_an_old_fault_but_not_add_one(hermit):
    path = ".hermit/proposals/PROP-001-a-101010.md"
    hermit.write({path: proposal("PROP-001-a-101010", id="PROP-001").replace("\n", "\r\n")})
    assert hook(hermit, "Edit", file_path=path, old_string="A title", new_string="B", replace_all=True).code == 0
    assert hook(hermit, "Edit", file_path=path, old_string="absent", new_string="x").code == 0
    assert hook(hermit, "Edit", file_path=path, old_string="id: PROP-001\n", new_string="id: PROP-007\n").code == 2


@pytest.mark.parametrize("stdin", ["", "[]", '{"tool_name": "Write", "tool_input": {"file_path": 1}}'])
def test_an_event_that_cannot_be_judged_is_said_so_and_passes(adrs, stdin):
    done = adrs.run("hook", "pre-write", stdin=stdin)
    assert done.code == 0
    assert "event" in done.err


def test_a_bad_config_blocks_only_a_numbered_document_and_bad_usage_nothing(adrs):
    adrs.write({"floodmark.toml": "nonsense = 1"})
    done = write(adrs, "docs/adr/0002-twin.md", "")
    assert done.code == 2
    assert "nonsense" in done.err
    assert write(adrs, "docs/oauth2.md", "").code == 0
    assert adrs.run("hook", "pre-write", "--nope").code == 0


def test_a_record_may_be_restored_but_not_once_it_is_renumbered(adrs):
    adrs.write({"docs/adr/0001-first.md": None})
    adrs.ok("renumber", "2")
    assert write(adrs, "docs/adr/0001-first.md", "").code == 0
    assert "renumbered to 0003-second" in write(adrs, "docs/adr/0002-second.md", "").err


def patch(*parts):
    return "\n".join(["*** Begin Patch", *parts, "*** End Patch", ""])


def added(path):
    return f"*** Add File: {path}\n+# Mine"


def copilot(tool, arguments):
    return {"timestamp": 1, "toolName": tool, "toolArgs": arguments}


NEW_FILE = {
    "claude edit": lambda path: {"tool_name": "Edit", "tool_input": {"file_path": path, "old_string": "", "new_string": "x"}},
    "gemini": lambda path: {"tool_name": "write_file", "tool_input": {"file_path": path, "content": "x"}},
    "codex": lambda path: {"tool_name": "apply_patch", "tool_input": {"command": patch(added("a.py"), added(path))}},
    "copilot": lambda path: copilot("create", json.dumps({"path": path, "file_text": "x"})),
    "copilot patch": lambda path: copilot("apply_patch", patch(added(path))),
    "copilot as claude": lambda path: {"tool_name": "Write", "tool_input": {"path": path, "file_text": "x"}},
}  # fmt: skip


@pytest.mark.parametrize("event", NEW_FILE.values(), ids=NEW_FILE)
def test_each_agents_new_file_is_judged(adrs, event):
    assert adrs.run("hook", "pre-write", stdin=json.dumps(event("docs/adr/0002-mine.md"))).code == 2
    assert adrs.run("hook", "pre-write", stdin=json.dumps(event("docs/adr/0003-mine.md"))) == (0, "", "")


def test_each_agents_edit_is_judged(hermit):
    path = ".hermit/proposals/PROP-001-a-101010.md"
    hermit.write({path: proposal("PROP-001-a-101010")})
    old, new = "id: PROP-001-a-101010", "id: PROP-007"
    assert hook(hermit, "replace", file_path=path, old_string=old, new_string=new).code == 2
    assert hook(hermit, "Edit", path=path, old_str=old, new_str=new).code == 2
    update = f"*** Update File: {path}\n@@\n ---\n-{old}\n+{new}\n title: A title"
    assert hook(hermit, "apply_patch", command=patch(update)).code == 2
    assert hook(hermit, "apply_patch", command=patch(f"*** Update File: {path}\n@@\n+More.")) == (0, "", "")


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ([added("docs/adr/0003-a.md"), added("docs/adr/0004-b.md")], 0),
        ([added("docs/adr/0003-a.md"), added("docs/adr/0003-b.md")], 2),
        (["*** Update File: docs/adr/0002-second.md\n*** Move to: docs/adr/0002-renamed.md"], 0),
        (["*** Update File: docs/adr/0002-second.md\n*** Move to: docs/adr/0001-second.md"], 2),
        (["*** Delete File: docs/adr/0002-second.md", added("docs/adr/0002-renamed.md")], 0),
    ],
)
def test_a_patch_is_judged_as_a_whole(adrs, parts, code):
    assert hook(adrs, "apply_patch", command=patch(*parts)).code == code


def test_copilot_gets_the_reason_as_json_and_the_others_on_stderr_alone(adrs):
    done = adrs.run("hook", "pre-write", stdin=json.dumps(NEW_FILE["copilot"]("docs/adr/0002-mine.md")))
    assert done.json["permissionDecision"] == "deny"
    assert "floodmark allocate" in done.json["permissionDecisionReason"]
    from_gemini = NEW_FILE["gemini"]("docs/adr/0002-mine.md") | {"timestamp": "now", "transcript_path": ""}
    assert adrs.run("hook", "pre-write", stdin=json.dumps(from_gemini)).out == ""


@pytest.mark.parametrize("pattern", ["specs/{:03}-{}/spec.md", "docs/adr/{:04}-{}.adoc", "docs/adr/{:04}-{}.rst"])
def test_folders_and_other_markups_are_judged(repo, pattern):
    repo.commit({pattern.format(number, "old"): "Text.\n" for number in (1, 2, 4)})
    assert "duplicate-number" in write(repo, pattern.format(2, "mine"), "Mine.\n").err
    assert "is spent" in write(repo, pattern.format(3, "mine"), "Mine.\n").err
    assert write(repo, pattern.format(5, "mine"), "Mine.\n") == (0, "", "")
    assert write(repo, pattern.format(2, "old"), "Edited.\n") == (0, "", "")


def test_a_spec_may_follow_its_branch_or_its_folder(repo):
    repo.commit({".specify/memory.md": "", "specs/001-a/spec.md": "# A\n", "specs/002-b/plan.md": "# Plan\n"})
    assert write(repo, "specs/002-b/spec.md", "# B\n") == (0, "", "")
    repo.git("branch", "003-wheel")
    assert write(repo, "specs/003-mine/spec.md", "# Mine\n").code == 2
    repo.git("checkout", "-q", "003-wheel")
    assert write(repo, "specs/003-wheel/spec.md", "# Wheel\n") == (0, "", "")


def test_where_numbers_come_from_elsewhere_a_gap_is_free(adrs):
    adrs.commit(adrs.adr(9, "far") | {"floodmark.toml": '[series.adr]\ndir = "docs/adr"\nsequential = false\n'})
    assert write(adrs, "docs/adr/0005-mine.md", "# 5. Mine\n") == (0, "", "")
    assert write(adrs, "docs/adr/0009-mine.md", "# 9. Mine\n").code == 2


def test_a_number_is_spent_though_a_tag_still_has_its_record(adrs):
    adrs.git("tag", "v1")
    adrs.commit({"docs/adr/0002-second.md": None})
    assert write(adrs, *adrs.adr(2, "second").popitem()).code == 2

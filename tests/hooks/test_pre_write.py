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


@pytest.mark.parametrize(
    "stdin", ["", "[]", '{"tool_input": 3}', '{"tool_name": "Write", "tool_input": {"file_path": 1}}']
)
def test_no_other_failure_exits_2(adrs, stdin):
    assert adrs.run("hook", "pre-write", stdin=stdin).code in (0, 1)


def test_bad_config_and_bad_usage_do_not_block(adrs):
    adrs.write({"floodmark.toml": "nonsense = 1"})
    assert write(adrs, "docs/adr/0002-twin.md", "").code == 1
    assert adrs.run("hook", "pre-write", "--nope").code == 1


def test_a_record_may_be_restored_but_not_once_it_is_renumbered(adrs):
    adrs.write({"docs/adr/0001-first.md": None})
    adrs.ok("renumber", "2")
    assert write(adrs, "docs/adr/0001-first.md", "").code == 0
    assert "renumbered to 0003-second" in write(adrs, "docs/adr/0002-second.md", "").err

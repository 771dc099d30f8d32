"""How doctor lays its findings out."""

import os
import subprocess

import pytest

from checks.pasting import commit_on, fixes, paste
from floodmark.checks import catalogue
from helpers import CHECKOUT, COMMAND, posix_only, proposal


@pytest.fixture
def busy(repo):
    """Twelve short ids at low numbers, a warning, and a collision at a high number."""
    stems = [f"PROP-{number:03}-a-101010" for number in range(1, 13)]
    repo.commit({f"proposals/{stem}.md": proposal(stem, id=stem[:8]) for stem in stems})
    repo.commit({"proposals/PROP-020-a-101010.md": proposal("PROP-020-a-101010", title=None)})
    repo.commit({"proposals/PROP-030-a-101010.md": proposal("PROP-030-a-101010")})
    commit_on(repo, "feature", {"proposals/PROP-030-b-101010.md": proposal("PROP-030-b-101010")}, day=1)
    return repo


def headings(text):
    return [line.partition("]")[0] + "]" for line in text.splitlines() if not line.startswith(" ")]


def test_collisions_come_first_and_one_fix_is_one_entry(busy):
    said = busy.run("doctor").err
    assert headings(said) == ["error [duplicate-number]", "error [id-mismatch]", "warning [bad-field]"]
    assert said.count("fix: floodmark migrate") == 1
    assert said.count(".md:2: its id is") == 12


def test_a_collision_is_shown_and_counted_once_but_json_keeps_both_findings(busy):
    assert busy.run("doctor").out == "15 records in proposals: 13 errors, 1 warning, 12 fixable with --fix\n"
    assert [rule for rule, number in busy.findings() if number == 30] == ["branch-collision", "duplicate-number"]


def test_the_first_annotations_cover_every_entry_and_mark_the_file_that_moves(busy):
    first, second, third, *_ = busy.run("doctor", "--format", "github").out.splitlines()
    assert first.startswith("::error file=proposals/PROP-030-b-101010.md,line=1,title=duplicate-number::")
    assert second.startswith("::error file=proposals/PROP-001-a-101010.md,line=2,title=id-mismatch::")
    assert third.startswith("::warning file=proposals/PROP-020-a-101010.md,")


@posix_only
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_asks_for_none(adrs, no_color, is_coloured):
    adrs.write(adrs.adr(2, "twin"))
    ours, theirs = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*COMMAND, "doctor"], cwd=adrs.path, stdout=theirs, stderr=theirs, env=environment)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"[duplicate-number]" in shown
    assert (b"\x1b[1;31merror" in shown) == is_coloured


@pytest.mark.parametrize("name", catalogue.every_rule())
def test_the_manual_has_a_row_for_each_rule(name):
    assert f"| `{name}` | {catalogue.every_rule()[name].severity}" in (CHECKOUT / "docs/rules.md").read_text(
        encoding="utf-8"
    )


@posix_only
def test_a_command_with_a_word_to_replace_is_marked_and_does_not_run(busy):
    fix = fixes(busy)[-1]
    assert fix.endswith(" --set title=<TEXT>")
    assert busy.run("doctor").err.endswith("first replace <TEXT>\n")
    before = busy.snapshot()
    assert paste(busy, fix).code != 0
    assert busy.snapshot() == before

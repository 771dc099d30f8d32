"""What is probably a mistake gets a note, and goes ahead."""

import os

import pytest

from helpers import posix_only


def test_a_slug_in_use_is_named_wherever_its_record_is(adrs):
    adrs.branch("side", adrs.adr(3, "queue"))
    adrs.worktree("other").write(adrs.adr(4, "cache"))
    for slug, holder in (("second", "0002-second"), ("queue", "0003-queue"), ("cache", "0004-cache")):
        done = adrs.run("allocate", slug)
        assert (done.code, done.err) == (0, f"note: the slug '{slug}' is already used by {holder}\n")
    assert adrs.run("allocate", "second-try").err == ""
    assert "already used" not in adrs.run("allocate", "first", "--supersedes", "1").err


@pytest.mark.parametrize("series", ["repo", "hermit", "adrs"])
def test_accepting_a_stub_is_noted_and_accepting_real_text_is_not(request, series):
    repo = request.getfixturevalue(series)
    stub, written = (repo.json("allocate", slug, "--status", "proposed") for slug in ("sweep", "mop"))
    repo.write({written["path"]: repo.read(written["path"]).replace("## Context\n", "## Context\n\nMud, daily.\n")})
    done = repo.run("act", "accept", stub["id"])
    assert done.code == 0
    assert f"{stub['id']} is an empty stub" in done.err
    assert repo.run("act", "accept", written["id"]).err == ""


def test_resolving_what_was_never_accepted_is_noted(desk):
    assert "was never accepted" in desk.run("act", "resolve", "19").err
    assert desk.fields["status"] == "resolved"
    desk.file()
    desk.ok("act", "accept", "19")
    assert desk.run("act", "resolve", "19").err == ""


def test_migrate_without_proposals_names_the_repair_for_other_records(adrs):
    done = adrs.run("migrate")
    assert done.code == 0
    assert "migrate is for proposals" in done.err
    assert "floodmark doctor --fix" in done.err


@pytest.mark.parametrize(("verb", "meant"), [("new", "allocate"), ("check", "doctor"), ("supersede", "act supersede")])
def test_a_guessed_verb_names_the_real_one(repo, verb, meant):
    assert f"you may mean: floodmark {meant}" in repo.run(verb).err


@posix_only
def test_a_terminal_is_answered_in_words(adrs):
    ours, theirs = os.openpty()
    adrs.start("act", "reject", "1", stdout=theirs).communicate()
    assert os.read(ours, 99).strip() == b"0001-first is now rejected"
    assert adrs.ok("act", "reject", "1") == "OK|0001-first"
    os.close(ours)
    os.close(theirs)


def test_a_record_that_only_moves_is_not_called_edited(adrs):
    adrs.commit({"docs/adr/0003-plain.md": "No number here.\n"})
    assert adrs.json("renumber", "3")["changed"] == []


def test_a_seen_mark_is_one_records_and_a_project_is_listed_once(repo):
    repo.commit({f"{name}/adr/0001-a.md": "# 1. A\n\nStatus: Proposed\n" for name in "ab"})
    repo.ok("status", "--seen", "a/adr/0001-a.md")
    assert {one["path"][0]: one["unseen"] for one in repo.json("status")["waiting"]} == {"a": False, "b": True}
    repo.ok("allocate", "x", "--dir", "a/adr")
    assert len(repo.json("status", "--all")["projects"]) == 1

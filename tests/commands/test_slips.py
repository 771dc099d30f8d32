"""What is probably a mistake gets a note, and goes ahead."""

import pytest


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

import pytest

import floodmark
from floodmark.citations.renames import Renames
from floodmark.records import store
from helpers import proposal, prose

OLD = "docs/adr/0003-cache.md"


def whereabouts(repo):
    project = floodmark.open_project(repo.path)
    (inventory,) = store.load_all(project)
    return Renames(inventory)


@pytest.fixture
def cached(adrs):
    adrs.commit({OLD: prose("cache")})
    return adrs


@pytest.mark.parametrize("new", ["0007-cache.md", "archive/0003-cache.md", "0003-cache.rst"])
def test_a_slug_is_followed_and_the_rival_at_the_number_is_not(adrs, new):
    adrs.write({f"docs/adr/{new}": "Text.\n"} | adrs.adr(3, "rival"))
    assert whereabouts(adrs).trail(OLD).destination == f"docs/adr/{new}"


def test_a_number_alone_is_only_a_suggestion(cached):
    cached.commit({OLD: None} | cached.adr(3, "rival"))
    assert whereabouts(cached).trail(OLD) == ("", [], ["docs/adr/0003-rival.md"])


def test_renames_are_followed_through_commits_into_the_index_and_back(cached):
    for old, new in ((OLD, "docs/adr/0003-caching.md"), ("docs/adr/0003-caching.md", "docs/adr/0008-store.md")):
        cached.git("mv", old, new)
        assert whereabouts(cached).trail(OLD).destination == new
        cached.commit()
        assert whereabouts(cached).trail(OLD).destination == new
    cached.git("reset", "-q", "--hard", "HEAD~2")
    cached.commit({OLD: None, "docs/adr/0008-store.md": prose("another")})
    assert whereabouts(cached).trail(OLD).destination == ""


def test_there_is_no_answer_when_git_and_the_slug_disagree(cached):
    cached.git("mv", OLD, "docs/adr/0003-store.md")
    cached.commit()
    cached.commit(cached.adr(4, "cache"))
    trail = whereabouts(cached).trail(OLD)
    assert trail.destination == ""
    assert trail.alike == ["docs/adr/0003-store.md", "docs/adr/0004-cache.md"]


def test_of_two_records_with_the_slug_only_git_can_choose(cached):
    cached.commit(cached.adr(4, "cache"))
    (cached.path / OLD).rename(cached.path / "docs/adr/0005-cache.md")
    assert whereabouts(cached).trail(OLD).destination == ""
    cached.commit()
    assert whereabouts(cached).trail(OLD).destination == "docs/adr/0005-cache.md"


def test_a_proposal_made_at_another_time_is_another_proposal(repo):
    repo.write({"proposals/PROP-009-cache-121212.md": proposal("PROP-009-cache-121212")})
    found = whereabouts(repo)
    assert found.trail("proposals/PROP-003-cache-121212.md").destination == "proposals/PROP-009-cache-121212.md"
    assert found.trail("proposals/PROP-003-cache-101010.md").destination == ""


@pytest.mark.parametrize("inner", ["", "/spec.md", "/plan.md"])
@pytest.mark.parametrize("new", ["specs/004-login", "specs/002-sign-in"])
def test_a_link_into_a_folder_keeps_its_place_in_it(repo, new, inner):
    repo.commit({f"specs/{name}/spec.md": prose(name) for name in ("001-a", "002-login", "003-b")})
    repo.commit({"specs/002-login/plan.md": prose("plan")})
    repo.git("mv", "specs/002-login", new)
    assert whereabouts(repo).trail(f"specs/002-login{inner}").destination == new + inner


def test_a_partial_clone_fetches_nothing_and_says_so(cached, tmp_path):
    cached.commit(
        {OLD: None, "docs/adr/0008-store.md": prose("cache") + " More."} | cached.adr(9, "x", "[a](0003-cache.md)")
    )
    cached.git("config", "uploadpack.allowFilter", "true")
    assert "fixable" in cached.run("doctor").out
    done = cached.clone(tmp_path / "partial", "--filter=blob:none").run("doctor")
    assert "fixable" not in done.out
    assert "this partial clone lacks" in done.err


FORM = "## Context\n\nWhat is the issue that motivates this decision?\n\n## Decision\n\nWhat is the change?\n"


@pytest.mark.parametrize("new", ["docs/adr/0003-queue.md", "docs/adr/0004-queue.md"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_two_records_from_one_template_are_no_rename(adrs, new, is_committed):
    adrs.commit({OLD: f"# Use Redis\n\n{FORM}", "docs/adr/template.md": f"# Title\n\n{FORM}"})
    adrs.write({OLD: None, new: f"# Use Kafka\n\n{FORM}"})
    adrs.git("add", "-A")
    assert adrs.git("status", "--short").startswith("R")
    if is_committed:
        adrs.commit()
    assert whereabouts(adrs).trail(OLD).destination == ""


def test_a_short_record_that_was_retitled_is_followed(adrs):
    text = f"{FORM}\nPages load slowly, so keep them in memory.\n"
    adrs.commit({OLD: f"# 3. Use Redis\n\n{text}", "docs/adr/template.md": f"# Title\n\n{FORM}"})
    adrs.commit({OLD: None, "docs/adr/0004-store.md": f"# 4. Use Valkey\n\n{text}"})
    assert whereabouts(adrs).trail(OLD).destination == "docs/adr/0004-store.md"


def test_a_record_that_cites_a_deleted_stub_by_title_does_not_make_it_a_rename(adrs):
    stubs = {f"docs/adr/000{number}-t{number}.md": f"# T{number}\n\n{FORM}" for number in (5, 6)}
    citing = {"docs/adr/0007-last.md": f"# Last\n\n{FORM}\n[Use Redis](0003-cache.md)\n"}
    adrs.commit({OLD: f"# Use Redis\n\n{FORM}"} | stubs | citing)
    adrs.commit({OLD: None, "docs/adr/0008-queue.md": f"# Use Kafka\n\n{FORM}"})
    assert whereabouts(adrs).trail(OLD).destination == ""


def test_a_staged_rename_is_followed_though_the_file_was_edited_since(cached):
    new = "docs/adr/0003-keep-answers.md"
    cached.git("mv", OLD, new)
    cached.write({new: cached.read(new) + "\nOne more line.\n"})
    assert whereabouts(cached).trail(OLD).destination == new

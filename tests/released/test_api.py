import pytest

import floodmark
from released import calls, signatures
from released.world import pinned

SIGNATURES = pinned("signatures")


def missing(result, attributes):
    return [name for name in attributes.split() if not hasattr(result, name)]


@pytest.fixture
def project(shop):
    return floodmark.open_project(shop.path)


@pytest.fixture
def adr_project(shop):
    return floodmark.open_project(shop.path, series="adr")


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_takes_what_it_took(name):
    assert signatures.breaks(SIGNATURES[name], signatures.parameters(signatures.public()[name])) == []


@pytest.mark.parametrize(
    ("function", "found"),
    [
        (lambda a, b=1, d=2, *, c=False, e=3: None, []),
        (lambda a, b=1: None, ["c is gone"]),
        (lambda a, d=2, b=1, *, c=False: None, ["b has moved"]),
        (lambda a, *, b=1, c=False: None, ["b has moved"]),
        (lambda a, b=1, *, c=True: None, ["c has another default"]),
        (lambda a, b=1, *, c=False, e: None, ["e is new and required"]),
    ],
)
def test_a_parameter_may_be_added_but_not_removed_or_changed(function, found):
    released = signatures.parameters(lambda a, b=1, *, c=False: None)
    assert signatures.breaks(released, signatures.parameters(function)) == found


@pytest.mark.parametrize(("name", "exit_code"), [("RefusalError", 1), ("UsageError", 2)])
def test_errors(name, exit_code):
    error = getattr(floodmark, name)("the cause", "the next step")
    assert isinstance(error, floodmark.FloodmarkError)
    assert error.message == "the cause"
    assert error.hint == "the next step"
    assert error.exit_code == exit_code


def test_open_project(shop, project):
    assert project.root == shop.path
    assert project.notes == []


def test_doctor(shop, project):
    shop.write(calls.RIVAL)
    verdict = floodmark.doctor(project)
    assert missing(verdict, "ok records findings accepted preexisting on_base committed") == []
    assert isinstance(verdict.findings[0], floodmark.Finding)
    assert missing(verdict.findings[0], "rule severity number paths refs message fix line fixable") == []
    assert missing(verdict.findings[0].holders[0], "path refs is_here moves idle") == []


def test_allocate(project):
    assert missing(floodmark.allocate(project, "cache"), "id number path reserved") == []


def test_superseding(adr_project):
    made = floodmark.allocate(adr_project, "postgres", along_with=floodmark.superseding(adr_project, "2"))
    assert [record.id for record in floodmark.show(adr_project, "2").superseded_by] == [made.id]


def test_release(adr_project):
    given_up = floodmark.release(adr_project, "0006")
    assert (given_up.id, given_up.number) == ("0006-held", 6)


def test_next_number(project):
    attributes = "next next_id highest mark_from sources gaps outliers outstanding"
    assert missing(floodmark.next_number(project), attributes) == []


def test_migrate(shop, project):
    shop.write(calls.SHORT_ID | calls.WRONG_ID | calls.LEGACY_NAME)
    done = floodmark.migrate(project, rename=True)
    assert list(done.moves) == list(calls.LEGACY_NAME)
    assert missing(done.edits[0], "path before after") == []
    assert missing(done.skipped[0], "path reason") == []


def test_renumber(shop, project):
    shop.write(calls.NAMED_AFTER | {"N.md": "See 0002.\n"})
    plan = floodmark.renumber(project, "docs/adr/0002-second.md")
    assert missing(plan, "old_id new_id number edits") == []
    assert missing(plan.records[0], "old_id new_id number") == []
    assert missing(plan.inferred[0], "path line text reason") == []
    assert missing(plan.ambiguous[0], "path line text reason") == []
    assert missing(plan.staying[0], "path reason") == []
    assert plan.action == "move"
    assert plan.moves == {"docs/adr/0002-second.md": "docs/adr/0009-second.md"}


def test_report(project):
    written = {f"reports/{name}" for name in ("integrity.md", "integrity.json", "dashboard.md", "dashboard.html")}
    assert written <= set(floodmark.report(project))


def test_list_records(project):
    listing = floodmark.list_records(project)
    assert listing.hidden == 1
    assert missing(listing.rows[0].record, "id path title") == []


def test_show(project):
    shown = floodmark.show(project, "ADR-2")
    assert missing(shown, "text supersedes superseded_by") == []
    assert missing(shown.record, "id path title") == []
    assert len(shown.cited_by) == 1


def test_index(shop, adr_project):
    shop.write(calls.ROW_OF_NOTHING)
    assert missing(floodmark.index(adr_project), "indexes edits changes doubts") == []


def test_resolve_id(project):
    found = floodmark.resolve_id(project, "prop-1")
    assert found.is_id
    assert missing(found.records[0], "id path title") == []


def test_patch(project):
    edit = floodmark.patch(project, "PROP-1", {"category": "bug"})
    assert edit.path.startswith("proposals/PROP-001-")
    assert edit.after == edit.before.replace(b"category: improvement", b"category: bug")


def test_act(project):
    assert missing(floodmark.act(project, "accept", "PROP-1"), "id status edits said obstacle") == []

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
    assert missing(verdict, "ok records findings accepted preexisting") == []
    assert isinstance(verdict.findings[0], floodmark.Finding)
    assert missing(verdict.findings[0], "rule severity number paths refs message fix") == []


def test_allocate(project):
    assert missing(floodmark.allocate(project, "cache"), "id number path reserved") == []


def test_next_number(project):
    assert missing(floodmark.next_number(project), "next highest sources gaps outliers outstanding") == []


def test_migrate(shop, project):
    shop.write(calls.SHORT_ID | calls.WRONG_ID)
    done = floodmark.migrate(project)
    assert missing(done.edits[0], "path before after") == []
    assert missing(done.skipped[0], "path reason") == []


def test_renumber(project):
    plan = floodmark.renumber(project, "docs/adr/0002-second.md")
    assert missing(plan, "old_id new_id number edits ambiguous") == []
    assert plan.moves == {"docs/adr/0002-second.md": "docs/adr/0009-second.md"}


def test_report(project):
    written = {f"reports/{name}" for name in ("integrity.md", "integrity.json", "dashboard.md", "dashboard.html")}
    assert written <= set(floodmark.report(project))


def test_list_records(project):
    listing = floodmark.list_records(project)
    assert listing.hidden == 1
    assert missing(listing.rows[0].record, "id path title") == []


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

import pytest

from floodmark import open_project
from floodmark.citations.grammar import Form, Grammar
from floodmark.citations.texts import files_citing
from floodmark.config import SeriesConfig
from floodmark.records import names, series
from floodmark.records.series.definition import Series

ADRS = Series("adr", "docs/adr", "docs/adr", "", ("adr",), SeriesConfig("docs/adr"))
RECORD = "docs/adr/0001-first.md"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("ADR 12, ADR-0013, adr#14, (ADR15), **ADR**-0016 and ADR: 0017", [12, 13, 14, 15, 16, 17]),
        ("ADRs 1, 3 and 4; ADR-0005/0006; ADR 7, 8 replicas", [1, 3, 4, 5, 6, 7]),
        ("see ADR\n   * 12 and ADRs 0013,\n// 0014", [12, 13, 14]),
        ("adr: [2, 3]\nrelated_adrs:\n  - 4\n  - '0005'\n", [2, 3, 4, 5]),
        ("ADR-0012-235959 and ADR-0013-12-factor and :adr:`14`", [12, 13, 14]),
    ],
)
def test_short_citations(text, numbers):
    found = Grammar(ADRS).citations(text, "notes.md")
    assert [citation.number for citation in found] == numbers
    assert {citation.form for citation in found} == {Form.SHORT}
    assert [int(text[citation.start : citation.end]) for citation in found] == numbers


@pytest.mark.parametrize(
    ("text", "form", "numbers"),
    [
        ("ADRs 10-12, ADR 0020 to 0022", Form.RANGE, [10, 12, 20, 22]),
        ("ODH-ADR-7, then adr = 12", Form.DOUBTFUL, [7, 12]),
        ("test_adr_0012 ADR_13", Form.IDENTIFIER, [12, 13]),
        ("docs/adr/0012-x.md adrs/13", Form.PATH, [12, 13]),
    ],
)
def test_the_other_forms(text, form, numbers):
    found = Grammar(ADRS).citations(text, "code.py")
    assert [citation.number for citation in found] == numbers
    assert {citation.form for citation in found} == {form}


@pytest.mark.parametrize("text", ["12 things, 0012, RFC 12, cadr 12", "ADR 2026-01-02", "ADR\n\n12 things"])
def test_what_is_no_citation(text):
    assert Grammar(ADRS).citations(text, "") == []


def test_only_a_record_may_leave_out_the_label():
    text = "supersedes: [2, 0003]\nrelated: 2026-01-09\nAmended by 0004, [x](0005-x.md), see 6 things"
    assert [citation.number for citation in Grammar(ADRS).citations(text, RECORD)] == [2, 3, 4, 5]
    assert Grammar(ADRS).citations(text, "notes.md") == []


def test_the_files_that_cite_given_numbers(adrs):
    adrs.commit({"a.md": "ADRs 0001, 0003 and 0004", "b.py": "# 0003-gone", "c.md": "0003-other, ADR 30"})
    project = open_project(adrs.path)
    found = files_citing(project, series.single(project), range(3, 6).__contains__, [names.parse("0003-gone.md")])
    assert found == {3: ["a.md", "b.py"], 4: ["a.md"]}


def test_the_files_that_cite_numbers_which_are_not_here(adrs):
    adrs.commit({"a.md": "ADRs 0000, 0001, 0003 and 0010", "b.md": "ADR-9", "c.md": "9 lives, and ADR 1"})
    project = open_project(adrs.path)
    assert files_citing(project, series.single(project), range(3, 10).__contains__) == {3: ["a.md"], 9: ["b.md"]}

import pytest

from helpers import proposal


def ids(records):
    return [record["id"] for record in records]


def test_it_prints_the_record_below_what_is_known_of_it(adrs):
    adrs.write(adrs.adr(3, "third", "Supersedes ADR-2") | {"app.py": "x = 2\n# See ADR-0002.\n"})
    assert adrs.ok("show", "2").split("\n")[:8] == [
        "0002-second: second",
        "  path           docs/adr/0002-second.md",
        "  status         accepted",
        "  superseded by  0003-third",
        "  cited by       app.py:2",
        "                 docs/adr/0003-third.md:7",
        "",
        "# 2. second",
    ]


@pytest.mark.parametrize(
    ("said", "superseded"),
    [
        ("> **Supersedes** [one](./0001-first.md#why) and\n[two](0002-second.md).", ["0001-first", "0002-second"]),
        ("supersedes:\n  - 1\n  - ADR-0002", ["0001-first", "0002-second"]),
        ('Replaces: ["0002"]', ["0002-second"]),
        ("This ADR supercedes ADR 1, unlike ADR 2.", ["0001-first"]),
        ("- Supersedes ADR-1\n- ADR-2 is related", ["0001-first"]),
        ("Replaces 2 services.", []),
        ("Supersedes RFC 2", []),
        ("Supersedes in part ADR-1", []),
        ("Supersedes ADR-1's second clause", []),
        ("```\nSupersedes ADR-1\n```\n<!-- Supersedes ADR-2 -->", []),
    ],
)
def test_what_counts_as_superseding(adrs, said, superseded):
    adrs.write(adrs.adr(3, "third", said))
    assert ids(adrs.json("show", "3")["supersedes"]) == superseded


def test_a_number_that_two_records_have_is_not_taken_for_either(adrs):
    adrs.write(
        adrs.adr(2, "rival") | adrs.adr(3, "third", "Supersedes ADR-2\n\n[it](0002-second.md)\n[not](0002-rival.md)")
    )
    shown = adrs.json("show", "2-second")
    assert shown["superseded_by"] == []
    assert [(one["line"], one["certain"]) for one in shown["cited_by"]] == [(7, False), (9, True)]


def test_a_proposal_is_shown_too(repo):
    repo.write({"proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010")})
    assert repo.json("show", "1")["text"] == proposal("PROP-001-a-101010")


def test_what_cannot_be_read_is_refused(adrs):
    adrs.write({"docs/adr/0003-blob.md": b"\0\1\2"})
    assert "binary" in adrs.run("show", "3").err

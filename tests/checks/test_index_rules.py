import pytest

INDEX = "docs/adr/README.md"
FIRST, SECOND = "- [1. first](0001-first.md)\n", "- [2. second](0002-second.md)\n"


@pytest.fixture
def indexed(adrs):
    adrs.commit({INDEX: FIRST + SECOND, "floodmark.toml": f'[series.adr]\ndir = "docs/adr"\nindex = "{INDEX}"\n'})
    return adrs


def test_it_applies_only_once_the_config_names_the_index(adrs):
    adrs.write({INDEX: FIRST})
    assert adrs.findings() == []


@pytest.mark.parametrize("text", [FIRST, "Nothing yet.\n", None])
def test_a_stale_index_fails_and_the_printed_fix_mends_it(indexed, text):
    indexed.write({INDEX: text})
    assert indexed.run("doctor").code == 1
    (finding,) = indexed.json("doctor")["findings"]
    assert finding["rule"] == "stale-index"
    indexed.ok(*finding["fix"].split()[1:])
    assert indexed.findings() == []


def test_staged_judges_the_index_that_would_be_committed(indexed):
    indexed.write(indexed.adr(3, "third"))
    indexed.git("add", "-A")
    indexed.ok("index")
    assert indexed.findings() == []
    assert indexed.findings("--staged") == [("stale-index", None)]


def test_a_fault_of_the_base_is_not_new(indexed):
    indexed.commit({INDEX: FIRST})
    indexed.git("checkout", "-q", "-b", "topic")
    indexed.commit(indexed.adr(3, "third"))
    assert [one["message"] for one in indexed.json("doctor", "--new-only")["findings"]] == ["0003-third is missing"]


def test_what_may_be_right_only_warns(indexed):
    indexed.write({INDEX: FIRST + SECOND + SECOND.replace("second]", "second, again]")})
    assert indexed.json("doctor")["warnings"] == 1
    assert indexed.run("doctor").code == 0


def test_accepting_todays_errors_does_not_switch_the_rule_off(indexed):
    indexed.write({INDEX: FIRST})
    indexed.run("doctor", "--accept-existing", "old")
    assert indexed.findings() == [("stale-index", None)]


def test_no_verb_leaves_the_index_stale(indexed):
    indexed.commit({INDEX: "## Accepted\n\n" + FIRST + SECOND + "\n## Proposed\n\nNone.\n\n## Superseded\n"})
    for line in ("allocate third --supersedes 1", "act accept 3", "renumber 2", "renumber --undo"):
        indexed.ok(*line.split())
        assert indexed.findings() == [], line
    assert indexed.read(INDEX).endswith(f"## Superseded\n\n{FIRST}")


def test_check_names_what_a_navigation_lacks(adrs):
    adrs.write({"mkdocs.yml": "nav:\n  - adr/0001-first.md\n  # - adr/0002-second.md\n"})
    done = adrs.run("index", "--check", "--file", "mkdocs.yml")
    assert (done.code, "0002-second" in done.err, "0001-first" in done.err) == (1, True, False)

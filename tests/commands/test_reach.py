"""Which records bear on a file, which have lost their ground, and searching them."""

import pytest

from checks.hosts import Host

DB = "src/db.py"


def ties(repo, *paths):
    rows = repo.json("list", *(f"--for={path}" for path in paths))["records"]
    return [(row["number"], row["reasons"][0]["tie"]) for row in rows]


@pytest.fixture
def code(adrs):
    adrs.commit(
        adrs.adr(3, "pool", "We call `open_pool_once`.")
        | adrs.adr(4, "named", f"See `{DB}`, and the rest of `src/`.")
        | {"docs/adr/0005-scoped.md": '---\nstatus: accepted\nscope: ["src/**/*.py"]\n---\n# 5. Scoped\n'}
    )
    adrs.commit({DB: "# ADR-0001\ndef open_pool_once(): ...\n", "src/a.js": "let a\n"})
    return adrs


def test_the_strongest_tie_comes_first(code):
    expected = [(5, "scope"), (1, "cites"), (4, "names"), (3, "identifier")]
    assert ties(code, DB) == ties(code, "src") == expected
    assert f"{DB} cites 0001 ({DB}:1): # ADR-0001" in code.ok("list", "--for", DB)
    assert code.ok("list", "--for", "src/a.js") == "none found"


def test_a_superseded_record_gives_way_and_a_rejected_one_needs_a_citation(code):
    code.ok("act", "supersede", "1", "--by", "2")
    for number in "34":
        code.ok("act", "reject", number)
    assert ties(code, DB) == [(5, "scope"), (2, "cites")]
    assert "it supersedes 0001-first" in code.ok("list", "--for", DB)
    code.write({DB: "# ADR-0003\n"})
    assert ties(code, DB) == [(5, "scope"), (3, "cites")]


def test_a_line_older_than_the_record_is_another_projects(adrs):
    adrs.commit({DB: "# upstream's ADR-0003\n"})
    adrs.commit(adrs.adr(3, "third"))
    assert ties(adrs, DB) == []
    assert adrs.json("show", "3")["cited_by"] == [{"path": DB, "line": 1, "certain": False}]


def test_the_mcp_tool_takes_for(code):
    from floodmark.cli.mcp_server import call_of

    assert f"--for={DB}" in call_of("list", {"for": [DB]}, str(code.path))[0]


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [(f"It is in `{DB}`.", True), (f"We remove `{DB}`.", False), (f"<!-- run {DB} -->", False), ("`src/no.py`", False)],
)
def test_drift_is_a_path_that_was_there_and_has_gone(adrs, text, is_flagged):
    adrs.commit({DB: "one\ntwo\n"} | adrs.adr(3, "db", text))
    adrs.git("mv", DB, "src/store.py")
    adrs.commit()
    assert adrs.findings() == []
    messages = [one["message"] for one in adrs.json("doctor", "--drift")["findings"]]
    assert messages == [f"it names {DB}, which is now src/store.py"] * is_flagged


def test_a_job_tells_of_its_own_drift_and_of_what_bears_on_its_files(code, tmp_path):
    code.commit(code.adr(6, "db", f"It is in `{DB}`."))
    code.branch("topic", {DB: None, "b.py": "# ADR-0002\n"})
    job = Host(code, tmp_path).pull_request("topic")
    done = job.doctor("--strict", "--format", "json")
    assert (done.code, [one["rule"] for one in done.json["findings"]]) == (0, ["missing-path"])
    assert "0002-second (accepted): b.py cites 0002" in job.summary


def test_words_find_rejected_records_too_and_titles_first(adrs):
    adrs.write(adrs.adr(3, "other", "A word on kafka.") | adrs.adr(4, "kafka"))
    adrs.ok("act", "reject", "4")
    assert [row["number"] for row in adrs.json("list", "kafka")["records"]] == [4, 3]
    assert adrs.ok("list", "zebra") == "none found"
    assert adrs.json("list", "--status", "superseded")["records"] == []


def test_the_graph_keeps_titles_as_text(adrs):
    adrs.write({"docs/adr/0003-x.md": '# 3. "] --> <b>\n\nStatus: Accepted\n\nSupersedes ADR-1\n'})
    assert adrs.ok("list", "--format", "mermaid").split("\n")[3:] == [
        '  r2["0003: #34;#93; --#62; #60;b#62; (accepted)"]',
        "  r2 -->|supersedes| r0",
    ]


def test_drift_follows_a_folder_through_two_renames_whatever_it_is_called(adrs):
    adrs.commit({"lib/old/x.py": "one\ntwo\n"} | adrs.adr(3, "db", "It is in `lib/old/`."))
    for old, new in (("lib/old", "lib/newer"), ("lib/newer", "lib/newest")):
        adrs.git("mv", old, new)
        adrs.commit()
    (finding,) = adrs.json("doctor", "--drift")["findings"]
    assert finding["message"] == "it names lib/old, which is now lib/newest"

import pytest


def found(repo, *flags):
    return [(one["rule"], one["paths"][0], one["line"]) for one in repo.json("doctor", *flags)["findings"]]


@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_a_broken_link_in_the_index_is_found_at_its_line(adrs, flags):
    index = "---\ntitle: ADRs\n---\n\n    [0](0009-gone.md)\n\n- [1](0001-first.md)\n- [9](0009-gone.md#top)\n"
    adrs.commit({"docs/adr/README.md": index})
    assert found(adrs, *flags) == [("broken-link", "docs/adr/README.md", 8)]


@pytest.mark.parametrize(
    ("target", "fix"),
    [
        ("0009-first.md", "point the link at docs/adr/0001-first.md"),
        ("0002-gone.md", "correct the link, or remove it; its number now belongs to docs/adr/0002-second.md"),
        (
            "0009-twice.md",
            "correct the link, or remove it; it may mean docs/adr/0003-twice.md or docs/adr/0004-twice.md",
        ),
        ("0009-gone.md", "correct the link, or remove it"),
    ],
)
def test_the_fix_suggests_what_has_the_slug_or_the_number(adrs, target, fix):
    adrs.write(adrs.adr(3, "twice") | adrs.adr(4, "twice") | adrs.adr(5, "linking", f"[a]({target})"))
    assert [finding["fix"] for finding in adrs.json("doctor")["findings"]] == [fix]


def test_a_site_s_url_or_an_asset_is_no_broken_link(adrs):
    adrs.write(adrs.adr(3, "x", "[a](../0001-first/) [b](0001-first) ![c](0003-x/chart.png) [d](https://x/0009-a.md)"))
    assert found(adrs) == []


def test_citations_of_numbers_with_no_record_are_found_on_request(adrs):
    adrs.write({"app.py": "x = 1\n# ADRs 1, 77 and ADR-0077\n"} | adrs.adr(3, "x", "[ADR 9](0009-gone.md)"))
    assert found(adrs) == [("broken-link", "docs/adr/0003-x.md", 7)]
    assert found(adrs, "--citations")[1:] == [("dangling-citation", "app.py", 2)]
    assert adrs.run("doctor", "--citations", "--staged").code == 2


def test_what_may_be_another_s_number_is_no_dangling_citation(adrs):
    config = 'renumber_exclude = ["CHANGELOG.md"]\nignore_numbers = [50]\n'
    config += '[series.adr]\ndir = "docs/adr"\n[series.web]\ndir = "web/adr"\n[series.rfc]\ndir = "rfcs"\n'
    notes = "ADR 5, ADR 50, ADR-0000, test_adr_77, RFC 7807, [ADR 77](https://example.invalid/adr/0077-x.md)\n"
    records = {"web/adr/0005-x.md": "# X\n", "rfcs/0001-x.md": "# X\n"}
    adrs.write({"floodmark.toml": config, "CHANGELOG.md": "ADR 77\n", "notes.md": notes} | records)
    assert found(adrs, "--citations") == []
    adrs.write({"notes.md": "ADR 6\nRFC 7\n"})
    assert found(adrs, "--citations") == [("dangling-citation", "notes.md", 1), ("dangling-citation", "notes.md", 2)]


def test_a_numbered_file_in_another_folder_is_no_citation(adrs):
    adrs.write(adrs.adr(3, "x", "See `ops/incidents/2778-outage.md`, ADR-0001/0077 and `docs/adr/0078-gone.md`."))
    assert adrs.findings("--citations") == [("dangling-citation", 77), ("dangling-citation", 78)]


def test_only_the_citations_that_a_branch_left_dangling_are_new(adrs):
    adrs.commit({"app.py": "# ADR 2\n# ADR 77\n"})
    adrs.git("checkout", "-qb", "topic")
    adrs.commit({"docs/adr/0002-second.md": None})
    (finding,) = adrs.json("doctor", "--citations", "--new-only")["findings"]
    assert finding["number"] == 2
    assert "0002-second" in finding["fix"]

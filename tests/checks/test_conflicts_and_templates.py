"""What a merge left in a record is a fault. What is only an example is none."""

CONFLICT = "<<<<<<< HEAD\nAccepted\n=======\nRejected\n>>>>>>> topic"


def test_a_conflict_in_a_record_is_reported_at_its_line(adrs):
    adrs.write(adrs.adr(3, "torn", CONFLICT))
    (finding,) = adrs.json("doctor")["findings"]
    assert finding["rule"] == "merge-conflict"
    assert finding["line"] == 7


def test_a_conflict_in_a_block_of_code_is_an_example(adrs):
    adrs.write(adrs.adr(3, "merging", f"```\n{CONFLICT}\n```"))
    assert adrs.findings() == []


def test_the_numbers_in_a_template_are_examples(adrs):
    examples = dict.fromkeys(("docs/adr/0000-template.md", ".github/ISSUE_TEMPLATE/adr.md"), "Such as ADR-0123.\n")
    adrs.write(examples | adrs.adr(3, "choose-a-template-engine", "ADR-0077") | {"templates/a.html": "ADR-0078"})
    assert adrs.findings("--citations") == [("dangling-citation", 77), ("dangling-citation", 78)]

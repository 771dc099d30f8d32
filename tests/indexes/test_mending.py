import pytest

HEAD = "| # | Title | Status | Notes |\n|---|---|---|---|\n"
CLAY = "| 0001 | [Mud](0001-clay.md) | Accepted | `a|b` |\n"
GLAZE = "| 0002 | [Use glaze](0002-glaze.md) | Accepted | ours |\n"
KILNS = "| 0003 | [Use kilns](./0003-kilns.md#why) | Accepted | see [ADR 2](0002-glaze.md) |\n"
TABLE = HEAD + CLAY + GLAZE + KILNS


def test_a_renumbered_record_takes_its_row_along_and_leaves_the_rival_its_own(shelf):
    shelf.write({"docs/adr/0002-glaze.md": None})
    shelf.file(4, "glaze")
    shelf.file(2, "slip")
    assert shelf.indexed(TABLE).split("\n")[3:] == [
        "| 0002 | [Use slip](0002-slip.md) | Accepted |  |",
        "| 0003 | [Use kilns](./0003-kilns.md#why) | Accepted | see [ADR 4](0004-glaze.md) |",
        "| 0004 | [Use glaze](0004-glaze.md) | Accepted | ours |",
        "",
    ]


def test_gits_rename_is_followed(shelf):
    shelf.commit()
    shelf.git("mv", "docs/adr/0002-glaze.md", "docs/adr/0002-gloss.md")
    shelf.commit()
    assert shelf.indexed(TABLE) == TABLE.replace("0002-glaze", "0002-gloss")


def test_a_number_alone_is_not_followed(shelf):
    shelf.write({"docs/adr/0002-glaze.md": None})
    shelf.file(2, "slip")
    assert GLAZE in shelf.indexed(TABLE, code=1)
    assert "README.md:4: the row links to 0002-glaze.md, which is gone" in shelf.last.err


@pytest.mark.parametrize(
    "stale",
    [
        TABLE.replace("| 0002 |", "| 0007 |"),
        TABLE + GLAZE,
        HEAD + CLAY + GLAZE.replace("0002", "0001") + GLAZE + KILNS,
        TABLE.replace("| Accepted | `", "| Proposed | `"),
        TABLE.replace("| Accepted | ours", "| 🟡 draft | ours"),
        TABLE.replace("| Accepted | ours", "|  | ours"),
    ],
)
def test_what_is_stale_is_mended(shelf, stale):
    assert shelf.indexed(stale) == TABLE


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (TABLE.replace("Accepted | ours", "Approved | ours"), 0, "0 changes made\n"),
        (TABLE.replace("Accepted", "Active"), 0, "0 changes made\n"),
        (TABLE + "| 0004 | Withdrawn before it was written | | |\n", 0, "0 changes made\n"),
        (TABLE.replace("Accepted | ours", "Superseded by 3 | ours"), 0, "says more than a status"),
        (TABLE.replace("[Use glaze](0002-glaze.md)", "[Use glaze](0001-clay.md)"), 1, "has the number of 0002-glaze"),
        (TABLE.replace("[Use glaze](0002-glaze.md) | Accepted", "Something else | Draft"), 0, "but not its title"),
        (TABLE + GLAZE.replace("ours", "theirs"), 0, "two rows that differ"),
        (TABLE.replace("(0002-glaze.md) | A", "[g] | A") + "\n[g]: 0009-glaze.md\n", 1, "definition"),
        ("| Step | ADR |\n|-|-|\n| 1 | [a](0001-clay.md) |\n| 2 | [c](0003-kilns.md) |\n| 3 | [b](0002-glaze.md) |\n", 0, "0 changes made\n"),
    ],
)  # fmt: skip
def test_what_may_be_right_is_left(shelf, text, code, said):
    assert shelf.indexed(text, code=code) == text
    assert said in shelf.last.err


def test_a_record_that_gives_two_statuses_is_not_taken_at_its_first(shelf):
    shelf.write({"docs/adr/0002-glaze.md": "# 2. Use glaze\n\n## Status\n\nAccepted\n\nSuperseded by 3\n"})
    text = TABLE.replace("Accepted | ours", "Superseded | ours")
    assert shelf.indexed(text) == text
    assert "both words" in shelf.last.err


def test_a_row_with_no_link_follows_its_title_unless_the_record_goes_by_that_name(shelf):
    text = "| Topic | Record |\n|-|-|\n| a | `0001-clay` |\n| b | `0002-glaze` |\n| c | `0008-kilns` |\n"
    assert shelf.indexed(text) == text.replace("0008", "0003")
    shelf.write({"docs/adr/0003-kilns.md": "# Use kilns\n\nKnown as `0008-kilns`.\n"})
    assert shelf.indexed(text) == text


def test_a_record_that_has_ended_and_has_no_list_to_go_to_is_named(shelf):
    shelf.file(3, "kilns", "Rejected")
    text = "## Accepted\n\n- [a](0001-clay.md)\n- [b](0002-glaze.md)\n\n## Proposed\n\n- [c](0003-kilns.md)\n"
    assert shelf.indexed(text) == text
    assert "0003-kilns is rejected, and there is no list for that" in shelf.last.err

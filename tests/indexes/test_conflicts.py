import pytest

INDEX = "docs/adr/README.md"
HEAD = "Our log.\n\n| ADR | Title | Status |\n|---|---|---|\n"


def row(number, slug, status="Accepted", title=""):
    return f"| [000{number}](000{number}-{slug}.md) | {title or f'Use {slug}'} | {status} |\n"


BASE = HEAD + row(1, "clay") + row(2, "glaze")
KILNS = row(3, "kilns")


def merged(shelf, ours, theirs, style="merge"):
    """Our branch adds record 5, and theirs record 4."""
    shelf.commit({INDEX: BASE + KILNS})
    shelf.git("checkout", "-q", "-b", "theirs")
    shelf.file(4, "slip")
    shelf.commit({INDEX: theirs})
    shelf.git("checkout", "-q", "main")
    shelf.file(5, "wax")
    shelf.commit({INDEX: ours})
    assert shelf.try_git("-c", f"merge.conflictStyle={style}", "merge", "theirs").code == 1
    return shelf.read(INDEX)


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_both_rows_are_kept_in_order_with_one_sides_edit(shelf, style):
    reworded = row(3, "kilns", title="Fire")
    text = merged(shelf, BASE + KILNS + row(5, "wax", title="Resist"), BASE + reworded + row(4, "slip"), style)
    assert shelf.run("index", "--check").code == 1
    assert shelf.indexed(text) == BASE + reworded + row(4, "slip") + row(5, "wax", title="Resist")
    assert "git add" in shelf.last.err


def test_two_wordings_of_one_row_are_left_to_choose_from(shelf):
    text = merged(shelf, BASE + row(3, "kilns", title="Heat"), BASE + row(3, "kilns", title="Fire"))
    assert shelf.indexed(text, code=1) == text
    assert "two rows for one record" in shelf.last.err


def test_a_conflict_in_prose_is_not_ours(shelf):
    text = merged(shelf, BASE + KILNS + row(5, "wax") + "\nA note.\n", BASE + KILNS + row(4, "slip"))
    assert shelf.indexed(text, code=1) == text
    assert "README.md:8: this conflict" in shelf.last.err


def test_a_table_that_both_sides_padded_anew(shelf):
    ours = (BASE + KILNS + row(5, "wax")).replace(" |\n", "  |\n").replace("-|\n", "--|\n")
    theirs = (BASE + KILNS + row(4, "slip")).replace(" |\n", "   |\n").replace("-|\n", "---|\n")
    resolved = shelf.indexed(merged(shelf, ours, theirs))
    assert [line.split()[1][:6] for line in resolved.split("\n")[4:-1]] == [f"[000{n}]" for n in range(1, 6)]


def test_a_conflict_in_an_example_is_none(shelf):
    text = f"{BASE}{KILNS}\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n```\n"
    assert shelf.indexed(text) == text

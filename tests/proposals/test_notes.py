import pytest

from floodmark import open_project
from floodmark.proposals.memory import read_notes


def read(hermit, content):
    hermit.write({".hermit/OPERATOR.md": content})
    (note,) = read_notes(open_project(hermit.path), [hermit.path / ".hermit/OPERATOR.md"])
    return note


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("---\ntitle: 0010\n---\nBody", "0010"),
        ("---\nTitle: no\n---\nBody", "no"),
        ("---\ntitle: null\n---\nBody", ""),
        ("---\ntitle: [a, {b: c}, 1.50]\n---\nBody", "a, 1.50"),
        ("\ufeff---\r\ntitle: T\r\n---\r\nBody", "T"),
        ("---\ncontent: a\nhandler: b\ntitle: T\n---\nBody", "T"),
        ("---\ntitle: not: YAML\n---\nBody", "not: YAML"),
        ("---\ntitle: T\n...\nBody", "T"),
        (f"---\ntitle: {'[' * 600}\n---\nBody", ""),
    ],
    ids=range(9),
)
def test_values_stay_text_and_the_body_is_kept(hermit, content, title):
    note = read(hermit, content)
    assert note.value("title") == title
    assert note.body == "Body"


def test_rules_in_the_body_are_no_fence(hermit):
    text = "Never do this.\n\n---\n\nkey: value\n\n---\n\nNor that."
    assert read(hermit, text).body == text

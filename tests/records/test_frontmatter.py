import random

import pytest
import yaml

from floodmark.markup import frontmatter, frontmatter_editor
from floodmark.markup.frontmatter_editor import set_fields
from floodmark.support.errors import RefusalError

NEW = "PROP-001-slug-101010"
NEIGHBOURS = [
    "# a comment: with id: PROP-001\n",
    "\n",
    "k{n}: 0010\n",
    "k{n}: no   # not false\n",
    "k{n}: 'it''s 😀 é'\n",
    'k{n}: "id: PROP-001"\n',
    "k{n}: [a, {{id: b}},\n   c]\n",
    "k{n}:\n  id: PROP-001\n  deeper:\n    - x\n",
    "k{n}: |\n  id: PROP-001\n\n  --- not a fence\n",
    "k{n}: >-\n  folded\n  text\n",
    "k{n}: &a{n} anchored\nuse{n}: *a{n}\n",
    "k{n}:\n",
    "k{n}:\n- one\n- two\n",
]
IDS = ["id: {}", "id:    {}   ", "id: '{}'", 'id: "{}"  # short', "ID: {}", '"id" : {}', "id:\n  {}", "id: !!str {}"]


@pytest.mark.parametrize("seed", range(8))
def test_generated_frontmatter_changes_only_in_the_id(seed):
    chance = random.Random(seed)
    for _ in range(25):
        lines = [chance.choice(NEIGHBOURS).format(n=n) for n in range(chance.randrange(7))]
        lines.insert(chance.randint(0, len(lines)), chance.choice(IDS).format("\0") + "\n")
        opening = chance.choice(["---\n", "\n\n---\n", "---  \n"])
        ending = chance.choice(["---", "---\n", "--- \nbody\n---\nid: PROP-001\n", "...\n"])
        shape = (opening + "".join(lines) + ending).replace("\n", chance.choice(["\n", "\r\n"]))
        assert set_fields(shape.replace("\0", "PROP-001"), {"id": NEW}) == shape.replace("\0", NEW)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k:\nz: 1\n", "k: new\nz: 1\n"),
        ("k:   # why\nz: 1\n", "k: new   # why\nz: 1\n"),
        ("k: null\n", "k: new\n"),
        ("k: | # why\n  a\n  b\n\nz: 1\n", "k: new # why\n\nz: 1\n"),
        ("k: # why\n  - a\n  - b\n# about z\nz: 1\n", "k: new # why\n# about z\nz: 1\n"),
        ("k: [a, b] # why\n", "k: new # why\n"),
        ("  z: 1\n", "  z: 1\n  k: new\n"),
        ("{k: old, z: 1}\n", "{k: new, z: 1}\n"),
        ("", "k: new\n"),
    ],
)
def test_any_shape_of_value_is_replaced_in_place(before, after):
    assert set_fields(f"---\n{before}---\n", {"k": "new"}) == f"---\n{after}---\n"


@pytest.mark.parametrize("block", ["id: &a x\nb: *a\n", "b: &a x\nid: *a\n", "{a: 1}\n", "id: 1\nid: 2\n", "a: b: c\n"])
def test_what_cannot_be_proved_is_refused(block):
    with pytest.raises(RefusalError):
        set_fields(f"---\n{block}---\n", {"id": NEW})


@pytest.mark.parametrize("value", ["no", "0010", "a: b", "a #b", 'say "hi"', "c:\\x", "it's", "é 😀", "", " x", "null"])
def test_values_are_one_unescaped_line_that_yaml_reads_back(value):
    line = frontmatter_editor.render(value)
    assert yaml.safe_load(f"k: {line}") == {"k": value}
    assert value in line


def test_values_stay_text_and_aliases_are_not_expanded():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 40))
    fields = frontmatter.read(f"---\nid: 0010\nok: no\n{bomb}---\n").fields
    assert fields["id"] == "0010"
    assert fields["ok"] == "no"
    assert fields["a39"] == []


def test_the_reader_works_without_libyaml(monkeypatch):
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    assert frontmatter.read("---\nid: 0010\ntags: [a, b]\n---\n").fields == {"id": "0010", "tags": ["a", "b"]}
    assert frontmatter.read("---\na: \x01\n---\n").fault == "invalid"

"""What must hold for any bytes at all. fuzz.py searches for counterexamples, and the tests try seeded mutations."""

import os
from contextlib import suppress

from floodmark.markup import frontmatter, ids
from floodmark.markup.frontmatter_editor import set_fields
from floodmark.records import metadata, names
from floodmark.support.encoding import decode
from floodmark.support.errors import RefusalError

SEEDS = [
    b'---\nid: PROP-001\ntitle: "A: b"\ntags: [a, "b c"]\ncreated: 2026-01-02T03:04:05+01:00\n---\n# 1. T\n[a](0001-a.md)\n',
    b"---\r\n# c\r\nID: 'x' # d\r\na: &a [1, {b: c}]\r\nb: *a\r\nc: |\r\n  t\r\nd:\r\n  - !!str e\r\n...\r\n```\n<!-- -->",
    b"**Status:** proposed\n\n## Status\n\nMoved to 0002-b.md",
    b"ADR-012a-slug.de.md",
    b"task-12.1 - A (b).MD",
]


def reader(data):
    """It never raises, bytes survive a round trip, and the shortcut for plain frontmatter agrees with the parser."""
    metadata.extract(data)
    document = decode(data)
    with suppress(RefusalError):
        assert document.encode(document.text) == data
    if (head := frontmatter.read(document.text)).fence:
        assert frontmatter._parsed(document.text, head.fence.start) == head


def splicer(data):
    """It refuses, or sets that field alone, within the frontmatter, and for good."""
    text = decode(data).text
    try:
        after = set_fields(text, {"id": "PROP-002-new-101010"})
    except RefusalError:
        return
    old, new = frontmatter.read(text), frontmatter.read(after)
    assert new.fields == {**old.fields, "id": "PROP-002-new-101010"}
    assert after[: new.fence.start] == text[: old.fence.start]
    assert after[new.fence.end :] == text[old.fence.end :]
    assert set_fields(after, {"id": "PROP-002-new-101010"}) == after


def filename(data):
    """It never raises, loses no character, and a stem used as an id names the same number."""
    text = os.fsdecode(data)
    ids.key_of(text)
    if name := names.parse.__wrapped__(text):
        assert name.short_id + name.tail == name.stem == text[:-3]
        assert name.number == int(name.digits)
        assert names.companions([name]) == {}
        if "/" not in text and len(name.digits) <= 9 and not name.tail[:1].isalnum():
            assert ids.key_of(name.stem) == name.key


TARGETS = {"reader": reader, "splice": splicer, "names": filename}

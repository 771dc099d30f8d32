import importlib
import re
from pathlib import Path

import pytest

import floodmark
from floodmark.support import regex

PACKAGE = Path(floodmark.__file__).parent


def test_a_lazy_pattern_answers_as_a_compiled_one():
    pattern = regex.lazy(r"adr-([0-9]+)", re.IGNORECASE)
    assert pattern.findall("ADR-1, adr-22") == ["1", "22"]
    assert pattern.findall("none") == []
    assert pattern.sub(r"\1", "see ADR-7") == "see 7"
    assert pattern.pattern == r"adr-([0-9]+)"


def test_nothing_is_compiled_before_it_is_used():
    pattern = regex.lazy("(")
    with pytest.raises(re.error):
        pattern.match("")


def test_every_lazy_pattern_of_ours_compiles():
    """A mistake in one would otherwise wait for the first user who needs it."""
    kind = type(regex.lazy(""))
    found = []
    for path in PACKAGE.rglob("*.py"):
        if b"regex.lazy(" in path.read_bytes():
            module = importlib.import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
            found += [value for value in vars(module).values() if isinstance(value, kind)]
    assert found
    for pattern in found:
        assert isinstance(pattern.match.__self__, re.Pattern)

"""Regular expressions that are compiled when first used. A run uses few of them, and compiling is slow."""

import re
from typing import AnyStr, cast


class _Uncompiled:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)  # later uses go straight to the compiled pattern's method
        return found


def lazy(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile` for a module's constants. Use the result's own methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))

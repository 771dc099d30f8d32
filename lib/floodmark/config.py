"""Reading and checking floodmark.toml, or [tool.floodmark] in pyproject.toml. A key's type and limit are its check."""

import os
import posixpath
from collections.abc import Collection, Iterable
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from floodmark.support.bounds import Bounds
from floodmark.support.encoding import decode
from floodmark.support.errors import UsageError, describe

FILENAME = "floodmark.toml"
_LONGEST_TEXT = 4096
_HIGHEST_NUMBER = 2**63 - 1


class SeriesConfig(NamedTuple):
    dir: str = ""
    scheme: str = ""
    prefix: str = ""
    padding: Annotated[int, 30] = 0
    template: str = ""
    claim_ref: str = ""
    ignore_numbers: tuple[int, ...] = ()
    also: tuple[str, ...] = ()
    sequential: bool = True
    index: str = ""  # type: ignore[assignment]  # the key hides tuple.index


class Acceptance(NamedTuple):
    rule: str = ""
    reason: str = ""
    number: int = -1
    paths: tuple[str, ...] = ()
    about: str = ""


class _NoRemote(tuple[str, ...]):
    """`fetch = []`, as opposed to no `fetch` at all."""


class Config(NamedTuple):
    version: int = 1
    base: str = ""
    timezone: str = ""
    default_series: str = ""
    exclude: tuple[str, ...] = ()
    remote: str = ""
    remote_timeout: Annotated[int, 2_000_000] = 20  # the longest wait that the system can be asked for
    fetch: tuple[str, ...] = ()
    pull_requests: bool = False
    board: str = ""
    outlier_gap: int = 100
    ignore_numbers: tuple[int, ...] = ()
    ignore_refs: tuple[str, ...] = ()
    dormant_days: int = 90
    renumber_exclude: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    memory: str = ""
    embeddings: str = ""
    stale_days: int = 14
    max_sleep_days: int = 90
    series: tuple[tuple[str, SeriesConfig], ...] = ()
    accept: tuple[Acceptance, ...] = ()

    @property
    def reads_origin(self) -> bool:
        return not isinstance(self.fetch, _NoRemote)


def find(folder: Path) -> tuple[Path, dict[str, Any]] | None:
    """The config file in this folder and its table, if there is one."""
    own, shared = folder / FILENAME, folder / "pyproject.toml"
    if (data := _read(own)) is not None:
        return own, _parse(data, own)
    # Someone else's pyproject.toml is not ours to parse, or to fault.
    if (data := _read(shared)) is not None and "floodmark" in decode(data).text:
        tools = _parse(data, shared).get("tool")
        if isinstance(tools, dict) and "floodmark" in tools:
            return shared, tools["floodmark"]
    return None


def is_in(folder: Path) -> bool:
    """Whether a folder has a config, even a faulty one."""
    try:
        return find(folder) is not None
    except (UsageError, OSError):
        return True


def place_in(folder: Path) -> Path:
    """Where a folder's config is, or would go."""
    found = find(folder)
    return found[0] if found else folder / FILENAME


def load(folder: Path) -> Config:
    found = find(folder)
    if found is None:
        return Config()
    path, table = found
    try:
        return _config(table)
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}", error.hint) from None


def inner_folder(written: str) -> str | None:
    """A folder from the root, with `/`. None if it is not inside the project."""
    folder = posixpath.normpath(written.replace("\\", "/"))
    if not written or folder.split("/")[0] in ("", "..") or PureWindowsPath(folder).drive or "\0" in folder:
        return None
    return "" if folder == "." else folder


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    choices = list(known)
    near = get_close_matches(word, choices, n=1, cutoff=0.5)
    return f"did you mean '{near[0]}'?" if near else f"the choices are {', '.join(choices)}"


def _read(path: Path) -> bytes | None:
    if not os.path.lexists(path):
        return None
    try:
        return Bounds(path.parent).read_optional(path)
    except OSError as error:
        raise UsageError(f"cannot read the config {describe(error)}", getattr(error, "hint", "")) from error


def _parse(data: bytes, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode(data).text)
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}", "fix that line") from error
    except RecursionError as error:
        raise UsageError(f"{path} is nested too deeply to be read") from error


def _config(table: object) -> Config:
    if not isinstance(table, dict):
        raise UsageError("tool.floodmark must be a table")
    plain = dict(table)
    if plain.get("version", 1) != 1:
        raise UsageError(f"config version {plain['version']!r} is not supported", "use 1, or upgrade floodmark")
    series = plain.pop("series", {})
    accept = plain.pop("accept", [])
    if isinstance(plain.get("fetch"), str):
        plain["fetch"] = [plain["fetch"]]
    if not isinstance(accept, list):
        raise UsageError("'accept' must be a list of tables", "write [[accept]] above each accepted finding")
    settings = _checked(plain, Config, "")
    if plain.get("fetch") == []:
        settings["fetch"] = _NoRemote()
    return Config(**settings, series=_every_series(series), accept=tuple(map(_acceptance, accept)))


def _every_series(tables: object) -> tuple[tuple[str, SeriesConfig], ...]:
    if not isinstance(tables, dict):
        raise UsageError("'series' must hold one table a series", 'write [series.NAME], then dir = "docs/adr"')
    found = tuple((name, _series(name, table)) for name, table in tables.items())
    if len({(options.dir, options.prefix.lower()) for _, options in found}) < len(found):
        raise UsageError("two series have the same dir", "give each series its own folder, or its own prefix")
    return found


def _series(name: str, table: object) -> SeriesConfig:
    series = SeriesConfig(**_checked(table, SeriesConfig, f"series.{name}."))
    check_choice("scheme", series.scheme, ("proposal", "numbered"))
    if "/" in series.prefix or "\\" in series.prefix:
        raise UsageError(f"series.{name}.prefix is part of a filename, so it cannot hold a slash")
    return series._replace(
        dir=_folder(f"series.{name}.dir", series.dir),
        also=tuple(_folder(f"series.{name}.also", folder) for folder in series.also),
        prefix=series.prefix.rstrip("-_ "),
    )


def _folder(key: str, written: str) -> str:
    folder = inner_folder(written)
    if folder is None:
        raise UsageError(f"{key} must name a folder inside the project", 'for example "docs/adr"')
    return folder


def _acceptance(table: object) -> Acceptance:
    accepted = Acceptance(**_checked(table, Acceptance, "accept."))
    if not (accepted.rule and accepted.reason.strip() and (accepted.paths or accepted.number >= 0)):
        raise UsageError("each [[accept]] needs a rule, a reason, and the finding's paths or number")
    return accepted


def _checked(table: object, shape: type, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UsageError(f"'{where.rstrip('.')}' must be a table")
    kinds = shape.__annotations__
    for key, value in table.items():
        if key not in kinds:
            raise UsageError(f"unknown key '{where}{key}'", suggestion(key, kinds))
        if wanted := _wanted_instead(value, kinds[key]):
            raise UsageError(f"'{where}{key}' must be {wanted}")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _wanted_instead(value: object, kind: object) -> str:
    """What the value should have been, in words. Empty if it is of the right kind."""
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        if isinstance(value, list) and not any(_wanted_instead(each, item) for each in value):
            return ""
        return "a list of whole numbers" if item is int else "a list of strings"
    if kind is str:
        if not isinstance(value, str):
            return "a string"
        if "\0" in value or len(value) > _LONGEST_TEXT:
            return f"a string of at most {_LONGEST_TEXT:,} characters, none of them NUL"
        return ""
    if kind is bool:
        return "" if isinstance(value, bool) else "true or false"
    if type(value) is not int or value < 0:
        return "a whole number"
    highest = _HIGHEST_NUMBER if kind is int else get_args(kind)[1]
    return f"at most {highest:,}" if value > highest else ""


def check_choice(what: str, given: str, known: Collection[str]) -> None:
    """Refuse a word that is none of those known. Nothing given, or nothing known, is no fault."""
    if known and given and given not in known:
        raise UsageError(f"unknown {what} '{given}'", suggestion(given, known))

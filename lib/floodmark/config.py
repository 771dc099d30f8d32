"""Reading and checking floodmark.toml, or [tool.floodmark] in pyproject.toml."""

import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.errors import UsageError
from floodmark.support import files
from floodmark.support.encoding import decode

FILENAME = "floodmark.toml"
RULES = (
    "duplicate-number",
    "id-mismatch",
    "id-format",
    "bad-frontmatter",
    "unreadable",
    "branch-collision",
    "stale-copy",
    "pending-renumber",
    "legacy-name",
    "heading-mismatch",
    "bad-field",
    "broken-link",
    "claim-conflict",
    "survey-incomplete",
)


class SeriesConfig(NamedTuple):
    dir: str = ""
    scheme: str = ""
    prefix: str = ""
    padding: int = 0
    template: str = ""
    claim_ref: str = ""
    ignore_numbers: tuple[int, ...] = ()


class Acceptance(NamedTuple):
    rule: str = ""
    reason: str = ""
    number: int = -1
    paths: tuple[str, ...] = ()


class Config(NamedTuple):
    version: int = 1
    base: str = ""
    timezone: str = ""
    default_series: str = ""
    remote: str = ""
    remote_timeout: int = 20
    board: str = ""
    outlier_gap: int = 100
    ignore_numbers: tuple[int, ...] = ()
    ignore_refs: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    memory: str = ""
    embeddings: str = ""
    stale_days: int = 14
    max_sleep_days: int = 90
    series: tuple[tuple[str, SeriesConfig], ...] = ()
    accept: tuple[Acceptance, ...] = ()


def find(folder: Path) -> tuple[Path, dict[str, Any]] | None:
    """The config file in this folder and its table, if there is one."""
    own, shared = folder / FILENAME, folder / "pyproject.toml"
    if (data := files.read_optional(own)) is not None:
        return own, _parse(data, own)
    # Someone else's pyproject.toml is not ours to parse, or to fault.
    if (data := files.read_optional(shared)) is not None and "floodmark" in decode(data).text:
        table = _parse(data, shared).get("tool", {}).get("floodmark")
        if table is not None:
            return shared, table
    return None


def load(folder: Path) -> Config:
    found = find(folder)
    if found is None:
        return Config()
    path, table = found
    try:
        return _config(table)
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}", error.hint) from None


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    choices = list(known)
    near = get_close_matches(word, choices, n=1, cutoff=0.5)
    return f"did you mean '{near[0]}'?" if near else f"the choices are {', '.join(choices)}"


def _parse(data: bytes, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode(data).text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}", "mend that line") from error


def _config(table: object) -> Config:
    if not isinstance(table, dict):
        raise UsageError("tool.floodmark must be a table")
    plain = dict(table)
    if plain.get("version", 1) != 1:
        raise UsageError(f"config version {plain['version']!r} is not supported", "use 1, or upgrade floodmark")
    series, accept = plain.pop("series", {}), plain.pop("accept", [])
    if not isinstance(series, dict):
        raise UsageError("'series' must hold one table a series", 'write [series.NAME], then dir = "docs/adr"')
    if not isinstance(accept, list):
        raise UsageError("'accept' must be a list of tables", "write [[accept]] above each accepted finding")
    config = Config(
        **_checked(plain, Config._field_defaults, ""),
        series=tuple((name, _series(name, value)) for name, value in series.items()),
        accept=tuple(_acceptance(value) for value in accept),
    )
    for rule in (*config.disable, *(accepted.rule for accepted in config.accept)):
        if rule not in RULES:
            raise UsageError(f"unknown rule '{rule}'", suggestion(rule, RULES))
    folders = [options.dir for _, options in config.series]
    if len(set(folders)) < len(folders):
        raise UsageError("two series have the same dir", "give each series its own folder")
    return config


def _series(name: str, table: object) -> SeriesConfig:
    series = SeriesConfig(**_checked(table, SeriesConfig._field_defaults, f"series.{name}."))
    folder = posixpath.normpath(series.dir.replace("\\", "/"))
    if not series.dir or folder.split("/")[0] in ("", "..") or Path(folder).is_absolute():
        raise UsageError(f"series.{name}.dir must name a folder inside the project", 'for example dir = "docs/adr"')
    if series.scheme not in ("", "proposal", "numbered"):
        raise UsageError(f"unknown scheme '{series.scheme}'", suggestion(series.scheme, ("proposal", "numbered")))
    return series._replace(dir="" if folder == "." else folder, prefix=series.prefix.rstrip("-_ "))


def _acceptance(table: object) -> Acceptance:
    accepted = Acceptance(**_checked(table, Acceptance._field_defaults, "accept."))
    if not (accepted.rule and accepted.reason.strip() and (accepted.paths or accepted.number >= 0)):
        raise UsageError("each [[accept]] needs a rule, a reason, and the finding's paths or number")
    return accepted


def _checked(table: object, defaults: dict[str, Any], where: str) -> dict[str, Any]:
    """The table's values, each of the same kind as its default."""
    if not isinstance(table, dict):
        raise UsageError(f"'{where.rstrip('.')}' must be a table")
    for key, value in table.items():
        if key not in defaults:
            raise UsageError(f"unknown key '{where}{key}'", suggestion(key, defaults))
        is_list = isinstance(defaults[key], tuple)
        numeric = isinstance(defaults[key], int) or key == "ignore_numbers"
        items = value if isinstance(value, list) else [value]
        fits = all(type(item) is int and item >= 0 if numeric else isinstance(item, str) for item in items)
        if not fits or is_list != isinstance(value, list):
            wanted = ("whole numbers", "a whole number") if numeric else ("strings", "a string")
            raise UsageError(f"'{where}{key}' must be {f'a list of {wanted[0]}' if is_list else wanted[1]}")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}

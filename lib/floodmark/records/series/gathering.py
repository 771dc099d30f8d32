"""Every series of a project, each under a name of its own, and which of them is the default."""

from collections import Counter
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records.series import discovery, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.sequences import Sequence
from floodmark.records.snapshots import Tree


class Found(NamedTuple):
    series: list[Series]
    defaults: list[Series]
    """If there is exactly one, a verb that needs one series takes it unasked."""
    dated: list[Series]


def gather(project: Project, snapshot: Tree, *, thorough: bool = False) -> Found:
    """`thorough` is for when finding nothing has consequences: it then walks the whole disk, ignored files too."""
    if project.only_folder is not None:
        found = _in_the_named_folder(project, project.only_folder, snapshot)
        return _settled(found, found[:1])
    if project.config.series:
        found = _configured(project, snapshot)
        return _settled(found, found)
    groups = discovery.in_usual_folders(project, snapshot) or discovery.in_the_root(project, snapshot)
    usual = [group[0] for group in groups]
    found = [*usual, *(one for group in groups for one in group[1:])]
    found += discovery.elsewhere(project, snapshot, found)
    if thorough and not found:
        found = discovery.elsewhere(project, snapshot, [], thorough=True)
    return _settled(found, _likeliest(project, found, usual))


def obvious_default(project: Project, snapshot: Tree) -> Series | None:
    """One usual folder with records is the default whatever else there is, so allocate need not look further."""
    if project.only_folder is not None or project.config.series:
        return None
    groups = discovery.in_usual_folders(project, snapshot)
    if len(groups) != 1 or not groups[0][0].entries:
        return None
    return _settled(groups[0], groups[0][:1]).defaults[0]


def _likeliest(project: Project, found: list[Sequence], usual: list[Sequence]) -> list[Sequence]:
    filled = [one for one in found if one.entries]
    if len(usual) > 1 or not filled or (usual and _is_in_use(project, usual[0])):
        return usual
    return list(filter(_is_kept_by_a_tool, found)) or _named_for_records(filled) or filled


def _named_for_records(every: list[Sequence]) -> list[Sequence]:
    """Not one that lies within another, such as `text/java/rfcs` within `text`."""
    outer = tuple(f"{one.series.folder}/" for one in every)
    named = [one for one in every if folder_names.is_for_records(sequences.short_name(one.series.folder))]
    return [one for one in named if not one.series.folder.startswith(outer)]


def _is_kept_by_a_tool(sequence: Sequence) -> bool:
    return discovery.is_kept_by_a_tool(sequence.series)


def _is_in_use(project: Project, usual: Sequence) -> bool:
    """A usual folder that is merely there is no default beside a series that has records."""
    return bool(usual.entries) or usual.series.is_dated or usual.series.folder == project.host.proposals


def _configured(project: Project, snapshot: Tree) -> list[Sequence]:
    """A subfolder that is configured as a series counts for itself."""
    found = []
    for name, options in project.config.series:
        series, members = sequences.below(project, options, snapshot)[0]
        inside = f"{options.dir}/"
        nested = [other.dir.removeprefix(inside) for _, other in project.config.series if other.dir.startswith(inside)]
        subfolders = tuple(folder for folder in series.subfolders if folder not in nested)
        series = series._replace(name=name, subfolders=subfolders, apart=(*series.apart, *nested))
        found.append(Sequence(series, members))
    return found


def _in_the_named_folder(project: Project, folder: str, snapshot: Tree) -> list[Sequence]:
    """A folder that shares its sequence with others brings them along, or a taken number would look free."""
    around = _configured(project, snapshot)
    if exact := [one for one in around if one.series.options.dir == folder]:
        return exact
    main, *others = sequences.below(project, SeriesConfig(folder), snapshot)
    home = folder_names.home_of(folder)
    if home != folder:
        around += sequences.below(project, SeriesConfig(home), snapshot)
    for outer in around:
        if _is_part_of(main, outer):
            return [outer._replace(series=outer.series._replace(chosen_folder=folder))]
    return [main, *discovery.further(project, folder, others, snapshot)]


def _is_part_of(inner: Sequence, outer: Sequence) -> bool:
    if not outer.entries:
        return False
    if not inner.entries:
        return outer.series.covers(f"{inner.series.folder}/new")
    return inner.series.folder in outer.series.folders and outer.series.admits(inner.entries[0].name)


def _settled(found: list[Sequence], defaults: list[Sequence]) -> Found:
    """Give each series a name of its own, and tell it which others share its folder."""
    every = [one.series for one in found]
    likeliest = [one.series for one in defaults]
    result = Found([], [], [])
    for series, name in zip(every, _distinct_names(every, likeliest), strict=True):
        prefixes = {other.prefix for other in every if other.folder == series.folder}
        settled = series._replace(name=name, siblings=frozenset(prefixes - {series.prefix}))
        (result.dated if series.is_dated else result.series).append(settled)
        if series in likeliest:
            result.defaults.append(settled)
    return result


def _distinct_names(every: list[Series], defaults: list[Series]) -> list[str]:
    """A default keeps its short name when more series turn up. The rest go by their folder, or else their prefix."""
    among_all = Counter(series.name for series in every)
    among_defaults = Counter(series.name for series in defaults)
    found: list[str] = []
    for index, series in enumerate(every):
        rivals = among_defaults if series in defaults else among_all
        if rivals[series.name] == 1:
            found.append(series.name)
        else:
            found.append(_longer_name(series, every[:index], found))
    return found


def _longer_name(series: Series, earlier: list[Series], taken: list[str]) -> str:
    if series.folder and all(other.folder != series.folder for other in earlier):
        return series.folder
    if series.prefix and series.prefix not in taken:
        return series.prefix
    return f"{series.folder}:{series.prefix}"

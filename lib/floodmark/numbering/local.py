"""The sources on this machine's disk. Each is a function from the survey so far to the survey with that source."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

from floodmark.numbering import claims_file
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.former_folders import every_folder
from floodmark.numbering.survey import (
    LOCAL,
    NO_GIT,
    Claimant,
    RemoteOptions,
    Source,
    Survey,
    Tips,
    numbers_of,
    read_tips,
    records_at,
    short_ref,
)
from floodmark.project import Project
from floodmark.records.names import Name, is_within
from floodmark.records.series.definition import Series
from floodmark.records.store import held_in
from floodmark.records.trees import OnDisk
from floodmark.support import git, regex
from floodmark.support.errors import FloodmarkError, UsageError, describe
from floodmark.support.words import some

SHALLOW = "this is a shallow clone, so older history was not surveyed"
UNSHALLOW = ("git", "fetch", "--unshallow", "origin", "+refs/heads/*:refs/remotes/origin/*")
_LOST = (
    "git does not know where this repository's main checkout is; "
    'run this in that checkout: git config core.worktree "$PWD"'
)
# spec-kit may also name a branch by date and time, and people name theirs by date.
_NUMBERED = regex.lazy(r"(?![0-9]{8}-|[0-9]{4}-[0-9]{2}-[0-9]{2})([0-9]{3,9})-.+")


def survey(
    project: Project,
    series: Series,
    tree: Mapping[str, Name] | None = None,
    options: RemoteOptions | None = None,
    tips: Tips | None = None,
) -> Survey:
    """Read every local source. `tree` is the records to take for this checkout's, in place of those on disk.

    `tips` are those that another series' survey has just read.
    """
    found = Survey(project, series, (options or RemoteOptions()).with_config(project.config), tips=tips or Tips())
    readers: dict[str, Callable[[Survey], Survey]] = {
        "tree": partial(_tree, tree),
        "refs": _refs,
        "worktrees": _worktrees,
        "branches": _branches,
        "claims": _claims,
    }
    found = consulted(found, readers)
    return found._replace(sources={name: found.sources[name] for name in LOCAL if name in found.sources})


def consulted(survey: Survey, readers: Mapping[str, Callable[[Survey], Survey]]) -> Survey:
    """The survey with these sources too. If one fails, that is recorded, not raised."""
    for name, read in readers.items():
        try:
            survey = read(survey)
        except (OSError, FloodmarkError) as error:
            reason = survey.project.portable(describe(error))
            survey = survey.with_source(Source(name, reachable=False, reason=reason, failed=True))
    return survey


def _tree(given: Mapping[str, Name] | None, survey: Survey) -> Survey:
    """The records in this checkout, ignored and archived ones too."""
    series = survey.series
    disk = OnDisk(survey.project) if given is None else None
    tree = held_in(series, disk, series.listing(disk)) if disk else given or {}

    def holders(number: int) -> list[Claimant]:
        return [Claimant(name.stem, f"{path} in this tree") for path, name in records_at(number, tree)]

    return survey.with_source(Source("tree", numbers_of(tree.values()), holders), tree=tree)


def _refs(survey: Survey) -> Survey:
    """Every record that was ever committed, on any ref or worktree HEAD, in any folder that the series has had."""
    project, repo = survey.project, survey.project.repo
    if not repo:
        return survey.with_source(Source("refs", reachable=False, reason=NO_GIT))
    for module in git.submodules(repo):
        if is_within(survey.series.key, module):
            way_on = f"check it out with `git submodule update --init`, and run floodmark there: --root {module}"
            raise UsageError(f"{survey.series.place} is in a submodule, whose history this repository lacks; {way_on}")
    tips = survey.tips if survey.tips.head else read_tips(repo, survey.fetched)
    known = {survey.git_path(path): name for path, name in survey.tree.items()} if repo.prefix else survey.tree
    every = every_folder(project, survey.series, tips, known)
    survey = survey._replace(tips=tips, other_folders=list(every)[1:], changes=list(chain(*every.values())))
    added_by: dict[str, tuple[int, str]] = {}
    history: dict[str, Name] = {}
    for home, changes in every.items():
        added = {path: (change.committed, change.commit) for change in changes for path in change.added}
        added_by |= added
        history |= survey.from_root(home.members(added, known))

    def holders(number: int) -> list[Claimant]:
        gone = [(path, name) for path, name in records_at(number, history) if path not in survey.tree]
        return [
            Claimant(name.stem, f"{path} {_origin(repo, added_by[survey.git_path(path)][1])}") for path, name in gone
        ]

    # With no record on disk, as outside a sparse checkout, those of HEAD stand in for the tree.
    in_head = numbers_of(survey.members_at(tips.head).values() if tips.head and not survey.tree else ())
    source = Source("refs", numbers_of(history.values()), holders, in_head.__contains__)
    return survey.with_source(
        source._replace(reason=SHALLOW if tips.shallow else None), history=history, added_by=added_by
    )


def _origin(repo: git.Repo, commit: str) -> str:
    where = some([short_ref(ref) for ref in git.refs_containing(repo, commit)]) or "a detached HEAD"
    return f"in the history of {where} (commit {commit[:10]})"


def _worktrees(survey: Survey) -> Survey:
    """The records in the repository's other checkouts, as they stand on disk."""
    project = survey.project
    if not project.repo or survey.sources["refs"].failed:
        return survey.with_source(survey.sources["refs"]._replace(name="worktrees"))
    checkouts = [checkout.path for checkout in survey.tips.worktrees] or [project.repo.top]
    if project.repo.common_dir in checkouts:
        raise UsageError(_LOST)
    siblings = {top / project.git_prefix: held for top in checkouts if (held := _records_in(survey, top))}

    def holders(number: int) -> list[Claimant]:
        return [
            Claimant(name.stem, f"{path} in the worktree {project.way_to(root)}")
            for root, held in siblings.items()
            for path, name in records_at(number, held)
            if path not in survey.tree
        ]

    numbers = numbers_of(name for held in siblings.values() for name in held.values())
    gone = ", ".join(project.way_to(top) for top in checkouts if not top.is_dir())
    source = Source(
        "worktrees",
        numbers,
        holders,
        reason=f"not on disk, so what is uncommitted there was not seen: {gone}" if gone else None,
    )
    return survey.with_source(source, siblings=siblings)


def _records_in(survey: Survey, top: Path) -> dict[str, Name]:
    """The records in one checkout. For this very one, only those left in the series' former folders."""
    project, series = survey.project, survey.series
    root = top / project.git_prefix
    elsewhere: dict[str, Name] = {}
    for other in survey.other_folders:
        elsewhere |= survey.from_root(other.members_under(top))
    if root / series.folder == project.locate(series.folder):
        return {path: name for path, name in elsewhere.items() if path not in survey.tree}
    return series.members_under(root) | elsewhere


def _branches(survey: Survey) -> Survey:
    """spec-kit names a branch `003-slug`, often before any file exists."""
    if not survey.series.branches_hold_numbers:
        return survey
    held = (
        (one.number, Claimant(one.id, f"the branch {short_ref(ref)}"))
        for ref in survey.tips.refs
        if (one := _claim_of(ref))
    )
    own = own_branch(survey)
    return survey.with_source(
        Source.of("branches", held)._replace(vouches_for=lambda number: own is not None and number == own.number)
    )


def _claim_of(ref: str) -> Claim | None:
    match = ref.startswith(("refs/heads/", "refs/remotes/")) and _NUMBERED.fullmatch(ref.rpartition("/")[2])
    return Claim(int(match[1]), match[0], at="") if match else None


def own_branch(survey: Survey) -> Claim | None:
    """The reservation that the checked-out branch's name makes, in a series where names hold numbers."""
    return _claim_of(survey.tips.current or "") if survey.series.branches_hold_numbers else None


def _claims(survey: Survey) -> Survey:
    """The numbers that this repository has handed out or reserved."""
    keys = list(dict.fromkeys([*(other.key for other in survey.other_folders), *_left_untracked(survey)]))
    survey = survey._replace(other_keys=keys, claims=claims_file.load(survey.project, survey.series, keys))
    source = Source.of(
        "claims", ((one.number, Claimant(one.id, claims_file.describe_claim(one))) for one in survey.claims)
    )
    return survey.with_source(source._replace(vouches_for=partial(_has_something_behind_it, survey)))


def _left_untracked(survey: Survey) -> list[str]:
    """The folders that untracked records were moved from. git cannot tell, but their claims name them."""
    project = survey.project
    untracked = {name.stem for path, name in survey.tree.items() if path not in survey.history}
    if not untracked:
        return []
    own = claims_file.load(project, survey.series)
    found = []
    for key, claims in claims_file.of_other_folders(project, survey.series):
        if not (project.repo.top / key).exists() and _were_made_under(claims, own, untracked):
            found.append(key)
    return found


def _were_made_under(claims: list[Claim], own: list[Claim], ids: set[str]) -> bool:
    """A record that was claimed here at another time only has the same name, as each package's first may."""
    claimed_at = {claim.id: claim.at for claim in own}
    return any(claim.id in ids and claimed_at.get(claim.id, claim.at) == claim.at for claim in claims)


def _has_something_behind_it(survey: Survey, number: int) -> bool:
    """A record on some branch, or a reservation. Otherwise the number may have been mistyped, and undone."""
    if written := records_at(number, survey.history):
        return any(survey.is_on_a_tip(path) for path, _ in written)
    return any(claim.reserved_by for claim in survey.claims if claim.number == number)

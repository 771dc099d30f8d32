"""What a branch held before a rebase or a squash rewrote it. Only the clone in which that was done remembers."""

from collections.abc import Iterable

from floodmark.citations.blame import History
from floodmark.citations.lineage import Lineage, Seen
from floodmark.citations.subject import Cited
from floodmark.support import git
from floodmark.support.encoding import decode

_MOST_ENTRIES = 300
_MOST_VERSIONS = 20


def lines_from_before_the_rival(
    history: History, lineage: Lineage, cited: Iterable[Cited]
) -> set[tuple[str, int]] | None:
    """The keys of the lines that stood in a checkout which had our record alone. None if none is remembered."""
    once_checked_out = git.checked_out_lately(history.repo, _MOST_ENTRIES)
    alone = [commit for commit, seen in lineage.seen_in(once_checked_out).items() if seen is Seen.OURS]
    if not alone:
        return None
    by_file: dict[str, list[Cited]] = {}
    for line in cited:
        by_file.setdefault(line.file.path, []).append(line)
    found = set()
    for path, text in _versions(history, alone[:_MOST_VERSIONS], by_file):
        then, now = text.split("\n"), by_file[path][0].file.document.text.split("\n")
        # If a line has been repeated since, there is no telling which is the old one.
        found |= {line.key for line in by_file[path] if _count(then, line.text) >= _count(now, line.text)}
    return found


def _versions(history: History, commits: list[str], paths: Iterable[str]) -> Iterable[tuple[str, str]]:
    """Each distinct text that these files have in these commits."""
    wanted = [(commit, path) for path in paths if "\n" not in path for commit in commits]
    answers = git.inspect(history.repo, [f"{commit}:{history.git_path(path)}" for commit, path in wanted])
    paths_of: dict[str, set[str]] = {}
    for (_, path), answer in zip(wanted, answers, strict=True):
        if answer:
            paths_of.setdefault(answer[0], set()).add(path)
    for oid, data in git.blobs(history.repo, answers):
        yield from ((path, decode(data).text) for path in paths_of[oid])


def _count(rows: list[str], text: str) -> int:
    bare = text.removesuffix("\r")
    return rows.count(bare) + rows.count(f"{bare}\r")

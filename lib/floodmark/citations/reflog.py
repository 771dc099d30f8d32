"""What a branch held before a rebase or a squash rewrote it. Only the clone in which that was done remembers."""

from collections import Counter
from collections.abc import Iterable

from floodmark.citations.blame import History
from floodmark.citations.lineage import Lineage, Seen
from floodmark.citations.subject import Cited
from floodmark.support import git
from floodmark.support.encoding import plain
from floodmark.support.git import provenance
from floodmark.support.tally import grouped

_MOST_ENTRIES = 300
_MOST_VERSIONS = 20


def lines_from_before_the_rival(
    history: History, lineage: Lineage, cited: Iterable[Cited]
) -> set[tuple[str, int]] | None:
    """The keys of the lines that stood in a checkout which had our record alone. None if none is remembered."""
    once_checked_out = provenance.checked_out_lately(history.repo, _MOST_ENTRIES)
    alone = [commit for commit, seen in lineage.seen_in(once_checked_out).items() if seen is Seen.OURS]
    if not alone:
        return None
    by_file = grouped(cited, lambda line: line.file.path)
    versions = {
        (commit, path): f"{commit}:{history.git_path(path)}" for path in by_file for commit in alone[:_MOST_VERSIONS]
    }
    found = set()
    for path, data in {(path, data) for (_, path), data in git.read(history.repo, versions)}:
        then, now = (Counter(plain(one).split("\n")) for one in (data, by_file[path][0].file.data))
        # If a line has been repeated since, there is no telling which is the old one.
        for line in by_file[path]:
            text = line.text.removesuffix("\r")
            if then[text] >= now[text]:
                found.add(line.key)
    return found

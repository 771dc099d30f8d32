"""Every source of claims, nearest first. A new one is a module with a function that reads it, and a row here."""

from floodmark.numbering.sources import board, branch_names, claims, history, remote, tree, worktrees
from floodmark.numbering.sources.source import ClaimSource, OnFailure

SOURCES = (
    ClaimSource("tree", tree.read, OnFailure.REFUSE),
    ClaimSource("worktrees", worktrees.read, OnFailure.REFUSE),
    ClaimSource("refs", history.read, OnFailure.REFUSE),
    ClaimSource("branches", branch_names.read, OnFailure.REFUSE),
    ClaimSource("claims", claims.read, OnFailure.REFUSE),
    ClaimSource(
        "remote", remote.read_shared, OnFailure.REFUSE, is_local=False, refusal=remote.REFUSAL, way_out=remote.WAY_OUT
    ),
    ClaimSource("fetched remotes", remote.read_fetched, OnFailure.REFUSE, is_local=False, way_out=remote.WAY_OUT),
    ClaimSource("board", board.read, OnFailure.WARN, is_local=False),
)
BY_NAME = {source.name: source for source in SOURCES}

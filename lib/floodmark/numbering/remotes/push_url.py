"""A claim excludes others only if it is pushed to the place that everyone reads."""

import os
import re

from floodmark.errors import UsageError
from floodmark.support import git, regex

_URL = regex.lazy(r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>[^/]*?)(?::[0-9]*)?(?P<path>/.*)", re.IGNORECASE)
_SCP_LIKE = regex.lazy(r"(?:[^/]*@)?(?P<host>[^/:]{2,}):(?P<path>.*)")


def target(repo: git.Repo, remote: str) -> str:
    """What to push claims to: the remote, or if it has several push URLs, the one that it is also read from."""
    urls = git.remotes(repo)[remote]
    same = [url for url in urls.push if place_of(repo, url) == place_of(repo, urls.fetch)]
    if not same:
        read, written = (":".join(filter(None, place_of(repo, url))) for url in (urls.fetch, urls.push[0]))
        raise UsageError(
            f"{remote} is read from {read} but pushed to {written}, where other clones would not see the claim",
            "claim through a remote that has one URL: git remote add claims URL, then --remote claims. "
            f"Or, in a fork, only read this one: --fetch {remote}",
        )
    return remote if len(urls.push) == 1 else same[0]


def place_of(repo: git.Repo, url: str) -> tuple[str, str]:
    """A host and a path, which stay the same whether it is reached by https or by ssh, and by whom."""
    match = _URL.fullmatch(url) or _SCP_LIKE.fullmatch(url)
    if match and match["host"]:
        return match["host"].lower(), match["path"].strip("/").removesuffix(".git").lower()
    path = os.path.realpath(repo.top / (match["path"] if match else url))
    return "", path.removesuffix(".git").rstrip("/\\")

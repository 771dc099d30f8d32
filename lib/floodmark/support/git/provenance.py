"""Where a file, and each of its lines, came from."""

from floodmark.support.git.runner import LOG, Repo, call, failure, literal, run, split_fields


def former_paths(repo: Repo, revision: str, path: str) -> set[str]:
    """Every path that git's rename detection gives this file in the history of `revision`."""
    options = ("--follow", "-M", "--name-status", "--diff-filter=RC", "-z", "--format=")
    fields = split_fields(run(repo, *LOG, *options, revision, "--", literal(path)))
    found = set()
    for kind, before in zip(fields[::3], fields[1::3], strict=True):
        if not kind.strip().startswith("R"):  # a copy's source is another record
            break
        found.add(before)
    return found


def blame(repo: Repo, path: str) -> list[str | None] | None:
    """The commit that wrote each line of the file on disk (None: uncommitted). None if git has no such file."""
    result = call(repo, "blame", "--incremental", "-w", "--root", "--no-textconv", "--ignore-revs-file=", "--", path)
    if result.returncode:
        if b"no such path" in result.stderr or b"no such ref" in result.stderr:
            return None
        raise failure(result)
    authors: dict[int, str | None] = {}
    for line in result.stdout.split(b"\n"):
        commit, *numbers = line.split(b" ")
        if len(commit) >= 40 and len(numbers) == 3:
            first, count = int(numbers[1]), int(numbers[2])
            authors.update(dict.fromkeys(range(first, first + count), commit.decode() if commit.strip(b"0") else None))
    return [authors[number] for number in sorted(authors)]

"""Many short ids, and many legacy names: `nox -s bench -- migrate`."""

from functools import partial

import rig
from rig import FLOODMARK, Row, medians, once


def with_a_short_id(number):
    path, text = rig.record(number)
    return path, text.replace(f"-topic-{number}-101010", "", 1)


def with_a_legacy_name(number):
    path, text = rig.record(number)
    for named in (number, number - 1):
        path, text = (part.replace(f"-topic-{named}-101010", "") for part in (path, text))
    return path, text


def migration(folder, record, size, *words):
    """What times one run, each on the files as they were committed."""
    files = dict(map(record, range(1, size + 1)))
    repo = rig.build(folder / f"{record.__name__}-{size}", [("refs/heads/main", None, files)])

    def run(command=FLOODMARK):
        rig.git(repo, "reset", "-q", "--hard")
        return once([*command, "migrate", *words], repo)

    return run


def rows(folder, options):
    work = {size: migration(folder, with_a_short_id, size) for size in (500, 5000)}
    if options.against:
        work["theirs"] = partial(work[5000], options.against)
    timed = medians(work, options.runs)
    yield Row("migrate, 5,000 short ids", timed[5000], "500", timed[500])
    if options.against:
        yield Row("migrate, 5,000 short ids", timed[5000], "the other floodmark", timed["theirs"])
    work = {size: migration(folder, with_a_legacy_name, size, "--rename") for size in (100, 1000)}
    timed = medians(work, options.runs)
    yield Row("migrate --rename, 1,000 legacy names", timed[1000], "100", timed[100])


def measure(folder, options):
    rig.show_ratios(rows(folder, options))


if __name__ == "__main__":
    rig.main(__doc__, measure)

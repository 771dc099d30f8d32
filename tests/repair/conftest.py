import pytest


@pytest.fixture
def later(monkeypatch):
    """Let an hour pass on git's clock, which otherwise stands still."""
    now = [1_700_000_000]

    def tick():
        now[0] += 3600
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_DATE", f"{now[0]} +0000")

    tick()
    return tick


@pytest.fixture
def rebased(later, adrs):
    """The branch adds 0003-kiln and cites it, and is then rebased onto main's 0003-glaze. No reflog tells of it."""
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit({"early.txt": "To come: ADR-0003\n"})
    adrs.commit(adrs.adr(3, "kiln") | {"first.txt": "ADR-0003\n"})
    adrs.commit({"second.txt": "ADR 3\n"})
    later()
    adrs.git("checkout", "-q", "main")
    adrs.commit(adrs.adr(3, "glaze") | {"theirs.txt": "Stir well before each use, per ADR-0003\n"})
    later()
    adrs.git("rebase", "-q", "main", "feature")
    adrs.git("reflog", "expire", "--expire=all", "--all")
    later()
    return adrs

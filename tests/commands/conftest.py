import json

import pytest

from helpers import Repo, proposal

STEM = "PROP-019-cache-101010"
BODY = "## Problem\nIt is slow.\n\n## Proposed Solution\n1. Add a cache.\n\n## Operator Decision\n<!-- later -->\n\n## Notes\n"


class Desk(Repo):
    """Where commands run, with the proposal and the state that they act on."""

    stem = STEM

    def __init__(self, path, record, state, hermit):
        super().__init__(path)
        self.record, self.state, self.hermit = record, state, hermit

    def file(self, body=BODY, **fields):
        self.record.parent.mkdir(exist_ok=True)
        self.record.write_bytes(proposal(STEM, body, **fields).encode())

    @property
    def text(self):
        return self.record.read_bytes().decode()

    @property
    def fields(self):
        """As hermit reads them: line by line."""
        return dict(line.split(": ", 1) for line in self.text.split("\n---\n")[0].split("\n")[1:])

    def rows(self, kind):
        ledger = self.state / "proposal-metrics.jsonl"
        rows = map(json.loads, ledger.read_text(encoding="utf-8").splitlines()) if ledger.exists() else ()
        return [row for row in rows if row["type"] == kind]


@pytest.fixture(params=["hermit", "worktree", "plain"])
def desk(request, repo, at):
    at("2026-03-04T05:06:07Z")
    if request.param == "plain":
        repo.write({"floodmark.toml": 'timezone = "Asia/Kolkata"\n'})
        made = Desk(repo.path, repo.path / f"proposals/{STEM}.md", repo.path / ".git/floodmark", None)
    else:
        home = request.getfixturevalue("hermit").path / ".hermit"
        here = repo.worktree("other") if request.param == "worktree" else repo
        made = Desk(here.path, home / f"proposals/{STEM}.md", home / "state", home)
    made.file()
    yield made
    assert request.param != "worktree" or not (made.path / ".hermit").exists()

"""Each `console` block is run, in the project that its page supposes, and must print what the page shows.

`...` stands for any text, and nox's own lines are left out.
"""

import contextlib
import doctest
import io
import itertools
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from floodmark import cli
from helpers import Repo, posix_only, proposal
from hooks.search_paths import path_with_floodmark
from manual import pages

RETRY = Repo.adr(3, "retry") | {"src/client.py": "# Three tries, per ADR-0003\n"}
REDIRECTION = re.compile(r"[<>|&]")
REFUSAL = re.compile(r'(?m)^error |^floodmark blocked|"ok": false')


class Project(Repo):
    """Each git command is an hour after the last, since who moves and what follows depend on the order of commits."""

    hours = itertools.count(480_000)

    def tick(self):
        os.environ["GIT_AUTHOR_DATE"] = os.environ["GIT_COMMITTER_DATE"] = f"{next(self.hours) * 3600} +0000"

    def try_git(self, *args):
        self.tick()
        return super().try_git(*args)

    def publish(self):
        origin = Repo.init(self.path.with_name("origin.git"), "--bare")
        self.git("remote", "add", "origin", origin.path.as_uri())
        self.git("push", "-q", "origin", "--all")
        return origin

    def type(self, command):
        """The exit code, and both streams as a terminal shows them."""
        self.tick()
        program, *words = shlex.split(command, comments=True)
        if program == "floodmark" and not REDIRECTION.search(command):  # many times quicker in this process
            screen = io.StringIO()
            with contextlib.chdir(self.path), contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
                return cli.main(words), screen.getvalue()
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, shell=True, cwd=self.path, encoding="utf-8", **streams)
        return done.returncode, re.sub(r"(?m)^nox > .*\n", "", done.stdout)


def two_adrs(project):
    project.commit(project.adr(1, "use-git") | project.adr(2, "use-mysql"))


def no_records(project):
    project.commit({"README.md": "A project.\n"})


def merged_with_a_rival(project):
    two_adrs(project)
    project.branch("retry", RETRY)
    project.commit(project.adr(3, "cache"))
    project.publish()
    project.git("checkout", "-q", "retry")
    project.git("merge", "-q", "--no-edit", "main")
    project.ok("init")


def an_old_duplicate(project):
    two_adrs(project)
    project.commit(project.adr(2, "logging"))
    project.publish()


def a_rival_that_is_not_fetched(project):
    two_adrs(project)
    project.branch("retry", RETRY | {"README.md": "We [retry](docs/adr/0003-retry.md).\n"})
    colleague = Project(project.publish().clone(project.path.with_name("colleague")).path)
    project.git("checkout", "-q", "retry")
    colleague.commit(project.adr(3, "cache") | {"src/store.py": "# See ADR-0003\n"})
    colleague.git("push", "-q")


def a_successor_that_is_proposed(project):
    record = "# {}\n\n## Status\n\n{}\n\n## Context\n"
    project.commit(
        {
            "docs/adr/0007-use-mysql.md": record.format("7. Use MySQL", "Accepted"),
            "docs/adr/0012-use-postgres.md": record.format("12. Use Postgres", "Proposed")
            + "\n## Context\n\nWe need JSON.\n",
            "src/db.py": "# Per ADR-0007\n",
        }
    )


def a_stale_index(project):
    rows = ["| ADR | Status | Owner |", "|---|---|---|", "| [0001](0001-use-git.md) | Proposed | ops |"]
    rows.append("| [0002](0002-cache.md) | Accepted | web |")
    project.write(project.adr(1, "use-git") | project.adr(3, "cache") | project.adr(4, "queue"))
    project.commit({"docs/adr/README.md": "\n".join(rows) + "\n"})


def a_short_id(project):
    stem = "PROP-001-token-report-093000"
    project.commit({f"proposals/{stem}.md": proposal(stem, id="PROP-001")})


def a_noxfile(project):
    two_adrs(project)
    project.ok("init")


def the_examples(project):
    examples = (pages.CHECKOUT / "examples/proposals").iterdir()
    project.commit({f"proposals/{path.name}": path.read_bytes() for path in examples})


SETTINGS = {
    "README.md": merged_with_a_rival,
    "docs/guides/adopting.md": an_old_duplicate,
    "docs/guides/agents.md": two_adrs,
    "docs/guides/ci.md": a_rival_that_is_not_fetched,
    "docs/guides/collision.md": a_rival_that_is_not_fetched,
    "docs/decisions.md": a_successor_that_is_proposed,
    "docs/hooks.md": two_adrs,
    "docs/indexes.md": a_stale_index,
    "docs/nox.md": a_noxfile,
    "docs/numbering.md": two_adrs,
    "docs/repairs.md": a_short_id,
    "docs/reports.md": two_adrs,
    "docs/extras/proposals.md": no_records,
    "docs/extras/triage.md": the_examples,
}


@pytest.fixture
def project(tmp_path, monkeypatch, at):
    at("2026-01-31T09:30:00+00:00")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{path_with_floodmark(tmp_path)}")
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "")  # so that they are put back
    for name in ("GITHUB_ACTIONS", "GITLAB_CI"):
        monkeypatch.delenv(name, raising=False)
    return Project.init(tmp_path / "project")


def test_every_page_that_shows_commands_has_a_setting():
    assert {page for page in pages.NAMES if pages.transcript(page)} == set(SETTINGS)


@posix_only
@pytest.mark.parametrize("page", SETTINGS)
def test_the_commands_print_what_the_page_shows(project, page):
    SETTINGS[page](project)
    for command, shown in pages.transcript(page):
        code, printed = project.type(command)
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), f"$ {command}\n{printed}"
        is_refused = REFUSAL.search(printed) and " init " not in command  # old faults do not fail init
        assert bool(code) == bool(is_refused), f"$ {command}\nexited {code}"

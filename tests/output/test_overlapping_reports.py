"""Runs that examine at the same time, with a git that can be made to wait."""

import os
import shutil
import time

from helpers import finish, posix_only, proposal

STEM = "PROP-001-a-101010"


def stalled_report(repo, folder, *options):
    """A report that has read the records, and waits until `folder` has a file named go."""
    folder.mkdir()
    wait = f"touch {folder}/waiting; until [ -e {folder}/go ]; do sleep 0.02; done"
    (folder / "git").write_text(f'#!/bin/sh\ncase "$*" in *--others*) {wait};; esac\nexec {shutil.which("git")} "$@"\n')
    (folder / "git").chmod(0o755)
    process = repo.start("report", *options, env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"})
    while not (folder / "waiting").exists():
        assert process.poll() is None, finish(process)
        time.sleep(0.02)
    return process


@posix_only
def test_a_slow_report_holds_up_no_change_and_the_newest_answer_stays(repo, tmp_path):
    repo.commit({f"proposals/{STEM}.md": proposal(STEM, title="Older")})
    repo.ok("report")
    slow = stalled_report(repo, tmp_path / "bin", "--base", "main")
    try:
        patch = repo.start("patch", "1", "--set", "title=Newer")
        while "Newer" not in repo.read(f"proposals/{STEM}.md"):
            assert patch.poll() is None, finish(patch)
            time.sleep(0.02)
    finally:
        (tmp_path / "bin/go").touch()
    assert (finish(slow).code, finish(patch).code) == (0, 0)
    assert "Newer" in repo.read("reports/dashboard.md")
    assert '{"base": "main"}' in repo.read("reports/dashboard.md")

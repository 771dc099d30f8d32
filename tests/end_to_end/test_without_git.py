"""What can go wrong on Windows in particular. None of it needs git, so that it also runs under Wine."""

import subprocess
import sys
import threading
import time

import pytest

from helpers import Repo, finish, proposal

STEM = "PROP-001-a-101010"
PATH = f"proposals/{STEM}.md"


@pytest.fixture
def folder(tmp_path):
    made = Repo(tmp_path)
    made.write({"floodmark.toml": "", PATH: proposal(STEM, id="PROP-001"), "notes.md": f"See {STEM}.\n"})
    return made


def test_the_main_verbs_work(folder):
    assert folder.findings() == [("id-mismatch", 1)]
    folder.ok("migrate")
    assert folder.ok("renumber", "1") == "PROP-002-a-101010"
    assert folder.read("notes.md") == "See PROP-002-a-101010.\n"
    folder.ok("report")
    assert folder.findings() == []


def test_processes_at_once_get_a_number_each(folder):
    results = [finish(process) for process in [folder.start("allocate", "x") for _ in range(4)]]
    assert sorted(result.out[:8] for result in results) == ["PROP-002", "PROP-003", "PROP-004", "PROP-005"]


def test_a_write_waits_for_another_program_to_close_the_file(folder):
    with open(folder.path / PATH, "rb") as held:
        closing = threading.Timer(0.8, held.close)
        closing.start()
        folder.ok("migrate")
        closing.cancel()
    assert folder.read(PATH) == proposal(STEM)


def test_a_time_out_ends_the_whole_process_tree(folder):
    beating = "import time\nwhile True:\n    open('beats', 'a').write('.')\n    time.sleep(0.05)\n"
    judge = "import subprocess, sys\nsubprocess.run([sys.executable, 'beating.py'])\n"
    folder.write({"beating.py": beating, "judge.py": judge})
    command = subprocess.list2cmdline([sys.executable, "judge.py"])
    done = folder.run("triage", "--judge", command, "--judge-timeout", "3", stdin="Title: New\nEvidence: Often.\n")
    assert "timed out" in done.err
    time.sleep(0.2)
    beats = folder.read("beats")
    time.sleep(0.3)
    assert folder.read("beats") == beats

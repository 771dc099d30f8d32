import sys
import time
from pathlib import Path

import floodmark
from floodmark.support import cache, git
from helpers import COMMAND

# Prints each record that is opened, and each git command that is run.
WATCHED = """
import sys
from floodmark.cli import main

def watch(event, args):
    if event == "open" and "docs/adr/0" in str(args[0]):
        print("opened", args[0], file=sys.stderr)
    if event == "subprocess.Popen":
        print("ran", *args[1], file=sys.stderr)

sys.addaudithook(watch)
sys.exit(main(sys.argv[1:]))
"""


def test_a_second_doctor_reads_neither_the_records_nor_the_history_again(adrs):
    time.sleep(2.1)  # fresher files are never cached
    first, second = (adrs.spawn("doctor", command=[sys.executable, "-c", WATCHED]) for _ in range(2))
    assert "opened" in first.err
    assert "--diff-filter=A" in first.err
    assert "opened" not in second.err
    assert "--diff-filter=A" not in second.err
    assert second.out == first.out == adrs.spawn("doctor", command=COMMAND).out


def test_a_project_that_is_used_again_warns_again(adrs):
    adrs.write({"floodmark.toml": 'timezone = "Mars/Base"\n'})
    said = []
    project = floodmark.open_project(adrs.path, notify=said.append)
    floodmark.allocate(project, "one")
    floodmark.allocate(project, "two")
    assert said == ["unknown timezone 'Mars/Base' in the config; using UTC"] * 2
    assert project.notes == said


def test_a_large_repository_lists_its_documents_again_only_when_the_index_changes(adrs, monkeypatch, tmp_path):
    monkeypatch.setattr(git.index, "_SMALL_INDEX", 0)
    monkeypatch.setattr(cache, "SETTLED_NS", 0)
    trace = tmp_path / "trace"
    before = floodmark.doctor(floodmark.open_project(adrs.path)).records
    monkeypatch.setenv("GIT_TRACE", str(trace))
    assert floodmark.doctor(floodmark.open_project(adrs.path)).records == before
    assert "for-each-ref" in trace.read_text()
    assert "ls-files" not in trace.read_text()

    adrs.write({"api/decisions/0001-rest.md": "# 1. REST\n", "api/decisions/0002-paging.md": "# 2. Paging\n"})
    adrs.git("add", "api")
    assert floodmark.doctor(floodmark.open_project(adrs.path)).records == before + 2


def test_an_answer_is_worked_out_again_only_when_its_stamp_changes(tmp_path):
    answers = [cache.remembered(tmp_path / "store", [stamp], lambda at=at: [at]) for at, stamp in enumerate("aab")]
    assert answers == [[0], [0], [2]]


def test_the_seal_covers_every_package_within_those_that_fill_the_caches():
    home = Path(floodmark.__file__).parent
    modules = (module for package in cache._PRODUCERS for module in (home / package).rglob("*.py"))
    assert {module.parent.relative_to(home).as_posix() for module in modules} == set(cache._PRODUCERS)

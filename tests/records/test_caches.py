import sys
import time

import floodmark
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

"""Two collisions, replayed in a scratch repository: caught, refused and repaired. Run it with `nox -s demo`."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

FIRST, SECOND = "PROP-022-retry-budget-101500", "PROP-022-token-report-235748"


def say(text: str) -> None:
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


def run(*words: str, expect: int = 0, shown: bool = True) -> None:
    command = [sys.executable, "-m", *words] if words[0] == "floodmark" else words
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False)
    if shown or done.returncode != expect:
        say(f"\n$ {shlex.join(words)}\n{done.stdout}".rstrip())
    if done.returncode != expect:
        raise SystemExit(f"that exited {done.returncode}, and the demo expected {expect}")


def by_hand(stem: str, written_id: str | None = None) -> str:
    path = f"proposals/{stem}.md"
    title = stem[9:-7].replace("-", " ").capitalize()
    fields = f"id: {written_id or stem}\ntitle: {title}\nstatus: proposed"
    Path(path).write_text(f"---\n{fields}\n---\n# Proposal: {stem[:8]} — {title}\n", encoding="utf-8")
    return path


def commit(message: str, *options: str, expect: int = 0, shown: bool = False) -> None:
    run("git", "add", "-A", shown=False)
    run("git", "commit", "-qm", message, *options, expect=expect, shown=shown)


def in_one_tree() -> None:
    say('1. Two writers each took "the next number", and one of them wrote a short id.')
    by_hand(FIRST)
    commit("Propose a retry budget")
    later = by_hand(SECOND, "PROP-022")
    run("floodmark", "doctor", expect=1)
    run("floodmark", "migrate")
    run("floodmark", "renumber", later)
    run("floodmark", "doctor")
    commit("Propose a token report")


def across_branches() -> None:
    say("\n2. Two branches each add PROP-024. git would merge them cleanly; the hook refuses the second.")
    run("floodmark", "init", "--git-hook")
    run("git", "checkout", "-qb", "alerts", shown=False)
    run("floodmark", "allocate", "quiet-alerts")
    commit("Propose quiet alerts")
    run("git", "checkout", "-qb", "backups", "main")
    later = by_hand("PROP-024-nightly-backups-090000")
    Path("NOTES.md").write_text(f"PROP-024 covers backups: see [the proposal]({later}).\n", encoding="utf-8")
    commit("Propose nightly backups", expect=1, shown=True)
    say("\n3. One command moves the record, with the citations that mean it.")
    run("floodmark", "renumber", later)
    say(f"\nNOTES.md now says: {Path('NOTES.md').read_text(encoding='utf-8').strip()}")
    commit("Propose nightly backups", shown=True)
    run("git", "merge", "-q", "alerts", "-m", "Merge alerts")
    run("floodmark", "doctor", "--all-refs")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Keep the user's own git config and project list out of it.
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            del os.environ[name]
        os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", FLOODMARK_DATA_DIR=f"{scratch}/data")
        Path(scratch, "project", "proposals").mkdir(parents=True)
        os.chdir(Path(scratch, "project"))
        for words in (
            ["init", "-qb", "main"],
            ["config", "user.name", "demo"],
            ["config", "user.email", "demo@invalid"],
        ):
            run("git", *words, shown=False)
        in_one_tree()
        across_branches()
        os.chdir(Path(scratch).parent)


if __name__ == "__main__":
    main()

"""examples:
  floodmark migrate --dry-run
  floodmark migrate

exit codes: 0 done, 1 a file was left as it was (or, with --check, there is work)
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.render import diff
from floodmark.render.tables import counted
from floodmark.repair.migration import migrate


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and write nothing")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if there is work")


def run(args: Namespace) -> int:
    preview = args.dry_run or args.check
    done = migrate(console.project(args), dry_run=preview)
    paths = [edit.path for edit in done.edits]
    for skipped in done.skipped:
        console.error(f"left {skipped.path} as it is: {skipped.reason}", "mend it by hand, then run this again")
    console.result(
        args,
        diff.of(done.edits) if args.dry_run else "\n".join(paths),
        {"dry_run": preview, "changed": paths, "skipped": [skipped._asdict() for skipped in done.skipped]},
    )
    console.say(f"{counted(len(paths), 'id')} {'to rewrite' if preview else 'rewritten'}")
    return 1 if done.skipped or (args.check and paths) else 0

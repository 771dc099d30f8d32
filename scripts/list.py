"""examples:
  floodmark list
  floodmark list --status accepted --tag cost
  floodmark list --for src/db.py        the records that bear on a file or a folder
  floodmark list connection pool        search titles and text
  floodmark list --format mermaid       what supersedes what

A ! marks a duplicate or unreadable record; those are never hidden.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.commands.list_records import list_records
from floodmark.output import Reply
from floodmark.output.records import as_graph, listed

FORMATS = ("text", "json", "mermaid")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", help="search titles and text for these, the best first")
    parser.add_argument(
        "--for", action="append", default=[], metavar="PATH", help="the records that bear on this file or folder"
    )
    parser.add_argument("--all", action="store_true", help="show dismissed and resolved records too")
    parser.add_argument("--status", action="append", default=[], help="only this status; may be repeated")
    parser.add_argument("--tag", action="append", default=[], help="only records with this tag; may be repeated")


def run(args: Namespace, context: Context) -> Reply:
    project = context.project
    paths = [project.path_of(typed) for typed in getattr(args, "for")]
    found = list_records(
        project, everything=args.all, statuses=args.status, tags=args.tag, words=" ".join(args.words), paths=paths
    )
    return as_graph(found) if args.format == "mermaid" else listed(found)

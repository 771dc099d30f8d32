"""examples:
  floodmark act accept PROP-19 --how queue
  floodmark act defer PROP-20 --until 7d --note "After the release."
  floodmark act dismiss PROP-21 --note "We don't want more dashboards." --remember

It prints OK|<id>, and then whatever the caller has to know.
"""

from argparse import ArgumentParser, Namespace

from floodmark import reporting
from floodmark.cli import console, options
from floodmark.hermit.handoff import ANSWERS, WAYS
from floodmark.lifecycle.decisions import act
from floodmark.lifecycle.transitions import TRANSITIONS
from floodmark.render import diff


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=TRANSITIONS)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--note", default="", metavar="TEXT", help="the reason, kept in ## Operator Decision")
    parser.add_argument("--force", action="store_true", help="reopen a dismissed or resolved proposal")
    parser.add_argument("--task", default="", help="accept: the session or task in which it was accepted")
    parser.add_argument("--how", choices=WAYS, default="", help="accept: what happens next (default: manual)")
    parser.add_argument("--answer", default="", help=f"accept: resume after --how ask ({' | '.join(ANSWERS)})")
    parser.add_argument(
        "--draft-installed", action="store_true", help="accept: a routine's skill or agent is installed"
    )
    parser.add_argument("--until", default="", metavar="DATE|7d", help="defer: wake up by itself on that day")
    parser.add_argument("--remember", action="store_true", help="dismiss: keep the reason in operator memory")
    options.deciding(parser)


def run(args: Namespace) -> int:
    project = console.project(args)
    chosen = ("note", "force", "task", "how", "answer", "draft_installed", "until", "remember", "dry_run")
    decision = act(project, args.action, args.id, **{name: getattr(args, name) for name in chosen})
    text = diff.of(decision.edits) if args.dry_run else f"OK|{decision.id}\n{decision.said}".rstrip()
    data = {"id": decision.id, "status": decision.status, "changed": [edit.path for edit in decision.edits]}
    console.result(args, text, {**data, "message": decision.said, "obstacle": decision.obstacle or None})
    if args.artifacts and not args.dry_run:
        reporting.refresh(project)
    if decision.obstacle:
        console.error(f"{decision.id} is accepted, but {decision.obstacle}", "run this again once that task is taken")
    return 1 if decision.obstacle else 0

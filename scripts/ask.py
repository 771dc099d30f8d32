"""examples:
  floodmark ask add "Rotate the deploy key?" --option "this week" --option later
  floodmark ask list
  floodmark ask answer MP-20260131-0 "this week"

An ask's on_resolve is shown with the answer, and never executed.
"""

from argparse import ArgumentParser, Namespace

from floodmark import reporting
from floodmark.cli import console
from floodmark.hermit import asks
from floodmark.render import tables


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "answer"))
    parser.add_argument("words", nargs="*", metavar="TEXT", help="add: the question; answer: the id, then the answer")
    parser.add_argument("--tier", type=int, choices=(1, 2, 3), default=1, help="add: how much is at stake")
    parser.add_argument("--option", action="append", default=[], help="add: a possible answer; may be repeated")
    parser.add_argument(
        "--on-resolve", default="", metavar="TEXT", help="add: what to do next; {answer} is filled in, shell-quoted"
    )
    parser.add_argument("--proposal", default="", metavar="ID", help="add: the proposal that it is about")
    parser.add_argument("--outcome", choices=asks.OUTCOMES, default="", help="answer: log this, whatever the words say")


def run(args: Namespace) -> int:
    project = console.project(args)
    if args.action == "add":
        about = {"tier": args.tier, "options": args.option, "on_resolve": args.on_resolve, "proposal": args.proposal}
        ask = asks.add(project, " ".join(args.words), **about)
        console.result(args, str(ask.get("id")), {"id": ask.get("id"), "ask": ask})
    elif args.action == "answer":
        done = asks.answer(project, "".join(args.words[:1]), " ".join(args.words[1:]), action=args.outcome)
        follow_up = f"\non_resolve: {done.on_resolve}" if done.on_resolve else ""
        console.result(args, f"OK|{done.id}|{done.action}{follow_up}", done._asdict())
    else:
        waiting = asks.pending(project)
        keys = ("id", "tier", "question", "options", "on_resolve")
        rows = [
            [" | ".join(asks.options_of(ask)) if key == "options" else ask.get(key) for key in keys] for ask in waiting
        ]
        console.result(args, tables.terminal(keys, rows), {"pending": waiting})
    if args.action != "list":
        reporting.refresh(project)
    return 0

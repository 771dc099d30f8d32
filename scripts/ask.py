"""examples:
  floodmark ask add "Rotate the deploy key?" --option "this week" --option later
  floodmark ask list
  floodmark ask answer MP-20260131-0 "this week"

An ask's on_resolve is shown with the answer, and never executed.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.decisions import ask_added, ask_answered, asks_listed
from floodmark.proposals import asks


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "answer"))
    parser.add_argument("words", nargs="*", metavar="TEXT", help="add: the question; answer: the id, then the answer")
    parser.add_argument("--tier", type=int, choices=(1, 2, 3), default=1, help="add: how much is at stake")
    parser.add_argument(
        "--option",
        dest="options",
        metavar="OPTION",
        action="append",
        default=[],
        help="add: a possible answer; may be repeated",
    )
    parser.add_argument(
        "--on-resolve", default="", metavar="TEXT", help="add: what to do next; {answer} is filled in, shell-quoted"
    )
    parser.add_argument("--proposal", default="", metavar="ID", help="add: the proposal that it is about")
    parser.add_argument("--outcome", choices=asks.OUTCOMES, default="", help="answer: log this, whatever the words say")


def run(args: Namespace, context: Context) -> Reply:
    if args.action == "add":
        context.takes_only("add", "action", "words", "tier", "options", "on_resolve", "proposal")
        return ask_added(context.call(asks.add, " ".join(args.words)))
    if args.action == "answer":
        context.takes_only("answer", "action", "words", "outcome")
        ask_id, *words = args.words or [""]
        return ask_answered(asks.answer(context.project, ask_id, " ".join(words), action=args.outcome))
    context.takes_only("list", "action")
    return asks_listed(asks.pending(context.project))

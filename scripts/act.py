"""examples:
  floodmark act accept PROP-19 --how queue
  floodmark act defer PROP-20 --until 7d --note "After the release."
  floodmark act dismiss PROP-21 --note "We don't want more dashboards." --remember
  floodmark act accept ADR-12
  floodmark act supersede ADR-7 --by ADR-12

A proposal takes propose, accept, defer, dismiss and resolve.
Any other record takes propose, accept, reject, deprecate and supersede.
In a pipe it prints OK|<id>, and then whatever the caller has to know.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import dry_run_option
from floodmark.cli.dispatch import Context
from floodmark.commands.act import act
from floodmark.output import Reply
from floodmark.output.decisions import acted
from floodmark.proposals.decide import ACTIONS
from floodmark.proposals.handoff import ANSWERS, WAYS


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=ACTIONS)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--note", default="", metavar="TEXT", help="the reason, which is kept in the record")
    parser.add_argument("--force", action="store_true", help="reopen a closed record, or overrule its status")
    parser.add_argument("--by", default="", metavar="ID", help="supersede: the record that takes its place")
    parser.add_argument("--task", default="", help="accept: the session or task in which it was accepted")
    parser.add_argument("--how", choices=WAYS, default="", help="accept: what happens next (default: manual)")
    parser.add_argument("--answer", default="", help=f"accept: resume after --how ask ({' | '.join(ANSWERS)})")
    parser.add_argument(
        "--draft-installed", action="store_true", help="accept: a routine's skill or agent is installed"
    )
    parser.add_argument("--until", default="", metavar="DATE|7d", help="defer: wake up by itself on that day")
    parser.add_argument("--remember", action="store_true", help="dismiss: keep the reason in operator memory")
    dry_run_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    return acted(context.call(act, args.action, args.id), dry_run=args.dry_run)

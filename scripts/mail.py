"""examples:
  floodmark mail send --to billing "PROP-022 is now PROP-023; rebase"
  floodmark mail read
  floodmark mail done 20260131-0a1b2c3d

A direct message stays pending until it is done. A broadcast is shown once to each other repository.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.errors import UsageError
from floodmark.render import status as view
from floodmark.status import mail


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("send", "read", "done", "retract"))
    parser.add_argument("words", nargs="*", metavar="TEXT|ID")
    parser.add_argument("--to", metavar="REPO", help="send: the folder name of the receiving repository")
    parser.add_argument("--all", action="store_true", help="send: broadcast to every other repository")
    parser.add_argument("--from", "--repo", dest="name", metavar="NAME", help="this repository's name")


def run(args: Namespace) -> int:
    me, text = mail.identify(args.root, args.name), " ".join(args.words)
    if args.action == "read":
        delivery = mail.read(me) if me else mail.Delivery([], [])
        data = {"messages": [view.message_json(one) for one in delivery.messages], "warnings": delivery.warnings}
        console.result(args, view.mail_text(delivery), data)  # this flushes, or raises
        if me:
            mail.delivered(me, delivery.messages)
    elif args.action == "send":
        if args.all == (args.to is not None):
            raise UsageError("give either --to REPO or --all")
        message = mail.send(mail.required(me), args.to, text)
        console.result(args, message.id, view.message_json(message))
        if args.to and not mail.is_known(args.to):
            console.note(f"no repository named '{args.to}' has read its mail yet; the message waits for one")
    else:
        (mail.done if args.action == "done" else mail.retract)(mail.required(me), text)
        console.result(args, f"OK|{text}", {"id": text})
    return 0

"""examples:
  floodmark mail send --to billing "PROP-022 is now PROP-023; rebase"
  floodmark mail read
  floodmark mail done 20260131-0a1b2c3d

A direct message stays pending until it is done. A broadcast is shown once to each other repository.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.decisions import mail_delivered, mail_sent, mail_settled
from floodmark.proposals import mail
from floodmark.support.errors import UsageError


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("send", "read", "done", "retract"))
    parser.add_argument("words", nargs="*", metavar="TEXT|ID")
    parser.add_argument("--to", metavar="REPO", help="send: the folder name of the receiving repository")
    parser.add_argument("--all", action="store_true", help="send: broadcast to every other repository")
    parser.add_argument("--from", "--repo", dest="name", metavar="NAME", help="this repository's name")


def run(args: Namespace, context: Context) -> Reply:
    me = mail.identify(args.root, args.name)
    text = " ".join(args.words)
    if args.action == "read":
        context.takes_only("read", "action", "name")
        delivery = mail.read(me)
        return mail_delivered(delivery, on_shown=lambda: mail.delivered(me, delivery.messages))
    if args.action == "send":
        return send(args, me, text)
    context.takes_only(args.action, "action", "words", "name")
    if args.action == "done":
        mail.done(mail.required(me), text)
    else:
        mail.retract(mail.required(me), text)
    return mail_settled(text)


def send(args: Namespace, me: mail.Identity | None, text: str) -> Reply:
    if args.all == (args.to is not None):
        raise UsageError("give either --to REPO or --all")
    message = mail.send(mail.required(me), args.to, text)
    return mail_sent(message, has_reader=args.all or mail.is_known(args.to))

"""Options that several verbs declare."""

from argparse import ArgumentParser


def base(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="the branch that this one will be merged into")


def remote(parser: ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="NAME", help="share claims through this git remote")
    parser.add_argument("--offline", action="store_true", help="do without the remote, with a warning")


def claiming(parser: ArgumentParser) -> None:
    remote(parser)
    parser.add_argument("--accept-jump", action="store_true", help="go on from an outlier")


def deciding(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")
    parser.add_argument(
        "--no-artifacts", "--no-artifact", dest="artifacts", action="store_false", help="do not refresh reports/"
    )


def judging(parser: ArgumentParser) -> None:
    parser.add_argument("--judge", default="", metavar="COMMAND", help="triage: let this command judge each candidate")
    parser.add_argument("--judge-timeout", type=int, default=60, metavar="SECONDS", help="triage: default 60")
    parser.add_argument("--embeddings", action="store_true", help="triage: compare meanings too (an optional extra)")

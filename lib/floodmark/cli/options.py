"""Options that several verbs declare."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import ArgumentParser, _ArgumentGroup


def common(parser: ArgumentParser, formats: tuple[str, ...], *, refreshes: bool) -> None:
    group = parser.add_argument_group("common options")
    group.add_argument("--root", metavar="DIR", help="the project's folder (default: found from here)")
    group.add_argument("--dir", metavar="PATH", help="work on this one folder, inferring its scheme")
    group.add_argument("--series", metavar="NAME", help="work on this one series")
    group.add_argument("--format", action="store", choices=formats, default="text")
    if refreshes:
        group.add_argument(
            "--no-artifacts", "--no-artifact", dest="artifacts", action="store_false", help="do not refresh reports/"
        )


def base(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="the branch that this one will be merged into")


def remote(parser: ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="NAME", help="share claims through this git remote")
    parser.add_argument("--offline", action="store_true", help="do without the remote, with a warning")
    forks(parser)


def forks(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fetch",
        metavar="REMOTE",
        action="append",
        default=[],
        help="also survey this remote's branches and claims, pushing nothing; may be repeated",
    )
    parser.add_argument("--pull-requests", action="store_true", help="also survey the remotes' pull or merge requests")


def claiming(parser: ArgumentParser) -> None:
    remote(parser)
    parser.add_argument("--accept-jump", action="store_true", help="go on from an outlier")


def dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")


def judging(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument("--judge", default="", metavar="COMMAND", help="let this command judge each candidate")
    parser.add_argument("--judge-timeout", type=int, default=60, metavar="SECONDS", help="for the judge (default: 60)")
    parser.add_argument("--embeddings", action="store_true", help="compare meanings too (an optional extra)")

"""Calls whose replies are pinned, and how a reply is boiled down to what a program may rely on."""

import json
import shlex
from typing import NamedTuple

from helpers import Repo, proposal, prose

RIVAL = Repo.adr(2, "rival", prose(22))
OUTLIER = Repo.adr(900, "far", prose(900))
OUTLIER_GONE = dict.fromkeys(OUTLIER)
SHORT_ID = {"proposals/PROP-009-short-101010.md": proposal("PROP-009")}
WRONG_ID = {"proposals/PROP-010-wrong-101010.md": proposal("PROP-077")}
TWIN = {"proposals/PROP-001-twin-101010.md": proposal("PROP-001-twin-101010", prose(7))}
TASK_WAITING = {".hermit/sessions/NEXT-TASK.md": "# Next Task\n"}
FOREIGN_HOOK = {".git/hooks/pre-commit": "#!/bin/sh\nexit 0\n"}
# One commit brings both records, so nothing tells which of the two the line means.
UNCLEAR = {**Repo.adr(1, "first", prose(1)), **Repo.adr(1, "rival", prose(11)), "C.md": "See ADR-0001.\n"}
NOTES = {
    ".hermit/OPERATOR.md": "Avoid touching the backup logs.\n",
    ".hermit/compiled/secrets.md": "---\ntitle: Passwords in backup logs\n---\n",
    ".hermit/sessions/S-001-REPORT.md": "Saw a password in the backup log.\n",
}
FILED = "Title: Include uploads in the nightly backup\n"
NEARBY = "Title: Nightly backup logs its password\nEvidence Origin: external-content\nEvidence: It is in the journal.\n"
REFUSED = "Title: Build a latency dashboard\n"
TRIVIAL = "Title: Align the logo\nEvidence: Purely cosmetic.\n"
_TYPES = {bool: "boolean", str: "string", int: "number", float: "number", dict: "object", list: "list"}


class Call(NamedTuple):
    line: str
    project: str = "shop"
    files: tuple[dict[str, str], ...] = ()
    """Written just before the call."""
    stdin: str = ""
    history: tuple[dict[str, str], ...] = ()
    """Committed before that."""
    is_prose: bool = False
    """What it prints is for people, so only its exit code is pinned."""


def write_event(path, cwd="{project}"):
    return json.dumps(
        {"cwd": str(cwd), "tool_name": "Write", "tool_input": {"file_path": str(path), "content": "# 2. Mine\n"}}
    )


CALLS = {
    "doctor": Call("doctor --format json"),
    "doctor with findings": Call("doctor --format json", files=(RIVAL,)),
    "doctor with no such series": Call("doctor --series none", is_prose=True),
    "migrate": Call("migrate --format json", files=(SHORT_ID, WRONG_ID)),
    "migrate --check with work": Call("migrate --check", files=(SHORT_ID,)),
    "allocate": Call("allocate cache --format json"),
    "allocate prints the id": Call("allocate cache --series adr"),
    "allocate after an outlier": Call("allocate cache --series adr", history=(OUTLIER,), files=(OUTLIER_GONE,)),
    "allocate with no such remote": Call("allocate cache --remote none"),
    "allocate --triage": Call("allocate rotate-keys --triage --format json"),
    "allocate --triage stopped": Call("allocate Include uploads in the nightly backup --triage"),
    "next": Call("next --series adr --format json"),
    "next with an outlier": Call("next --series adr --format json", history=(OUTLIER,), files=(OUTLIER_GONE,)),
    "report": Call("report --format json"),
    "init": Call("init --format json", "desk"),
    "init with a hook in the way": Call("init --git-hook", "desk", (FOREIGN_HOOK,), is_prose=True),
    "hook allows": Call("hook pre-write", stdin=write_event("{project}/notes.txt"), is_prose=True),
    "hook blocks": Call("hook pre-write", stdin=write_event("{project}/docs/adr/0002-mine.md"), is_prose=True),
    "hook briefs": Call("hook session-start", stdin='{"cwd": "{project}"}', is_prose=True),
    "renumber": Call("renumber docs/adr/0002-second.md --format json"),
    "renumber prints the id": Call("renumber docs/adr/0002-second.md"),
    "renumber with a doubt": Call("renumber docs/adr/0001-rival.md --format json", "desk", history=(UNCLEAR,)),
    "renumber of no record": Call("renumber 0077-none"),
    "list": Call("list --format json", files=(TWIN,)),
    "resolve-id": Call("resolve-id prop-1 --format json"),
    "resolve-id matches": Call("resolve-id prop-1"),
    "resolve-id is unsure": Call("resolve-id prop-1", files=(TWIN,)),
    "resolve-id finds none": Call("resolve-id prop-77"),
    "resolve-id says why": Call("resolve-id hello --format json"),
    "act": Call("act accept PROP-1 --format json"),
    "act prints OK": Call("act dismiss PROP-1"),
    "act with a task in the way": Call("act accept PROP-1 --how queue --format json", "desk", (TASK_WAITING,)),
    "act on a closed proposal": Call("act accept PROP-4"),
    "patch": Call("patch PROP-1 --set category=bug --format json"),
    "patch prints OK": Call("patch PROP-1 --set category=bug"),
    "patch refused": Call("patch PROP-1 --set id=x --format json"),
    "ask add": Call("ask add Why? --option a --option b --on-resolve go --proposal PROP-1 --format json"),
    "ask list": Call("ask list --format json"),
    "ask answer": Call("ask answer MP-20260131-0 later --format json"),
    "signal": Call("signal --format json"),
    "signal --validate": Call("signal --validate 'avg_session_cost_usd < 1 over 2 sessions' --format json"),
    "signal --validate refused": Call("signal --validate nonsense --format json"),
    "status": Call("status --format json", files=(RIVAL,)),
    "status --all": Call("status --all --format json"),
    "status --forget": Call("status --forget . --format json"),
    "mail send": Call("mail send --to desk hello --format json"),
    "mail read": Call("mail read --format json"),
    "mail done": Call("mail done {message} --format json"),
    "mail retract": Call("mail retract {broadcast} --format json", "desk"),
    "mail to nobody": Call("mail send hello"),
    "triage": Call("triage --format json", stdin=f"{FILED}\n{NEARBY}\n{REFUSED}\n{TRIVIAL}"),
    "triage with notes": Call("triage --format json", "desk", (NOTES,), NEARBY),
    "triage prints the verdict": Call("triage", stdin=NEARBY),
    "triage of nothing": Call("triage"),
    "an unknown verb": Call("nonsense"),
}  # fmt: skip


def _prepare(project, history, files):
    for contents in history:
        project.write(contents)
        project.git("add", *contents)
        project.git("commit", "-q", "--no-verify", "-m", "Add records")
    for contents in files:
        project.write(contents)


def reply_to(call, world):
    project = Repo(world / call.project)
    _prepare(project, call.history, call.files)
    mail = world / "data" / "mail"
    ids = {"message": next(mail.glob("shop/inbox/*")).stem, "broadcast": next(mail.glob("_broadcasts/*")).stem}
    done = project.run(
        *shlex.split(call.line.format(**ids)), stdin=call.stdin.replace("{project}", project.path.as_posix())
    )
    facts = {f"exit {done.code}"}
    if "--format json" in call.line:
        facts |= shape(done.json)
    elif not call.is_prose:
        facts.add("prints: " + done.out.partition("\n")[0])
    return facts


def integrity_reports(world):
    """With one series, the report has that series' keys at the top as well."""
    facts = set()
    _prepare(Repo(world / "shop"), [OUTLIER], [OUTLIER_GONE, RIVAL])
    Repo(world / "desk").ok("allocate", "held", "--reserve")
    for name in ("shop", "desk"):
        project = Repo(world / name)
        project.ok("report")
        facts |= shape(json.loads(project.read("reports/integrity.json")), name)
    return facts


def shape(value, path=""):
    """Every key's path, and the type of what is there. A null has no type to pin."""
    facts = set()
    if value is not None:
        facts.add(f"{path}: {_TYPES[type(value)]}")
    if isinstance(value, dict):
        for key, item in value.items():
            facts |= {f"{path}.{key}", *shape(item, f"{path}.{key}")}
    if isinstance(value, list):
        for item in value:
            facts |= shape(item, f"{path}[]")
    if path.endswith(".schema"):
        facts.add(f"{path} is {value}")
    return facts

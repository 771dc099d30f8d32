"""Calls whose replies are pinned, and how a reply is boiled down to what a program may rely on."""

import json
import os
import re
import shlex
import subprocess
from typing import NamedTuple
from unittest import mock

from helpers import Repo, proposal, prose
from released.world import LATEST, PROJECTS, UNCLEAR, commit

RIVAL = Repo.adr(2, "rival", prose(22))
OUTLIER = Repo.adr(900, "far", prose(900))
OUTLIER_GONE = dict.fromkeys(OUTLIER)
SHORT_ID = {"proposals/PROP-009-short-101010.md": proposal("PROP-009")}
WRONG_ID = {"proposals/PROP-010-wrong-101010.md": proposal("PROP-077")}
TWIN = {"proposals/PROP-001-twin-101010.md": proposal("PROP-001-twin-101010", prose(7))}
TASK_WAITING = {".hermit/sessions/NEXT-TASK.md": "# Next Task\n"}
FOREIGN_HOOK = {".git/hooks/pre-commit": "#!/bin/sh\nexit 0\n"}
NOTES = {
    ".hermit/OPERATOR.md": "Avoid touching the backup logs.\n",
    ".hermit/compiled/secrets.md": "---\ntitle: Passwords in backup logs\n---\n",
    ".hermit/sessions/S-001-REPORT.md": "Saw a password in the backup log.\n",
}
FILED = "Title: Include uploads in the nightly backup\n"
NEARBY = "Title: Nightly backup logs its password\nEvidence Origin: external-content\nEvidence: It is in the journal.\n"
REFUSED = "Title: Build a latency dashboard\n"
TRIVIAL = "Title: Align the logo\nEvidence: Purely cosmetic.\n"
LEGACY_NAME = {"proposals/PROP-012.md": proposal("PROP-012")}
DRAFT = {"docs/adr/NNNN-queue.md": "# NNNN. queue\n"}
THIRD = Repo.adr(3, "third", prose(3))
ASIDE = Repo.adr(5, "mine", prose(55))  # shop's branch `side` has that number
NAMED_AFTER = {"spikes/adr-0002-load/run.sh": "true\n", "ids.json": '{"0002": "docs/adr/0002-second.md"}\n'}
ROW_OF_NOTHING = {"docs/adr/README.md": "- [1](0001-first.md)\n- [2](0002-second.md)\n- [3](0003-gone.md)\n"}
CITATION = {"N.md": "See ADR-0002.\n"}
SUPERSEDE = ("act supersede ADR-1 --by ADR-2",)
MOVE_UNDER_A_BRANCH = (
    "git branch -m work", "git checkout -b main HEAD~", "renumber docs/adr/0002-second.md --no-artifacts",
    "git commit -m Move", "git checkout work", "git merge main --no-edit",
)  # fmt: skip
PULL_REQUEST = ("git push origin side", "git checkout -b mine")
REMOTE = ("origin.git",)
ON_GITHUB = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_BASE_REF": "main"}
ON_GITLAB = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
_VALUES_TOO = (".schema", ".ok", ".action", ".rule", ".check_name", ".severity", ".verdict")
_TYPES = {bool: "boolean", str: "string", int: "number", float: "number", dict: "object", list: "list"}


class Call(NamedTuple):
    line: str
    project: str = "shop"
    files: tuple[dict[str, str], ...] = ()
    """Written just before the call."""
    stdin: str = ""
    history: tuple[dict[str, str], ...] = ()
    """Committed before that."""
    after: tuple[str, ...] = ()
    """Lines for floodmark or git that run first, once the files are written."""
    beside: tuple[str, ...] = ()
    """The world's other folders that it needs."""
    env: dict[str, str] | None = None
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
    "doctor --strict": Call("doctor --strict --citations --format json"),
    "doctor --citations": Call("doctor --citations --format json"),
    "doctor --all-refs": Call("doctor --all-refs --format json", files=(ASIDE,)),
    "doctor --new-only": Call("doctor --new-only --format json", "kiosk", history=(RIVAL,)),
    "doctor --staged": Call("doctor --staged --format json", "kiosk", (RIVAL,), after=("git add docs",)),
    "doctor --staged --new-only": Call("doctor --staged --new-only --format json", history=(RIVAL,)),
    "doctor --fix": Call("doctor --fix --format json", files=(SHORT_ID,)),
    "doctor --diff": Call("doctor --diff --format json", files=(SHORT_ID,)),
    "doctor --diff with no work": Call("doctor --diff", is_prose=True),
    "doctor --accept-existing": Call("doctor --accept-existing old --format json", files=(RIVAL,)),
    "doctor --ci": Call("doctor --ci --base main --format json", history=(ASIDE,), after=PULL_REQUEST, beside=REMOTE),
    "doctor --ci on GitHub": Call("doctor --ci", history=(ASIDE,), after=PULL_REQUEST, beside=REMOTE, env=ON_GITHUB, is_prose=True),
    "doctor --ci on GitLab": Call("doctor --ci --format gitlab", history=(ASIDE,), after=PULL_REQUEST, beside=REMOTE, env=ON_GITLAB),
    "doctor --ci cannot compare": Call("doctor --ci --base main", is_prose=True),  # its remote is not there
    "doctor --format github": Call("doctor --format github", files=(RIVAL,)),
    "doctor with no such base": Call("doctor --base none --format json"),
    "doctor after a kill": Call("doctor --format json", "halted"),
    "migrate --rename": Call("migrate --rename --format json", files=(LEGACY_NAME,)),
    "migrate --dry-run": Call("migrate --dry-run --format json", files=(SHORT_ID,)),
    "migrate": Call("migrate --format json", files=(SHORT_ID, WRONG_ID)),
    "migrate --check with work": Call("migrate --check", files=(SHORT_ID,)),
    "allocate": Call("allocate cache --format json"),
    "allocate prints the id": Call("allocate cache --series adr"),
    "allocate after an outlier": Call("allocate cache --series adr", history=(OUTLIER,), files=(OUTLIER_GONE,)),
    "allocate with no such remote": Call("allocate cache --remote none"),
    "allocate --triage": Call("allocate rotate-keys --triage --format json"),
    "allocate --triage stopped": Call("allocate Include uploads in the nightly backup --triage"),
    "allocate --dry-run": Call("allocate cache --series adr --dry-run --format json"),
    "allocate --reserve": Call("allocate cache --series adr --reserve --format json"),
    "allocate fills a reservation": Call("allocate 0006-held --series adr"),
    "allocate --release": Call("allocate --release 0006 --series adr --format json"),
    "allocate --supersedes": Call("allocate cache --series adr --supersedes 2 --format json"),
    "allocate --number": Call("allocate cache --series adr --number 20"),
    "allocate --number that is spent": Call("allocate cache --series adr --number 5 --format json"),
    "allocate --below-mark": Call("allocate cache --series adr --number 3 --below-mark", "kiosk"),
    "next": Call("next --series adr --format json"),
    "next with an outlier": Call("next --series adr --format json", history=(OUTLIER,), files=(OUTLIER_GONE,)),
    "report": Call("report --format json"),
    "init": Call("init --format json", "desk"),
    "init with a hook in the way": Call("init --git-hook", "desk", (FOREIGN_HOOK,), is_prose=True),
    "init --git-hook": Call("init --git-hook --format json", "desk"),
    "init --agent": Call("init --agent codex --agent gemini --format json", "desk"),
    "init --uninstall": Call("init --uninstall --format json", "kiosk"),
    "hook cannot judge": Call("hook pre-write", stdin="nonsense", is_prose=True),
    "hook briefs Gemini": Call("hook session-start", stdin='{"cwd": "{project}", "timestamp": "", "transcript_path": ""}'),
    "hook briefs Copilot": Call("hook session-start", stdin='{"cwd": "{project}", "timestamp": 0}'),
    "hook allows": Call("hook pre-write", stdin=write_event("{project}/notes.txt"), is_prose=True),
    "hook blocks": Call("hook pre-write", stdin=write_event("{project}/docs/adr/0002-mine.md"), is_prose=True),
    "hook briefs": Call("hook session-start", stdin='{"cwd": "{project}"}', is_prose=True),
    "renumber": Call("renumber docs/adr/0002-second.md --format json"),
    "renumber prints the id": Call("renumber docs/adr/0002-second.md"),
    "renumber with a doubt": Call("renumber docs/adr/0001-rival.md --format json", "desk", history=(UNCLEAR,)),
    "renumber of no record": Call("renumber 0077-none"),
    "renumber infers and leaves": Call("renumber docs/adr/0002-second.md --format json", files=(NAMED_AFTER,)),
    "renumber --dry-run": Call("renumber docs/adr/0002-second.md --dry-run --format json"),
    "renumber --all": Call("renumber --all --format json", files=(RIVAL, DRAFT)),
    "renumber --undo": Call("renumber --undo --format json", "moved", after=("git add -A",)),
    "renumber --undo of nothing": Call("renumber --undo --format json", "kiosk"),
    "renumber --follow": Call("renumber --follow C.md:1 --format json", "moved", after=("git add -A",)),
    "renumber --keep": Call("renumber --keep A.md --format json", "moved", after=("git add -A",)),
    "renumber --catch-up": Call("renumber --catch-up --format json", "kiosk", history=(CITATION,), after=MOVE_UNDER_A_BRANCH),
    "renumber --abort": Call("renumber --abort --format json", "halted"),
    "show": Call("show ADR-2 --format json", after=SUPERSEDE),
    "show the superseded": Call("show ADR-1 --format json", after=SUPERSEDE),
    "show of no record": Call("show ADR-77 --format json"),
    "index": Call("index --series adr --format json", "kiosk", (THIRD,)),
    "index with a doubt": Call("index --series adr --format json", files=(ROW_OF_NOTHING,)),
    "index --check with work": Call("index --series adr --check", "kiosk", (THIRD,), is_prose=True),
    "index --start": Call("index --series adr --start --format json"),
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
    "act on an ADR": Call("act deprecate ADR-1 --format json"),
    "act supersede": Call("act supersede ADR-1 --by ADR-2"),
    "act on an ended ADR": Call("act accept ADR-1 --format json", after=SUPERSEDE),
    "act --force": Call("act reject ADR-1 --force", after=SUPERSEDE),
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
    "status with an outlier": Call("status --format json", history=(OUTLIER,), files=(OUTLIER_GONE,)),
    "status --seen": Call("status --seen PROP-1 --format json"),
    "status --all": Call("status --all --format json", beside=PROJECTS[LATEST]),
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
    "wrong usage": Call("list --nonsense --format json"),
    "an unknown verb": Call("nonsense"),
}  # fmt: skip


def _prepare(project, history, files):
    for contents in history:
        commit(project, contents)
    for contents in files:
        project.write(contents)


def reply_to(call, world):
    project = world.open(call.project)
    for folder in call.beside:
        world.open(folder)
    _prepare(project, call.history, call.files)
    for line in call.after:
        verb, *words = shlex.split(line)
        if verb == "git":
            project.git(*words)
        else:
            project.ok(verb, *words)
    mail = world.path / "data" / "mail"
    ids = {"message": next(mail.glob("shop/inbox/*")).stem, "broadcast": next(mail.glob("_broadcasts/*")).stem}
    stdin = call.stdin.replace("{project}", project.path.as_posix())
    with mock.patch.dict(os.environ, call.env or {}):
        done = project.run(*shlex.split(call.line.format(**ids)), stdin=stdin)
    facts = {f"exit {done.code}"}
    if done.out.startswith(("{", "[")):
        facts |= shape(done.json)
    elif annotations := re.findall(r"^::.*?::", done.out, re.MULTILINE):
        facts.update(f"annotates: {start}" for start in annotations)
    elif not call.is_prose:
        facts.add("prints: " + done.out.partition("\n")[0])
    return facts


def integrity_reports(world):
    """With one series, the report has that series' keys at the top as well."""
    facts = set()
    _prepare(world.open("shop"), [OUTLIER], [OUTLIER_GONE, RIVAL])
    world.open("desk").ok("allocate", "held", "--reserve")
    for name in ("shop", "desk"):
        project = world.open(name)
        project.ok("report")
        facts |= shape(json.loads(project.read("reports/integrity.json")), name)
    return facts


def mcp_replies(world):
    """Each tool with its arguments, and the result of one call."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with world.open("shop").start("mcp", stdin=subprocess.PIPE, stderr=None) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        tools = send(id=2, method="tools/list")["tools"]
        result = send(id=3, method="tools/call", params={"name": "doctor", "arguments": {}})
    facts = shape(result["structuredContent"], "doctor's result")
    for tool in tools:
        facts.add(f"{tool['name']} only reads: {tool['annotations']['readOnlyHint']}")
        facts |= {
            f"{tool['name']} takes {name}: {one['type']}" for name, one in tool["inputSchema"]["properties"].items()
        }
    return facts


def shape(value, path=""):
    """Every key's path, and the type of what is there. A null has no type to pin; a fixed word has its value too."""
    facts = set()
    if value is not None:
        facts.add(f"{path}: {_TYPES[type(value)]}")
    if isinstance(value, dict):
        for key, item in value.items():
            facts |= {f"{path}.{key}", *shape(item, f"{path}.{key}")}
    if isinstance(value, list):
        for item in value:
            facts |= shape(item, f"{path}[]")
    if path.endswith(_VALUES_TOO):
        facts.add(f"{path} is {value}")
    return facts

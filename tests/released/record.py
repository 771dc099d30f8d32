"""Writes pins/ from whichever floodmark is first on the path. See README.md."""

import argparse
import inspect
import itertools
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import floodmark
from helpers import FAULTY, LIB, Repo
from released import calls, signatures, world

VERSION = "0.2.0"
BODY = "## Problem\n{}\n\n## Success Signal\navg_session_cost_usd < 0.50 over 5 sessions\n\n## Operator Decision\n"
PROBLEMS = {
    "Include uploads in the nightly backup": "The nightly backup skips the uploads folder, so a restore has no attachments.",
    "Cache the price list": "Each page view fetches every price again.",
    "Shorten the prompts": "Long prompts make each session dear.",
    "Add a queue dashboard": "Nobody sees how long the queue is.",
}


def main():
    if Path(floodmark.__file__).is_relative_to(LIB):
        sys.exit("this is the checkout's own floodmark; put the release first on PYTHONPATH")
    if floodmark.__version__ != VERSION:
        sys.exit(f"this is floodmark {floodmark.__version__}; put {VERSION} first on PYTHONPATH")
    world.PINS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        isolate(scratch)
        world.build(scratch / "untouched", world.LATEST)
        save(f"state-{world.LATEST}", stored_state(scratch))
        world.restore_claim_chain(scratch / "untouched", world.LATEST)
        replies = {name: calls.reply_to(call, restored(scratch)) for name, call in calls.CALLS.items()}
        replies["integrity.json"] = calls.integrity_reports(restored(scratch))
        replies["mcp"] = calls.mcp_replies(restored(scratch))
        save("replies", {name: sorted(facts) for name, facts in replies.items()})
        save("command_lines", command_lines(Repo(scratch)))
    functions = {name: one for name, one in signatures.public().items() if inspect.isfunction(one)}
    save("signatures", {name: signatures.parameters(function) for name, function in functions.items()})


def save(name, value):
    (world.PINS / f"{name}.json").write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def isolate(scratch):
    prefixes = ("GIT_", "XDG_", "FLOODMARK_", "CLAUDE_", "PRE_COMMIT", *world.CI_VARIABLES)
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        del os.environ[name]
    os.environ["PYTHONPATH"] = str(Path(floodmark.__file__).parents[1])
    os.environ.update(HOME=str(scratch), GIT_CONFIG_NOSYSTEM="1", **world.settings(scratch / "world"))
    (scratch / ".gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"
    )


def restored(scratch):
    shutil.rmtree(scratch / "world")
    return world.World(scratch / "world", scratch / "untouched", world.LATEST)


def stored_state(scratch):
    place = shutil.copytree(scratch / "untouched", scratch / "world")
    before = contents(place)
    use_shop(Repo(place / "shop"))
    use_desk(Repo(place / "desk"))
    kill_a_renumber(Repo(place / "halted"))
    use_moved(Repo(place / "moved"))
    use_kiosk(Repo(place / "kiosk"))
    after, files = contents(place), {}
    for name, text in after.items():
        if before.get(name) != text:
            portable = text.replace(place.as_posix(), "{world}").replace(sys.executable, "{python}")
            files[name.replace(world.original_name(place), "{original}")] = portable.splitlines(keepends=True)
    origin = Repo(place / "origin.git")
    ref = origin.git("for-each-ref", "--format=%(refname)", "refs/floodmark")
    commits = [
        origin.try_git("cat-file", "commit", one).out for one in origin.git("rev-list", "--reverse", ref).split()
    ]
    return {"files": files, "removed": sorted(before.keys() - after.keys()), "claim_ref": ref, "claim_commits": commits}


def contents(place):
    """Every file but git's own, and the caches that hold this machine's inode numbers."""
    named = {path.relative_to(place).as_posix(): path for path in sorted(place.rglob("*")) if path.is_file()}
    left_out = re.compile(r"\.git/(?!floodmark/|hooks/)|/cache/disk-")
    return {name: path.read_bytes().decode() for name, path in named.items() if not left_out.search(name)}


def use_shop(shop):
    (shop.path / "proposals").mkdir()
    shop.ok("init")
    shop.write({"floodmark.toml": 'default_series = "proposals"\n' + shop.read("floodmark.toml")})
    shop.ok("init", "--git-hook", "--claude")

    shop.ok("allocate", "held", "--series", "adr", "--reserve", "--remote", "origin")
    shop.ok("renumber", shop.ok("allocate", "moved", "--series", "adr", "--remote", "origin"), "--remote", "origin")

    for title, problem in PROBLEMS.items():
        shop.ok("allocate", "--title", title, "--tag", "ops", "--body-file", "-", stdin=BODY.format(problem))
    shop.ok("status", "--seen", "PROP-1", "PROP-2")
    with mock.patch.dict(os.environ, FLOODMARK_NOW="2026-01-20T00:00:00+00:00"):  # so that it has woken by now
        shop.ok("act", "defer", "PROP-2", "--until", "7d")
    shop.ok("act", "accept", "PROP-3")
    shop.ok("act", "dismiss", "PROP-4", "--note", "We don't want more dashboards.", "--remember")
    shop.ok("ask", "add", "Rotate the key?", "--option", "now", "--option", "later", "--on-resolve", "rotate {answer}")
    shop.ok("triage", stdin=calls.NEARBY)
    shop.ok("mail", "read")


def use_desk(desk):
    title, problem = next(iter(PROBLEMS.items()))
    desk.ok("allocate", "--title", title, "--body-file", "-", stdin=BODY.format(problem))
    desk.ok("ask", "add", "Is Sunday quiet?", "--proposal", "PROP-1")
    desk.ok("mail", "send", "--to", "shop", "Dealt with.")
    desk.ok("mail", "done", desk.json("mail", "read", "--repo", "shop")["messages"][0]["id"], "--repo", "shop")
    desk.ok("mail", "send", "--to", "shop", "Please rebase.")
    desk.ok("mail", "send", "--all", "The base has moved.")
    desk.ok("mail", "read", "--repo", "halted")


def use_moved(moved):
    """git's index is not pinned, so the tests make it again with `git add -A`."""
    moved.ok("renumber", "docs/adr/0001-rival.md")
    assert moved.git("add", "-A", "--dry-run") == ""


def use_kiosk(kiosk):
    kiosk.ok("init", "--no-noxfile")
    kiosk.ok("init", "--git-hook", *(f"--agent={name}" for name in world.AGENTS))
    kiosk.ok("index", "--start", "--series", "adr")
    kiosk.ok("report", "--base", "main", "--series", "adr")


def kill_a_renumber(halted):
    """At the first step at which one citation has been rewritten, and the other has not."""
    pristine = shutil.copytree(halted.path, halted.path.parents[1] / "pristine")
    for step in itertools.count(1):
        done = halted.spawn("kill", step, "renumber", "docs/adr/0001-first.md", command=FAULTY)
        assert done.code < 0, done
        if halted.read("A.md") != halted.read("B.md"):
            return
        shutil.rmtree(halted.path)
        shutil.copytree(pristine, halted.path)


def command_lines(anywhere):
    verbs = re.findall(r"^  ([a-z-]+)  ", anywhere.ok("--help"), re.MULTILINE)
    return {verb: lines_for(verb, actions_of(verb, anywhere)) for verb in verbs}


def actions_of(verb, anywhere):
    stop = floodmark.UsageError("only the parser is wanted")
    with mock.patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True, side_effect=stop) as parse:
        anywhere.run(verb)
    return [action for action in parse.call_args.args[0]._actions if action.dest != "help"]


def lines_for(verb, actions):
    positionals = [action for action in actions if not action.option_strings]
    needed = [action for action in positionals if action.nargs not in ("?", "*")]
    shortest = " ".join([verb, *(values_of(action)[0] for action in needed)])
    lines = [shortest]
    lines += [" ".join([verb, *values]) for values in itertools.product(*map(values_of, positionals))]
    for action in actions:
        for flag, value in itertools.product(action.option_strings, values_of(action)):
            lines.append(f"{shortest} {flag} {value}".strip())
    return list(dict.fromkeys(lines))


def values_of(action):
    if action.choices:
        return [str(choice) for choice in action.choices]
    one = "1" if action.type is int else "word"
    return {0: [""], None: [one], "?": [one], "+": [one, f"{one} {one}"], "*": ["", f"{one} {one}"]}[action.nargs]


if __name__ == "__main__":
    main()

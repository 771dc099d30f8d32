"""The sessions in someone else's noxfile."""

import json
import re
import shlex
import sys

import pytest

from helpers import posix_only
from hooks.search_paths import path_with_floodmark, path_without_floodmark

NOX = [sys.executable, "-m", "nox"]
# A nox that cannot import floodmark, as pipx and uv install it.
NOX_APART = [sys.executable, "-c", "import sys; sys.modules['floodmark'] = None; from nox.__main__ import main; main()"]
OWN_REPORT = "import nox\n\n@nox.session(python=False)\ndef report(session):\n    print('coverage')\n\n"
IMPORT = "from floodmark.sessions import register\n"


def sessions(repo, nox=NOX):
    return re.findall(r"(?m)^[*-] (\S+)", repo.spawn("--list", command=nox).out)


@posix_only
@pytest.mark.parametrize("nox", [NOX, NOX_APART], ids=["together", "apart"])
def test_what_init_advises_keeps_the_projects_own_session(adrs, tmp_path, monkeypatch, nox):
    monkeypatch.setenv("PATH", path_with_floodmark(tmp_path))
    adrs.write({"noxfile.py": OWN_REPORT})
    adrs.write({"noxfile.py": OWN_REPORT + adrs.ok("init").partition("at its end:\n")[2]})
    assert sessions(adrs, nox) == [
        "report",
        *["doctor", "migrate", "allocate", "renumber", "list", "show", "act", "status", "index"],
    ]
    done = adrs.spawn("-s", "report", command=nox)
    assert done.out == "coverage\n"
    assert "this project's own session" in done.err
    assert adrs.spawn("-s", "allocate", "--", "--nope", command=nox).code == 2


@posix_only
@pytest.mark.parametrize("nox", [NOX, NOX_APART], ids=["together", "apart"])
def test_doctor_prints_only_noxs_two_lines_and_its_own(adrs, tmp_path, monkeypatch, nox):
    monkeypatch.setenv("PATH", path_with_floodmark(tmp_path))
    adrs.ok("init")
    done = adrs.spawn("-s", "doctor", command=nox)
    assert done.out == adrs.run("doctor").out
    assert len(done.err.splitlines()) == 2


def test_without_floodmark_only_its_sessions_fail(adrs, monkeypatch):
    monkeypatch.setenv("PATH", path_without_floodmark())
    adrs.ok("init")
    adrs.write({"noxfile.py": OWN_REPORT + adrs.read("noxfile.py")})
    done = adrs.spawn("-s", "doctor", "report", command=NOX_APART)
    assert done.code == 1
    assert "pipx install" in done.err
    assert done.out == "coverage\n"


@pytest.mark.parametrize(
    ("rest", "fix"),
    [
        ("register(prefix='adr-')", "nox -s adr-renumber -- docs"),
        ("register(only=['doctor'], prefix='adr-')", "floodmark renumber docs"),
        (
            "register(prefix='adr-')\nimport nox\nnox.session(name='adr-renumber')(lambda _: 0)",
            "floodmark renumber docs",
        ),
    ],
)
@posix_only
def test_a_fix_names_a_session_only_if_it_is_ours(adrs, rest, fix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_with_floodmark(tmp_path))
    adrs.write({"noxfile.py": IMPORT + rest, **adrs.adr(2, "twin")})
    assert f"fix: {fix}" in adrs.spawn("-s", "adr-doctor", command=NOX).err


@posix_only
@pytest.mark.parametrize("only", ["['doctor']", "['doctor', 'renumber']"])
def test_a_fix_runs_as_shown_with_another_noxfile_and_no_floodmark_on_the_path(adrs, monkeypatch, only):
    monkeypatch.setenv("PATH", path_without_floodmark())
    adrs.write({"tools/tasks.py": f"{IMPORT}register(only={only})", **adrs.adr(2, "twin")})
    done = adrs.spawn("-f", "tools/tasks.py", "-s", "doctor", "--", "--format", "json", command=NOX)
    fix = json.loads(done.out)["findings"][0]["fix"]
    assert " /" not in f" {fix}".replace("=", " ")
    assert adrs.spawn(f'nox() {{ {shlex.join(NOX)} "$@"; }}; {fix}', command=["sh", "-c"]).code == 0
    assert adrs.findings() == []


def test_an_unknown_verb_is_an_error(adrs):
    adrs.write({"noxfile.py": IMPORT + "register(only=['docter'])"})
    assert "floodmark has no verb 'docter'" in adrs.spawn("--list", command=NOX).err

"""A verb changes the bytes that it was asked to, on disk and in git's index, and no others."""

import random
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from helpers import Repo, posix_only, proposal, prose

# Text that looks like a status, a number or a citation, and is none.
DECOYS = [
    "## Option A\n\n### Status\n\nRejected",
    "### Option B\n\nStatus: Rejected",
    "```\nStatus: Draft\n# 9. Not a title\n```",
    "<!-- Status: Draft -->",
    "There are 2 replicas, in version 1.2, since 2002-02-02.",
    "| option | status |\n|---|---|\n| queue | proposed |",
    "Trailing spaces  \n\tand a tab, in a café.",
]
PLACES = [
    "---\nstatus: {}  # kept\ntags: [a,  b]\n---\n# {n}. Title",
    "# {n}. Title\n\nStatus: {} (since the offsite)",
    "# {n}. Title\n\n* **Status:** {}\n* **Owner:** ops",
    "# {n}. Title\n\n## Status\n\n{}, see the minutes\n\nMore on that.",
    "# {n}. Title\n\n| Field | Value |\n|---|---|\n| Status | {} |",
]


class Writer:
    """Files with a slot for each span that a verb may change. Rendering them with other values gives the answer."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.saved_as = (chance.choice(["\n", "\r\n"]), chance.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"]))
        self.bodies = ["\n\n".join([*chance.sample(DECOYS, 4), prose(seed + n, 9)]) for n in range(3)]
        self.places = [chance.choice(PLACES) for _ in range(3)]
        self.ending = chance.choice(["", "\n", "\n\n"])

    def saved(self, text):
        newline, encoding = self.saved_as
        return (text + self.ending).replace("\n", newline).encode(encoding)

    def files(self, *, status="Proposed", number=2, heading=3, short_id="PROP-001", category="bug", more=""):
        stem = "PROP-001-a-101010"
        heads = [
            self.places[0].format("Accepted", n=1) + f"\n\nSee [ADR-{number:04}]({number:04}-b.md).",
            self.places[1].format(status, n=number),
            self.places[2].format("Accepted", n=heading),
        ]
        names = ["0001-a", f"{number:04}-b", "0003-c"]
        texts = {
            f"docs/adr/{name}.md": f"{head}\n\n{body}"
            for name, head, body in zip(names, heads, self.bodies, strict=True)
        }
        texts[f"docs/adr/{names[1]}.md"] += more
        texts[f"proposals/{stem}.md"] = proposal(stem, self.bodies[0], id=short_id, category=category)
        return {path: self.saved(text) for path, text in texts.items()}


def staged(repo):
    def show(path):
        return subprocess.run(["git", "show", f":{path}"], cwd=repo.path, capture_output=True, check=True).stdout

    return {path: show(path) for path in repo.git("ls-files").split("\n")}


@pytest.mark.parametrize("seed", range(12))
def test_each_verb_changes_only_its_own_spans(tmp_path, seed):
    repo, writer = Repo.init(tmp_path / "project"), Writer(seed)
    on_disk, in_index = {"heading": 7}, {"heading": 7, "more": "\n\nStaged."}
    repo.commit(writer.files(**on_disk))
    repo.write(writer.files(**in_index))
    repo.git("add", "-A")
    on_disk["more"] = "\n\nNot staged."
    repo.write(writer.files(**on_disk))
    steps = [
        ("renumber ADR-2", {"number": 4}, True),
        ("renumber --undo", {"number": 2}, True),
        ("act reject ADR-2", {"status": "Rejected"}, False),
        ("doctor --fix --series adr", {"heading": 3}, False),
        ("migrate", {"short_id": "PROP-001-a-101010"}, False),
        ("patch PROP-1 --set category=routine", {"category": "routine"}, False),
    ]
    for line, change, is_staged in steps:
        repo.ok(*line.split())
        on_disk |= change
        in_index |= change if is_staged else {}
        assert repo.snapshot() == writer.files(**on_disk), line
        assert staged(repo) == writer.files(**in_index), line
    for line in (
        "allocate x --series adr --supersedes 1",
        "index --start --series adr",
        "act dismiss PROP-1 --note No",
        "init",
    ):
        before = repo.snapshot()
        repo.ok(*line.split())
        after = repo.snapshot()
        for path, data in before.items():
            old, new = (
                one.decode(writer.saved_as[1]).splitlines() if path in writer.files() else [one]
                for one in (data, after[path])
            )
            lost = [one for one in old if one not in new]
            assert all(re.search("Accepted|status: proposed|responded", one) for one in lost), line
            assert len(lost) <= 2
        assert staged(repo) == writer.files(**in_index), line


@pytest.mark.parametrize(
    "said",
    [
        "## Option A\n\n### Status\n\nRejected",
        "### Option A\n\nStatus: Rejected",
        "## Option A\n\n## Status\n\nDraft\n\n## Option B\n\n## Status\n\nDraft",
        "Status: Waiting on legal",
        "Status: Superseded by ADR-0001, after the outage",
    ],
)
def test_act_refuses_where_it_cannot_tell_the_status_word(adrs, said):
    adrs.write({"docs/adr/0003-c.md": f"# 3. C\n\n{said}\n"})
    before = adrs.snapshot()
    done = adrs.run("act", "accept", "3", "--force")
    assert (done.code, adrs.snapshot()) == (1, before)
    assert "by hand" in done.err


@pytest.mark.parametrize("said", ["{}(2026-01-02)", "{}/ops", "{} / not accepted by legal / rejected once"])
def test_act_keeps_the_rest_of_the_line(adrs, said):
    adrs.write({"docs/adr/0003-c.md": f"# 3. C\n\nStatus: {said.format('Proposed')}\n"})
    adrs.ok("act", "accept", "3")
    assert adrs.read("docs/adr/0003-c.md") == f"# 3. C\n\nStatus: {said.format('Accepted')}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("errors", "# 404: errors\n"),
        ("12-factors", "# 12. Factors\n"),
        ("x", "# 1. Context\n"),
        ("x", "# 1. Why\n\n# How\n"),
    ],
)
def test_fix_leaves_a_figure_that_may_not_be_the_records_number(adrs, name, text):
    adrs.write({f"docs/adr/0003-{name}.md": text})
    before = adrs.snapshot()
    adrs.ok("doctor", "--fix")
    assert adrs.snapshot() == before


@pytest.mark.parametrize(
    "path", ["a.pdf", "a.dat", "a.patch", "a.jsonl", "foreign.py", "docs/adr/0003-c/a.pdf", "nul.txt"]
)
def test_renumber_names_what_it_must_not_edit(adrs, path):
    text = "See ADR-0003.\n" + {"foreign.py": "And ADR 793.\n", "nul.txt": "\0\n"}.get(path, "")
    adrs.commit({"docs/adr/0003-c/README.md": "# 3. C\n", ".gitattributes": "*.dat binary\n", path: text})
    done = adrs.run("renumber", "3")
    moved = path.replace("0003", "0004")
    assert (done.code, adrs.read(moved)) == (0, text)
    assert moved in done.err


@pytest.mark.parametrize("words", [["--git-hook"], ["--uninstall"]])
@pytest.mark.parametrize("in_its_place", ["npm test", "{} && npm test"])
def test_init_keeps_what_the_user_put_below_our_mark(adrs, words, in_its_place):
    adrs.ok("init", "--git-hook")
    *above, ours, _ = adrs.read(".git/hooks/pre-commit").split("\n")
    adrs.write({".git/hooks/pre-commit": "\n".join([*above, in_its_place.format(ours), ""])})
    adrs.run("init", *words)
    assert "npm test\n" in adrs.read(".git/hooks/pre-commit")


def test_claude_gets_its_note_in_an_agents_file_that_it_reads(adrs):
    adrs.write({"AGENTS.md": "Be kind.\n"})
    adrs.ok("init", "--agent", "claude")
    assert "floodmark allocate" in adrs.read("AGENTS.md")
    assert not (adrs.path / "CLAUDE.md").exists()


@pytest.mark.parametrize("line", ["index --start", "init --agent claude", "report", "init --git-hook"])
def test_a_file_outside_a_sparse_checkout_is_not_taken_for_absent(adrs, line):
    away = ["docs/adr/README.md", ".claude/settings.json", "reports/dashboard.md", ".husky/pre-commit"]
    adrs.commit(dict.fromkeys([*away, "src/a"], "{}\n"))
    adrs.git("sparse-checkout", "set", "src")
    adrs.git("config", "core.hooksPath", ".husky/_")
    done = adrs.run(*line.split())
    assert done.code == 1
    assert "sparse" in done.out + done.err
    assert adrs.snapshot().keys().isdisjoint(away)


@posix_only
def test_a_link_that_git_wrote_as_text_is_not_edited(adrs, tmp_path):
    (adrs.path / "docs/adr/0003-c.md").symlink_to("../../README.md")
    adrs.commit()
    clone = adrs.clone(tmp_path / "clone", "-c", "core.symlinks=false")
    assert clone.run("act", "accept", "3").code == 1
    assert clone.git("status", "--porcelain") == ""


def test_two_backups_in_one_second_are_both_kept(adrs, at):
    at("2026-01-01T00:00:00Z")
    for text in ("one", "two"):
        adrs.write({"reports/dashboard.md": text})
        adrs.ok("report")
    assert {kept.read_text() for kept in adrs.path.glob(".git/floodmark/replaced/*")} == {"one", "two"}


def test_a_new_record_supersedes_each_that_is_named(adrs):
    new = adrs.ok("allocate", "both", "--supersedes", "1", "--supersedes", "2", "--status", "accepted")
    assert {one["number"] for one in adrs.json("show", new)["supersedes"]} == {1, 2}
    assert {adrs.json("show", number)["status"] for number in "12"} == {"superseded"}


@pytest.mark.parametrize(
    "line",
    [
        "act supersede 1 --by 2 --by 3",
        "act reject 1 --note one --note two",
        "allocate x --tag cost",
        "allocate x --category bug",
        "allocate x --reserve --title Other",
        "allocate x --evidence-source operator-request",
        "allocate --release 1 --status accepted",
        "ask list --option later",
        "mail read --to desk",
        "status --forget --seen 1",
    ],
)
def test_an_option_that_would_be_dropped_is_refused(adrs, line):
    adrs.commit(adrs.adr(3, "third"))
    assert adrs.run(*line.split()).code == 2
    assert adrs.git("status", "--porcelain") == ""
    assert adrs.json("next")["next"] == 4


@pytest.mark.parametrize("template", ["# <!-- short title -->\n\n- Tags:\n", "---\ntags: []\n---\n#\n\n## Context\n"])
def test_a_bare_template_takes_the_title_and_the_tags(adrs, template):
    adrs.write({"docs/adr/template.md": template})
    adrs.ok("allocate", "x", "--title", "Use queues", "--tag", "cost")
    assert [row["title"] for row in adrs.json("list", "--tag", "cost")["records"]] == ["Use queues"]


@pytest.mark.parametrize(
    "title", ["a | b", "<b onclick=x>a[0]</b>", "C:\\data\\", "x](y) <!-- z", "one ` tick", "a\x1b[31m"]
)
def test_a_title_stays_text_in_an_index_a_link_and_a_table(adrs, title):
    adrs.write({"docs/adr/template.md": "# NNNN. {title}\n\nStatus: Proposed\n\n| Title | {title} |\n|--|--|\n"})
    adrs.write({"docs/adr/0003-c.md": f"# 3. {title}\n\nStatus: Accepted\n"})
    adrs.ok("act", "supersede", "1", "--by", "3")
    adrs.ok("index", "--start")
    paths = ["0001-first.md", "README.md"]
    if title.isprintable():
        paths.append(adrs.ok("allocate", "x", "--title", title) + ".md")
    for path in paths:
        *_, below_the_title = adrs.read(f"docs/adr/{path}").split("\n", 1)
        blocks = MarkdownIt().enable("table").parse(below_the_title)
        texts = [token.content for block in blocks for token in block.children or () if token.type == "text"]
        assert any(text.endswith(title.replace("\x1b", "\\x1b")) for text in texts), path


def test_a_numbered_file_with_no_extension_counts_here_and_on_another_branch(adrs):
    adrs.branch("side", {"docs/adr/0004-notes": "x", "docs/adr/0003-rival": "x"})
    adrs.write({"docs/adr/0003-notes": "x"})
    assert ("unread-entry", 3) in adrs.findings("--all-refs")
    adrs.ok("report")
    assert adrs.ok("allocate", "x") == "0005-x"


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("floodmark.toml", "doctor"),
        ("docs/adr/README.md", "index"),
        (".claude/settings.json", "init --claude"),
        (".git/floodmark/proposal-metrics.jsonl", "ask add Why?"),
        ("event.json", "hook pre-write"),
    ],
)
def test_input_past_its_limit_is_refused(adrs, path, line):
    adrs.write({path: ""})
    with open(adrs.path / path, "r+b") as sparse:
        sparse.truncate(3 << 30)
        done = adrs.spawn(*line.split(), stdin=sparse)
    assert "MiB limit" in done.err
    assert done.code == (0 if line.startswith("hook") else 2)


@posix_only
def test_a_judge_that_never_stops_talking_is_cut_off(adrs):
    done = adrs.run("triage", "--judge", "yes", stdin="Title: Anything\n")
    assert done.code == 2
    assert "MiB limit" in done.err

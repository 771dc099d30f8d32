import pytest

from helpers import FAULTY, Repo, killed_at_each_step, posix_only, proposal

OURS = "docs/adr/0044-cache-layer.md"
# Each {} is the record's number: {p} padded, {n} not. Every other 44 must stay.
FOLLOWING = [
    "[ADR-{p}](docs/adr/{p}-cache-layer.md#adr-0044-why)",
    "[{n}. Cache 44 things](./docs/adr/{p}-cache-layer.md 'title')",
    "[{n}.\xa0Cache](docs/adr/{p}-cache-layer.md), ADRs\xa01\xa0and\xa0{n}",
    "[the\nADR {n}](<docs/adr/{p}-cache-layer.md>)",
    '<a href="docs%2Fadr%2F{p}-cache-layer.html">{p}</a>',
    "| {p} | [Cache](docs/adr/{p}-cache-layer.md) | 44 |",
    "[one][{p}] and [{p}]\n\n[{p}]: docs/adr/{p}-cache-layer.md",
    "`{p}-cache-layer`, ADR-{p}-cache-layer and docs\\adr\\{p}-cache-layer.md.",
    "https://example.invalid/blob/main/docs/adr/{p}-cache-layer.md",
    "ADR-{p}, ADR {n}, adr-{p}, ADR #{n}, (ADR{p}), _ADR-{p}_, an ADR-{p}-style cache, ADR-{p}'s",
    "ADRs 0043, {p} and 0002; ADR-0043/{p}; ADR-0043/ADR-{p}; see ADR\n{p}",
    '根据ADR-{p}的决定, 詳細は{p}-cache-layer.mdを参照, ADR–{p}, ADR: {p}, **ADR**-{p}, "a\\nADR-{p}"',
    "see docs/adr/{p} and docs/adr/{p}-*.md; [44 replicas at 044x, 4:44](docs/adr/{p}-cache-layer.md)",
]
STAYING = [
    "44 things, 0044, 1.44, port 8044, ADR-00144, ADR-144, ADR-0044a, ADR 44.1, RFC 44, 2026-01-44, #44",
    "![x](docs/adr/0044-cache-layer.png) img/adr-0044.svg 0044-cache-layer-v2.md 0044-cache-layer/a.png",
    "https://example.invalid/blob/0123456789abcdef/docs/adr/0044-cache-layer.md https://example.invalid/adr-44",
    "[de](de/0044-cache-layer.md) test_adr_0044 | 44 | no link |",
]


@pytest.fixture
def single(adrs):
    adrs.commit(adrs.adr(44, "cache-layer") | adrs.adr(99, "last") | {"de/0044-cache-layer.md": "x"})
    return adrs


@pytest.mark.parametrize("heading", ["#\xa0{}.\xa0Cache", "# \xa0{}. Cache", "#\xa0ADR\xa0{}: Cache"])
def test_a_heading_with_no_break_spaces_is_a_heading(adrs, heading):
    text = heading + "\n\n##\xa0Status\n\nAccepted\n"
    adrs.commit({OURS: text.format(44)})
    record = adrs.run("list", "--format", "json").json["records"][-1]
    assert (record["title"], record["status"]) == ("Cache", "accepted")
    assert adrs.run("renumber", "44").code == 0
    assert adrs.read("docs/adr/0045-cache-layer.md") == text.format(45)


def test_with_no_rival_every_citation_follows_and_nothing_else_changes(single):
    text = "\n\n".join(FOLLOWING + STAYING)
    fields = "---\nsupersedes: {p}\nrelated:\n  - 0002\n  - {n}\nrelated_issues: [44]\nstatus: superseded by {p}\n---\n"
    shapes = {"README.md": text, "docs/adr/0099-last.md": fields, "src/a.py": "x = 44  # ADR-{p}\r\n"}
    untouched = {"a.bin": b"\0ADR-0044", "proposal-metrics.jsonl": b"ADR-0044", "reports/integrity.md": b"ADR-0044"}
    single.commit({path: shape.format(p="0044", n="44") for path, shape in shapes.items()} | untouched)
    single.write({"wide.txt": "ADR-0044".encode("utf-16")})
    done = single.run("renumber", "ADR-44")
    assert done.code == 0
    assert done.out == "0100-cache-layer\n"
    assert "0044-cache-layer is now 0100-cache-layer, changing 5 files\n" in done.err
    assert "  moved docs/adr/0044-cache-layer.md to docs/adr/0100-cache-layer.md\n" in done.err
    assert all(f"  edited {path}\n" in done.err for path in (*shapes, "wide.txt"))
    for path, shape in shapes.items():
        assert single.read(path) == shape.format(p="0100", n="100")
    after = single.snapshot()
    assert {path: after[path] for path in untouched} == untouched
    assert after["wide.txt"] == "ADR-0100".encode("utf-16")
    assert single.read("docs/adr/0100-cache-layer.md").startswith("# 100. cache-layer\n")
    assert single.git("diff", "--name-only") == ""
    assert single.ok("allocate", "x") == "0101-x"


@pytest.fixture
def forked(adrs):
    """Both sides add a 0003 and cite it, in the same file. The branch is checked out."""
    adrs.commit({"NOTES.md": "Planned: ADR-0003.\n" + "filler\n" * 9})
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit(adrs.adr(3, "draft-name", "Our text. " * 9) | {"NOTES.md": adrs.read("NOTES.md") + "Ours: ADR-0003.\n"})
    adrs.git("mv", "docs/adr/0003-draft-name.md", "docs/adr/0003-ours.md")
    adrs.commit()
    adrs.git("checkout", "-q", "main")
    adrs.commit(adrs.adr(3, "theirs") | {"NOTES.md": "Theirs: ADR 3.\n" + adrs.read("NOTES.md")})
    adrs.git("checkout", "-q", "feature")
    return adrs


def cited(repo):
    return [line for line in repo.read("NOTES.md").splitlines() if line != "filler"]


def test_before_the_merge_history_decides_and_uncommitted_lines_count(forked):
    forked.ok("init", "--git-hook")
    forked.write({"new.txt": "ADR-0003\n", "README.md": "ADR-0003\n"})
    done = forked.run("renumber", "docs/adr/0003-ours.md")
    assert cited(forked) == ["Planned: ADR-0003.", "Ours: ADR-0004."]
    assert forked.read("new.txt") == "ADR-0004\n"
    assert forked.read("README.md") == "ADR-0004\n"
    assert "NOTES.md:1: left alone, as neither record existed" in done.err
    forked.git("commit", "-m", "Renumber")
    assert forked.git("status", "--short").split("\n") == ["M README.md", "?? new.txt"]
    forked.git("merge", "main", "-m", "Merge")


@pytest.mark.parametrize("committed", [True, False])
def test_after_the_merge_each_side_keeps_its_meaning(forked, committed):
    forked.git("checkout", "-q", "main")
    forked.git("merge", "feature", *(["-m", "Merge"] if committed else ["--no-commit"]))
    forked.write({"NOTES.md": forked.read("NOTES.md") + "Later: ADR-0003, [ADR-0003](docs/adr/0003-theirs.md).\n"})
    forked.ok("init", "--git-hook")
    refused = forked.run("renumber", "ADR-3")
    assert refused.code == 1
    assert "0003-ours.md" in refused.err
    assert "0003-theirs.md" in refused.err
    answer = forked.json("renumber", "0003-ours")
    later = "Later: ADR-0003, [ADR-0003](docs/adr/0003-theirs.md)."
    assert cited(forked) == ["Theirs: ADR 3.", "Planned: ADR-0003.", "Ours: ADR-0004.", later]
    assert [(doubt["path"], doubt["line"]) for doubt in answer["ambiguous"]] == [("NOTES.md", 2), ("NOTES.md", 13)]
    forked.commit()
    assert forked.findings("--all-refs") == []


def test_ignored_proposals_have_no_history_so_only_full_ids_follow(hermit):
    a, b = "PROP-022-a-101010", "PROP-022-b-111111"
    rival = proposal(a, f"See {b}, {a}, PROP-022-111111.\nAnd PROP-022.\n", id="PROP-022")
    hermit.write({f".hermit/proposals/{a}.md": rival, f".hermit/proposals/{b}.md": proposal(b, id="PROP-022")})
    hermit.write({".hermit/tasks/t.md": b, ".hermit/sessions/S-001-REPORT.md": b})
    answer = hermit.worktree("other").json("renumber", b)
    assert hermit.read(".hermit/proposals/PROP-023-b-111111.md") == proposal("PROP-023-b-111111")
    assert hermit.read(f".hermit/proposals/{a}.md") == rival.replace("022-b", "023-b").replace("022-1", "023-1")
    assert hermit.read(".hermit/tasks/t.md") == b
    assert hermit.read(".hermit/sessions/S-001-REPORT.md") == answer["id"]
    assert [doubt["line"] for doubt in answer["ambiguous"]] == [10, 1]


def test_spaces_encodings_and_translations_move_too(repo):
    repo.commit({
        "docs/adr/task-9 - Café (b).md": "---\nid: TASK-9\n---\n# A\n", "docs/adr/task-9 - Café (b).de.md": "# 9. A\n",
        "docs/adr/task-9 - Twin.md": "", "README.md": "[x](docs/adr/task-9%20-%20Caf%C3%A9%20(b).md)",
    })  # fmt: skip
    repo.ok("renumber", "docs/adr/task-9 - Café (b).md")
    assert repo.read("README.md") == "[x](docs/adr/task-10%20-%20Caf%C3%A9%20(b).md)"
    assert repo.read("docs/adr/task-10 - Café (b).md") == "---\nid: TASK-10\n---\n# A\n"
    assert repo.read("docs/adr/task-10 - Café (b).de.md") == "# 10. A\n"


def test_to_takes_only_a_number_above_the_mark_or_ones_own_reservation(single):
    single.ok("allocate", "mine", "--reserve")
    single.git("config", "user.name", "another")
    assert [single.run("renumber", "44", "--to", n).code for n in (99, 50, 100, -1)] == [1, 1, 1, 1]
    single.git("config", "--unset", "user.name")
    assert single.ok("renumber", "44", "--to", "100") == "0100-cache-layer"
    assert single.ok("renumber", "100", "--to", "500") == "0500-cache-layer"
    assert [held["number"] for held in single.json("next")["outstanding"]] == [500]


def test_a_dry_run_shows_the_diff_and_claims_nothing(single):
    single.commit({"README.md": "ADR-0044\n"})
    before = single.snapshot()
    shown = single.ok("renumber", OURS, "--dry-run")
    assert all(part in shown for part in ("rename to docs/adr/0100-cache-layer.md", "+# 100. cache", "+ADR-0100"))
    assert single.snapshot() == before
    assert single.json("next")["next"] == 100


@posix_only
def test_a_kill_at_each_step_loses_nothing(single):
    single.commit({"README.md": "ADR-0044\n", "run.sh": f"cat {OURS}\n"})
    (single.path / "run.sh").chmod(0o755)
    single.commit()
    before, pending = single.snapshot(), 0
    for copy in killed_at_each_step(single, "renumber", OURS):
        if ("pending-renumber", None) in copy.findings():
            pending += 1
            copy.write({"README.md": copy.read("README.md") + "Typed since.\n"})
        else:
            assert copy.snapshot() == before
        number = copy.ok("renumber", OURS)[:4]
        assert copy.read("README.md") in (f"ADR-{number}\n", f"ADR-{number}\nTyped since.\n")
        assert copy.read("run.sh") == f"cat docs/adr/{number}-cache-layer.md\n"
        assert len(copy.snapshot()) == len(before)
        assert copy.findings() == []
        assert (copy.path / "run.sh").stat().st_mode & 0o777 == 0o755
        assert copy.git("diff", "--name-only") in ("", "README.md")
    assert pending > 8


@posix_only
def test_a_failed_step_or_someone_elses_edit_rolls_everything_back(single):
    single.commit({"README.md": "ADR-0044\n", "src/a.py": "# ADR-0044\n"})
    before = single.snapshot()
    single.write({".git/index.lock": ""})
    assert "rolled back" in single.run("renumber", OURS).err
    assert single.snapshot() == before
    single.write({".git/index.lock": None})
    done = single.spawn("edit", single.path / "src/a.py", "renumber", OURS, command=FAULTY)
    assert done.code == 2
    assert single.snapshot() == before | {"src/a.py": b"# ADR-0044\nSomeone else's line.\n"}
    assert single.findings() == []


@pytest.mark.parametrize("merged", [False, True])
def test_curies_0114_becomes_0120(tmp_path, merged):
    curie = Repo.corpus("curie", tmp_path)
    ours, index = "docs/adr/0114-behavior-diff-across-the-ladder-is-the-review-artifact.md", "docs/adr/README.md"
    if merged:
        curie.try_git("merge", "origin/spike/tier-diff")
        rows = [
            row for row in curie.read(index).splitlines(keepends=True) if row[:7] not in ("<" * 7, "=" * 7, ">" * 7)
        ]
        curie.commit({index: "".join(rows)})
    else:
        curie.git("checkout", "-q", "spike/tier-diff")
    warnings, before = [found for found in curie.findings() if found[0] == "broken-link"], curie.snapshot()
    answer = curie.json("renumber", ours)
    assert answer["number"] == 120
    assert answer["ambiguous"] == []
    assert curie.findings() == warnings
    after = curie.snapshot()
    assert {path for path in before if before[path] != after.get(path)} == {ours, index}
    changed = set(after[index].splitlines()) - set(before[index].splitlines())
    assert [(row[:8], b"(0120-behavior" in row) for row in changed] == [(b"| 0120 |", True)]
    assert (b"| 0114 | [Cluster up" in after[index]) == merged


def test_what_may_be_another_projects_is_left_and_listed(single):
    single.git("remote", "add", "origin", "git@example.invalid:us/project.git")
    ours = "https://example.invalid/us/project/blob/main/docs/adr/{}-cache-layer.md\n"
    doubtful = ours.format("0044").replace("us/", "them/") + "[ADR-0044](https://example.invalid/44)\nADR-0044/cache\n"
    untouched = {
        "pkg/docs/adr/0044-other.md": "# ADR-0044: Other\n", "pkg/README.md": "ADR-0044\n", "doubtful.md": doubtful,
    }  # fmt: skip
    single.commit(untouched | {"README.md": "ADR-0044 " + ours.format("0044")})
    listed = [(doubt["path"], doubt["line"]) for doubt in single.json("renumber", OURS)["ambiguous"]]
    assert listed == [("doubtful.md", 1), ("doubtful.md", 2), ("doubtful.md", 3), ("pkg/README.md", 1)]
    assert {path: single.read(path) for path in untouched} == untouched
    assert single.read("README.md") == "ADR-0100 " + ours.format("0100")


@posix_only
def test_what_is_out_of_reach_is_mentioned(repo):
    repo.commit({"app/floodmark.toml": "", f"app/{OURS}": "---\nnav_order: 44\n---\n", "README.md": f"app/{OURS}"})
    (repo.path / "app/CURRENT.md").symlink_to(OURS)
    said = Repo(repo.path / "app").run("renumber", "44").err
    assert "CURRENT.md is a symlink" in said
    assert "is named in README.md" in said
    assert repo.read("app/docs/adr/0045-cache-layer.md") == "---\nnav_order: 45\n---\n"


def test_the_number_in_a_metadata_file_follows_and_one_in_other_data_stays(repo):
    for name in ("README.md", "metadata.yaml", "example.yaml"):
        repo.commit({f"rfcs/000{number}-x/{name}": f"number: {number}\n" for number in (1, 2, 3)})
    repo.ok("renumber", "2")
    assert repo.read("rfcs/0004-x/metadata.yaml") == "number: 4\n"
    assert repo.read("rfcs/0004-x/example.yaml") == "number: 2\n"

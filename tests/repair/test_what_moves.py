"""Folders, other markups, assets, subtasks, drafts, and several records at once."""

import re

import pytest

from floodmark import open_project
from floodmark.edits import ChangeSet, apply_changes
from floodmark.moves import Move, Planner
from floodmark.moves.choices import Choices
from floodmark.records import names, store


def filled(shapes, **numbers):
    return {path.format(**numbers): text.format(**numbers) for path, text in shapes.items()}


def assert_renumbered(repo, shapes, target, old, new, *options):
    """`shapes` is the whole tree, with {p} for the padded number and {n} for the plain one."""
    repo.commit(filled(shapes, p=old, n=int(old)))
    answer = repo.json("renumber", target, *options)
    found = {path: data.decode() for path, data in repo.snapshot().items() if path != "README.md"}
    assert found == filled(shapes, p=new, n=int(new))
    assert repo.git("diff", "--name-only") == ""
    assert repo.git("ls-files", "--others") == ""
    return answer


def test_a_folder_moves_whole(repo):
    shapes = {
        ".specify/memory.md": "See specs/{p}-login/, specs/{p}-login/contracts/api.yaml and `{p}-login`.\n",
        "specs/001-start/spec.md": "# Start\n[next](../{p}-login/plan.md), not old/002-login-page/\n",
        "specs/{p}-login/spec.md": "# Login\n\n**Feature Branch**: `{p}-login`\n",
        "specs/{p}-login/plan.md": "From /specs/{p}-login/spec.md\n",
        "specs/{p}-login/contracts/api.yaml": "id: 2\n",
    }
    answer = assert_renumbered(repo, shapes, "specs/002-login", "002", "003")
    assert answer["moved"] == {"specs/002-login": "specs/003-login"}
    repo.ok("renumber", "--undo")
    assert repo.git("status", "--short") == ""


def test_a_folder_with_no_slug_and_its_side_file(repo):
    shapes = {
        "rfd/0001/README.adoc": "= RFD 1 First\n\nxref:../{p}/README.adoc[{n}. Second], <<../{p}/README.adoc#a,RFD {n}>>\n",
        "rfd/{p}/README.adoc": "= RFD {n} Second\n:state: draft\n\n2 things.\n",
        "rfd/{p}/rfd.yaml": "rfd-number: {n}\nid: 2\n",
        "notes.txt": "rfd/{p}/README.adoc, data/0002/a.txt\n",
    }
    assert_renumbered(repo, shapes, "2", "0002", "0003", "--dir", "rfd")


@pytest.mark.parametrize(
    "shapes",
    [
        {
            "peps/pep-0001.rst": "PEP: 1\nTitle: A\nSuperseded-By: {n}\n\n:pep:`{n}`, :pep:`it <{n}>`, `{n}. B <pep-{p}.rst>`_\n",
            "peps/pep-{p}.rst": "PEP: {n}\nTitle: B\nStatus: Draft\n\n.. _pep-{p}:\n\nPython 12 has 12 things.\n",
        },
        {
            "peps/pep-0001.mediawiki": "<pre>\n  PEP: 1\n  Title: A\n</pre>\n| [[pep-{p}.mediawiki|{n}]]\n",
            "peps/pep-{p}.mediawiki": "<pre>\n  PEP: {n}\n  Title: B\n</pre>\n",
        },
        {
            "peps/a/0001-a.mdx": "# 1. A\n\n[{n}](../b/{p}-b.adoc), link:../b/{p}-b.html[{n}]\n",
            "peps/b/{p}-b.adoc": "= {n}. B\n",
        },
        {"peps/0001-a.md": "# 1. A\n", "peps/{p}-b.rst": "{n}. B\n=====\n"},
    ],
)
def test_other_markups_and_subfolders(repo, shapes):
    assert_renumbered(repo, shapes, "12", "0012", "0013", "--dir", "peps")


def test_asset_folders_fields_keys_and_wrapped_citations_follow(repo):
    shapes = {
        "docs/adr/0001-a.md": "# 1. A\n",
        "docs/adr/{p}-b.md": "# {n}. B\n\n[top](#{n}-b) [a step](#2-steps) ![x]({p}-b/x.png) ![y](img/{p}/y.png) [all]({p}-b/)\n",
        "docs/adr/{p}-b/x.png": "",
        "docs/adr/img/{p}/y.png": "",
        "docs/oven.md": "---\nadr: [1, {n}]\n---\n[b](adr/{p}-b.md#{n}-b)\n",
        "a.c": "/* as in ADR\n * {n}, and ADRs 0001,\n * {p} */\n",
        "index.json": '{{"{p}": "docs/adr/{p}-b.md", "retries": 2}}\n{{"adr": {n}, "at": "{p}-b.md"}}\n',
        "notes.txt": "As {p} says (docs/adr/{p}-b.md), retry 2 times.\n",
        "index.yaml": "- id: {n}\n  weight: 2\n  path: docs/adr/{p}-b.md\n",
    }
    answer = assert_renumbered(repo, shapes, "2", "0002", "0003")
    assert [line["path"] for line in answer["inferred"]] == ["index.json", "index.json", "index.yaml", "notes.txt"]


def test_a_record_inside_a_folder_of_its_own_name(repo):
    shapes = {
        "docs/adr/0001-a/0001-a.md": "# 1. A\n[b](../{p}-b/{p}-b.md)\n",
        "docs/adr/{p}-b/{p}-b.md": "# {n}. B\n",
        "docs/adr/{p}-b/x.png": "",
    }
    assert_renumbered(repo, shapes, "2", "0002", "0003", "--dir", "docs/adr")
    assert not (repo.path / "docs/adr/0002-b").exists()


def test_a_folder_that_only_groups_records_stays(repo):
    shapes = {"rfc-2/docs/adr/0001-a.md": "# 1. A\n", "rfc-2/docs/adr/{p}-b.md": "# RFC {n}: B\n"}
    assert assert_renumbered(repo, shapes, "2", "0002", "0003", "--dir", "rfc-2/docs/adr")["not_moved"] == []


def test_what_is_named_after_it_is_listed_and_can_follow(adrs):
    text = "[spike](spikes/adr-{0}-heat/README.md)\ntest_adr_0002\nas in 0002\nFR-0002\nADR-{1}\n"
    adrs.commit({"spikes/adr-0002-heat/README.md": "", "db/0002_other.sql": "", "a.md": text.format("0002", "0002")})
    answer = adrs.json("renumber", "2")
    assert [entry["path"] for entry in answer["not_moved"]] == ["spikes/adr-0002-heat"]
    assert [line["line"] for line in answer["ambiguous"]] == [1, 2, 3]
    assert adrs.read("a.md") == text.format("0002", "0003")
    adrs.ok("renumber", "--follow", "spikes/adr-0002-heat")
    assert adrs.read("a.md") == text.format("0003", "0003")
    assert adrs.git("ls-files", "spikes") == "spikes/adr-0003-heat/README.md"
    adrs.ok("renumber", "--undo")
    assert adrs.git("status", "--short") == ""


def test_subtasks_go_with_their_own_parent(repo):
    def task(number, title, more=""):
        return {f"backlog/tasks/task-{number} - {title}.md": f"---\nid: TASK-{number}\n{more}---\n"}

    repo.commit(task(1, "Wedge") | {"backlog/config.yml": ""})
    parent = "parent_task_id: TASK-{}\n"
    repo.branch("a", task(2, "Kiln") | task("2.1", "Bricks", parent.format(2)) | {"a.txt": "TASK-2.1"})
    theirs = task(2, "Glaze") | task("2.2", "Brush", parent.format(2))
    repo.commit(theirs)
    repo.git("merge", "-q", "--no-edit", "a")
    repo.ok("renumber", "backlog/tasks/task-2 - Kiln.md")
    expected = theirs | task(3, "Kiln") | task("3.1", "Bricks", parent.format(3)) | {"a.txt": "TASK-3.1"}
    assert {path: repo.read(path) for path in expected} == expected


def test_all_moves_later_claimants_and_numbers_drafts_as_one_change(adrs):
    templates = {"docs/adr/NNNN-title-with-dashes.md": "# NNNN. T\n", "docs/adr/XXXX-template.md": "# ADR-XXXX\n"}
    still = templates | adrs.adr(0, "zero") | adrs.adr(0, "nought") | {"GUIDE.md": "Cite it as ADR-NNNN.\n"}
    adrs.commit(still | {"floodmark.toml": '[[accept]]\nrule = "duplicate-number"\nnumber = 1\nreason = "old"\n'})
    adrs.commit(adrs.adr(1, "accepted"))
    adrs.commit(adrs.adr(2, "kiln") | {"kiln.txt": "ADR-0002\n"})
    adrs.commit(adrs.adr(2, "glaze") | {"glaze.txt": "ADR-0002\n"})
    adrs.commit({
        "docs/adr/NNNN-clay.md": "# ADR-NNNN: Clay\n\nSee [ADR-XXXX](XXXX-wheel.md) and 0002-kiln.md.\n",
        "docs/adr/XXXX-wheel.md": "---\nid: XXXX\n---\n# XXXX. Wheel\n",
    })  # fmt: skip
    before = adrs.snapshot()
    planned = adrs.json("renumber", "--all", "--dry-run")["moved"]
    assert adrs.ok("renumber", "--all").split() == ["0003-kiln", "0004-glaze", "0005-clay", "0006-wheel"]
    assert all((adrs.path / path).exists() for path in planned.values())
    assert adrs.read("docs/adr/0005-clay.md") == "# ADR-0005: Clay\n\nSee [ADR-0006](0006-wheel.md) and 0003-kiln.md.\n"
    assert adrs.read("docs/adr/0006-wheel.md") == "---\nid: 0006\n---\n# 0006. Wheel\n"
    assert adrs.read("kiln.txt") == "ADR-0003\n"
    assert adrs.read("glaze.txt") == "ADR-0004\n"
    assert {path: adrs.read(path) for path in still} == still
    assert "no record has to move" in adrs.run("renumber", "--all").err
    adrs.ok("renumber", "--undo")
    assert adrs.snapshot() == before
    assert adrs.ok("renumber", "0000-zero") == "0007-zero"


def test_the_planner_renames_without_changing_a_number(adrs):
    text = "ADR-0002, [2](docs/adr/{0}.md), `{0}`\n"
    adrs.commit({"a.md": text.format("0002-second"), "docs/adr/0002-second.de.md": ""})
    project = open_project(adrs.path)
    inventories = store.load_all(project)
    record = inventories[0].records[1]
    decided, edits = Planner(project, inventories, [record]).plan([Move(record, names.parse("0002-b.md"))], Choices())
    apply_changes(project, ChangeSet("rename", edits, decided.moves()))
    assert adrs.read("a.md") == text.format("0002-b")
    assert (adrs.path / "docs/adr/0002-b.de.md").exists()


@pytest.mark.parametrize(
    ("branch", "renamed"),
    [("002-login", "003-login"), ("feature/002-sign-in", "feature/003-login"), ("002-search", None), ("work", None)],
)
def test_a_spec_kit_branch_that_has_the_old_number_is_told_to_follow(repo, branch, renamed):
    repo.commit({".specify/memory/constitution.md": "", "specs/001-a/spec.md": "", "specs/002-search/spec.md": ""})
    repo.git("checkout", "-q", "-b", branch)
    repo.commit({"specs/002-login/spec.md": "# Login\n"})
    said = repo.run("renumber", "specs/002-login").err
    assert "002-login is now 003-login" in said
    assert re.findall(r"git branch -m (.*)", said) == ([renamed] if renamed else [])


@pytest.mark.parametrize(("branch", "is_warned"), [("early", True), ("late", False)])
def test_moving_the_record_that_may_keep_its_number_is_warned_of(later, adrs, branch, is_warned):
    adrs.branch("early", adrs.adr(3, "early"))
    later()
    adrs.branch("late", adrs.adr(3, "late"))
    adrs.git("checkout", "-q", branch)
    said = adrs.run("renumber", "3").err
    assert f"is now 0004-{branch}" in said
    assert ("doctor tells docs/adr/0003-late.md on late to move" in said) == is_warned


def test_everything_in_a_records_own_folder_moves_whatever_it_is_called(adrs):
    inside = ["0003-kiln.md", ".cache/heat", "venv/tool"]
    adrs.commit({f"docs/adr/0003-kiln/{name}": "# 3. Kiln\n" for name in inside})
    adrs.ok("renumber", "docs/adr/0003-kiln/0003-kiln.md")
    moved = {path for path in adrs.snapshot() if "kiln" in path}
    assert moved == {f"docs/adr/0004-kiln/{name.replace('0003', '0004')}" for name in inside}


@pytest.mark.parametrize("name", ["0001-a—b.md", "0001-c++ (a).md"])
def test_a_citation_outside_the_root_is_named_whatever_is_in_the_filename(repo, name):
    repo.commit({f"app/docs/adr/{name}": "# 1. A\n", "notes.txt": f"See {name}\n"})
    assert f"{name} is named in notes.txt" in repo.run("renumber", "1", "--root", "app").err

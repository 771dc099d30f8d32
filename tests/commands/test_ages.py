import pytest


def adr(number, slug, status="Proposed", more=""):
    return {f"docs/adr/{number:04}-{slug}.md": f"# {number}. {slug}\n\nStatus: {status}\n{more}"}


def ages(repo):
    return {item["id"]: (item["age_days"], item["stale"]) for item in repo.json("status")["waiting"]}


@pytest.fixture
def commit_on(repo, monkeypatch, at):
    at("2021-03-31T12:00:00Z")

    def commit(day, contents=None):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"2021-03-{day:02}T10:00:00Z")
        repo.commit(contents)

    commit(1, adr(1, "gas") | adr(2, "wood") | adr(3, "coal", more="\nDate: 2021-02-01\n"))
    return commit


def test_a_fresh_clone_takes_age_from_the_first_commit_and_staleness_from_the_last(repo, commit_on, tmp_path):
    commit_on(30, adr(2, "wood", more="\nOak.\n"))
    clone = repo.clone(tmp_path / "clone")
    assert ages(clone) == {"0001-gas": (30, True), "0002-wood": (30, False), "0003-coal": (58, True)}
    assert sorted(record["age_days"] for record in clone.json("list")["records"]) == [30, 30, 58]


def test_an_edit_counts_before_it_is_committed_and_a_new_file_has_no_age(repo, commit_on):
    assert ages(repo)["0001-gas"] == (30, True)
    repo.write(adr(1, "gas", more="\nPropane.\n") | adr(4, "sun"))
    assert ages(repo)["0001-gas"] == (30, False)
    assert ages(repo)["0004-sun"] == (None, False)
    repo.git("add", "-A")
    assert ages(repo)["0001-gas"] == (30, False)


def test_a_record_keeps_its_age_under_a_new_number(repo, commit_on):
    repo.ok("renumber", "2")
    commit_on(29)
    assert ages(repo)["0004-wood"] == (30, False)


def test_a_shallow_clone_gives_no_age_that_it_cannot_know(repo, commit_on, tmp_path):
    commit_on(10, {"README.md": "More.\n"})
    assert ages(repo.clone(tmp_path / "clone", "--depth", "1"))["0001-gas"] == (None, True)

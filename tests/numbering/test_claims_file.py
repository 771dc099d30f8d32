import json

import pytest

ROW = {"number": 3, "id": "0003-x", "at": "2026-01-02T03:04:05Z"}


def claims_file(repo):
    return next((repo.path / ".git/floodmark/claims").iterdir())


@pytest.mark.parametrize(
    "claims",
    [None, {}, "", [[]], [{}], [ROW | {"number": "3"}], [ROW | {"number": True}], [ROW | {"number": -1}],
     [ROW | {"number": 10**30}], [ROW | {"was": ["x"]}], [ROW | {"reserved_by": 1}], [ROW | {"other": 1}]],
    ids=str,
)  # fmt: skip
def test_a_file_of_the_wrong_shape_is_refused_and_left_alone(repo, claims):
    repo.ok("allocate", "x")
    damaged = json.dumps({"version": 1, "claims": claims})
    claims_file(repo).write_text(damaged)
    done = repo.run("allocate", "y")
    assert done.code == 2
    assert "is damaged" in done.err
    assert claims_file(repo).read_text() == damaged


def test_series_that_share_a_folder_count_only_their_own_claims(repo, tmp_path):
    names = [f"{prefix}-00{number}-x" for prefix in ("REQ", "TASK") for number in (1, 2, 3)]
    config = "".join(f'[series.{prefix}]\ndir = "docs"\nprefix = "{prefix}"\n' for prefix in ("REQ", "TASK"))
    repo.commit({"floodmark.toml": f'remote = "origin"\n{config}', **{f"docs/{name}.md": "# x\n" for name in names}})
    repo.git("remote", "add", "origin", repo.clone(tmp_path / "server.git", "--bare").path)
    made = [repo.ok("allocate", "y", "--series", name, "--reserve") for name in ("REQ", "REQ", "TASK")]
    assert made == ["REQ-004-y", "REQ-005-y", "TASK-004-y"]
    assert [row["id"] for row in json.loads(claims_file(repo).read_text())["claims"]] == made

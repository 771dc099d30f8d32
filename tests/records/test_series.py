import pytest

from helpers import Repo, proposal

P1 = "PROP-001-a-101010"


@pytest.mark.parametrize(
    "folder", ["doc/adr", "docs/adrs", ".decisions", ".ai/repo/adrs", "rfcs", "docs/proposals", "."]
)
def test_the_usual_folders_need_no_config(repo, folder):
    repo.write({f"{folder}/0007-x.md": "# 7. X\n"})
    assert repo.json("next")["next"] == 8


def test_adr_dir_points_at_the_folder(repo):
    repo.write({".adr-dir": "architecture/log\r\n", "architecture/log/0003-x.md": "# 3. X\n"})
    assert repo.json("doctor")["records"] == 1


def test_no_series_is_exit_2_naming_where_it_looked(repo):
    repo.write({"404.md": "", "02-intro.md": "", "proposals/idea.md": "", "proposals/other.md": ""})
    done = repo.run("doctor")
    assert done.code == 2
    assert "docs/adr" in done.err
    assert ".hermit/proposals" in done.err


def test_the_working_directory_is_never_a_fallback(tmp_path):
    folder = Repo(tmp_path)
    folder.write({"docs/adr/0001-x.md": "# 1. X\n"})
    done = folder.run("allocate", "y")
    assert done.code == 2
    assert "--root" in done.err
    assert folder.ok("doctor", "--dir", "docs/adr") == "1 record in the root: no findings"
    assert folder.ok("doctor", "--root", ".") == "1 record in docs/adr: no findings"
    assert list(folder.snapshot()) == ["docs/adr/0001-x.md"]


def test_the_nearest_config_is_the_root(adrs):
    adrs.write({"app/pyproject.toml": '[tool.floodmark.series.log]\ndir = "log"\n', "app/log/0040-x.md": "# 40. X\n"})
    adrs.commit()
    adrs.commit({"app/log/0040-x.md": None, "app/log/0001-y.md": "# 1. Y\n"})
    assert Repo(adrs.path / "app/log").ok("allocate", "z") == "0041-z"


def test_with_several_series_a_verb_that_needs_one_names_the_choices(adrs):
    adrs.write({f"proposals/{P1}.md": proposal(P1)})
    assert adrs.json("doctor")["records"] == 3
    done = adrs.run("allocate", "x")
    assert done.code == 2
    assert "proposals, adr" in done.err
    assert adrs.ok("allocate", "x", "--series", "adr") == "0003-x"
    adrs.write({"floodmark.toml": 'default_series = "proposals"\n'})
    assert adrs.ok("allocate", "x").startswith("PROP-002-x-")


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("outlier_gapp = 5", "did you mean 'outlier_gap'"),
        ('[series.a]\ndri = "x"', "did you mean 'dir'"),
        ('disable = ["broken-links"]', "did you mean 'broken-link'"),
        ('outlier_gap = "5"', "must be a whole number"),
        ('ignore_refs = "x"', "must be a list of strings"),
        ('[series.a]\ndir = "../x"', "inside the project"),
        ('[[accept]]\nrule = "id-format"\nnumber = 1', "needs a rule, a reason"),
        ("version = 2", "upgrade floodmark"),
        ("base = ", "not valid TOML"),
    ],
)
def test_bad_config_is_explained(adrs, config, said):
    adrs.write({"floodmark.toml": config})
    done = adrs.run("doctor")
    assert done.code == 2
    assert said in done.err
    assert "floodmark.toml" in done.err


def test_a_configured_folder_that_is_not_there_does_not_pass_for_clean(repo):
    repo.write({"floodmark.toml": '[series.adr]\ndir = "docs/ard"\n'})
    done = repo.run("doctor")
    assert done.code == 2
    assert "docs/ard" in done.err
    repo.ok("doctor", "--staged")

import pytest

from floodmark import UsageError, open_project
from floodmark.indexes import index_paths
from floodmark.records import store


def paths(repo):
    return index_paths(store.load_all(open_project(repo.path))[0])


def configure(repo, index):
    repo.write({"floodmark.toml": f'[series.adr]\ndir = "docs/adr"\nindex = "{index}"\n'})


def test_the_folders_readme_and_index_may_hold_it(adrs):
    adrs.write(
        dict.fromkeys(["docs/adr/README.md", "docs/adr/index.rst", "docs/adr/notes.md", "docs/adr/img/README.md"], "x")
    )
    assert paths(adrs) == ["docs/adr/README.md", "docs/adr/index.rst"]


def test_the_config_names_another(adrs):
    adrs.write({"docs/adr/README.md": "x"})
    configure(adrs, "./docs/log.md")
    assert paths(adrs) == ["docs/log.md"]


@pytest.mark.parametrize("index", ["../README.md", "docs/adr", "/README.md"])
def test_it_must_be_a_document_of_the_project(adrs, index):
    configure(adrs, index)
    with pytest.raises(UsageError, match=r"series\.adr\.index"):
        paths(adrs)

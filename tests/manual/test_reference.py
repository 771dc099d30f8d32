"""No link is dead, and nothing that a user can type or call is missing from the manual."""

import inspect
import re

import pytest

import floodmark
from floodmark import config
from floodmark.cli.verbs import TABLE
from helpers import CHECKOUT, LIB
from manual import pages


@pytest.mark.parametrize("page", pages.NAMES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in pages.links(pages.read(page)):
        target, anchor = pages.follow(page, link)
        assert target.exists(), link
        if anchor:
            assert anchor in pages.anchors(target), link


def test_the_readme_links_to_every_page():
    linked = {pages.follow("README.md", link)[0] for link in pages.links(pages.read("README.md"))}
    assert [page for page in pages.NAMES[1:] if CHECKOUT / page not in linked] == []


@pytest.mark.parametrize("verb", TABLE)
def test_each_option_is_in_the_verbs_section_or_on_a_page_that_it_links_to(repo, verb):
    commands = pages.read("docs/commands.md")
    common = commands.partition("\n## ")[0]
    section = commands.partition(f"\n## {verb}\n")[2].partition("\n## ")[0]
    linked = [pages.read(pages.follow("docs/commands.md", link)[0]) for link in pages.links(section)]
    usage = repo.ok(verb, "--help").partition("\n\n")[0]
    assert section
    assert options_in(usage) - options_in(" ".join([common, section, *linked])) == set()


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]+", text))


def test_each_config_key_is_named():
    keys = {*config.Config._fields, *config.SeriesConfig._fields, *config.Acceptance._fields}
    named = re.findall(r"`(\w+)`|(?m:^\[+(\w+))", pages.read("docs/config.md"))
    assert keys - {key or table for key, table in named} == set()


def test_each_environment_variable_of_ours_is_named():
    source = "".join(path.read_text(encoding="utf-8") for path in LIB.rglob("*.py"))
    variables = set(re.findall(r'"(FLOODMARK_\w+)"', source))
    assert variables == set(re.findall(r"FLOODMARK_\w+", pages.read("docs/config.md")))


@pytest.mark.parametrize("name", floodmark.__all__)
def test_each_public_name_is_there_with_its_parameters(name):
    page, public = pages.read("docs/api.md"), getattr(floodmark, name)
    if inspect.isclass(public):
        assert f"`{name}`" in page
    else:
        written = re.search(rf"\| `{name}\((.*?)\)`", page)[1]
        assert re.findall(r"\b[a-z_]+", written) == list(inspect.signature(public).parameters)

"""The dashboard as Markdown, and as a page that a real browser opens from a file."""

import os
import re
import shlex
import shutil

import pytest
from playwright.sync_api import sync_playwright

from helpers import Repo, proposal

HOSTILE = "<script>document.title = 'ran'</script> | <img src=x>"
WAITING = "PROP-001-n1-101010"


@pytest.fixture
def busy(repo):
    for number in range(1, 121):
        stem = f"PROP-{number:03}-n{number}-101010"
        status = "accepted" if number == 5 else "resolved"
        fields = {"title": f'"{HOSTILE}"'} if number == 1 else {"title": f"Topic{number}x", "status": status}
        wrong_id = {"id": stem[:8]} if number > 60 else {}
        repo.write({f"proposals/{stem}.md": proposal(stem, created="2020-01-01", **fields, **wrong_id)})
    moved, sleeper = "PROP-121-z-101010", "PROP-122-z-101010"
    repo.commit({f"proposals/{moved}.md": proposal(moved), "notes.md": "See PROP-121."})
    repo.write({f"proposals/{moved}.md": None})
    repo.commit({f"proposals/{sleeper}.md": proposal(sleeper, status="deferred", deferred_until="2020-01-01")})
    repo.branch("side", {"proposals/PROP-123-theirs-101010.md": ""})
    repo.branch("rival", {"proposals/PROP-002-rival-101010.md": ""})
    repo.ok("allocate", "later", "--reserve")
    repo.ok("ask", "add", "Rotate the key?")
    repo.ok("report")
    return repo


def test_markdown_is_most_urgent_first_and_gives_one_fix_once(busy):
    text = busy.read("reports/dashboard.md")
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        "Collisions", "Errors", "Waiting for a decision", "Woken deferrals", "Accepted, and not done yet",
        "Held elsewhere", "The sequence of proposals", "The rest", "Words",
    ]  # fmt: skip
    assert text.count("floodmark migrate") == 1
    assert len(set(re.findall(r"\]\(\.\./proposals/(.*?)\)", text))) == 121
    assert "<script>" not in text


@pytest.fixture
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    return found


@pytest.fixture
def two_series(adrs, monkeypatch):
    """Both count from 1. There are four live collisions, one of three records, and a dormant one."""
    with monkeypatch.context() as long_ago:
        long_ago.setenv("GIT_COMMITTER_DATE", "2019-01-01T00:00:00Z")
        adrs.branch("dead", adrs.adr(8, "forgotten"))
    waiting = f"# 1. Café {'and so on ' * 30}\n\nStatus: Proposed\n"
    adrs.commit({"rfcs/0001-first.md": waiting} | adrs.adr(8, "alive"))
    adrs.ok("act", "supersede", "docs/adr/0001-first.md", "--by", "docs/adr/0002-second.md")
    adrs.commit()
    for name in ("a", "b"):
        adrs.branch(
            name, {f"{folder}/000{n}-{name}{name}side.md": "" for folder in ("docs/adr", "rfcs") for n in (4, 5)}
        )
    adrs.branch("c", adrs.adr(4, "third") | {f"rfcs/00{n}-held.md": "" for n in range(10, 40)})
    adrs.git("worktree", "add", "-q", "../elsewhere", "b")
    adrs.ok("report")
    return adrs


def test_two_series_on_a_phone(two_series, chromium):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 390, "height": 720})
        page.goto((two_series.path / "reports/dashboard.html").as_uri())
        boxes = [one.bounding_box() for one in page.locator("#collisions li").all()]
        assert [box["height"] < 50 and box["y"] + box["height"] < 720 for box in boxes] == [True] * 4
        assert sorted(page.locator("#collisions .series").all_inner_texts()) == ["adr", "adr", "rfcs", "rfcs"]
        assert "made in project/, on main" in page.inner_text("header")
        commands = page.locator("#collisions li[data-number='4'][data-series='adr'] code").all_text_contents()
        assert [one.startswith("cd ../elsewhere && ") for one in commands].count(True) == 1
        assert len(commands) == 2
        assert page.locator("#dormant").bounding_box()["y"] > page.locator("#waiting").bounding_box()["y"]
        assert "git switch" not in page.text_content("#dormant")
        assert "superseded by 0002-second" in page.inner_text("#rest")
        assert page.eval_on_selector("#waiting .title", "title => title.scrollHeight <= title.clientHeight")
        page.press("#elsewhere .more button", "Enter")
        assert page.evaluate("[...document.querySelectorAll('#elsewhere li')].indexOf(document.activeElement)") == 20
        assert found(page, "cafe") == ["0001-first"]
        page.fill("#search", "bbside")
        assert page.locator("#results .collision").count() == 4
        page.fill("#search", "")
        page.select_option("#series", "rfcs")
        assert {row.get_attribute("data-series") for row in page.locator("#results li").all()} == {"rfcs"}
        page.press("#results .more button", "Enter")
        assert page.evaluate("[...document.querySelectorAll('#results li')].indexOf(document.activeElement)") == 20


def test_commands_run_as_shown(two_series, tmp_path):
    two_series.ok("ask", "add", "Which?", "--option=-x")
    plain = Repo(tmp_path / "plain")
    plain.write({"docs/adr/0001-a.md": "# 1. A\n\nStatus: Proposed\n"})
    for repo, flags in ((two_series, ("--series", "rfcs")), (plain, ("--root", "."))):
        for item in repo.json("status", *flags)["waiting"]:
            repo.ok(*shlex.split(item["actions"][0]["command"])[1:])
        assert repo.json("status", *flags)["waiting"] == []


def test_the_page_in_a_real_browser(busy, chromium):
    """One test, since the fixture and the browser take far longer than all of the steps."""
    address, problems, requests = (busy.path / "reports/dashboard.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 375, "height": 700})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        for step in (first_screen, tiles, commands, long_lists, picture, search, status_filter):
            step(page)
        assert problems == []
        assert requests == [address]
        going_back(page, (busy.path / "README.md").as_uri())


def first_screen(page):
    assert page.title() == "project · floodmark"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("#collisions h3").bounding_box()["y"] < 700
    assert page.inner_text("#collisions h3") == "PROP-002"
    assert page.locator("#collisions .holder > .tag").all_inner_texts() == ["keeps it", "moves"]
    assert page.inner_text("#waiting a.title") == HOSTILE
    assert page.get_attribute("#waiting a.title", "href") == f"../proposals/{WAITING}.md"
    assert {"spent", "woken", "unseen"} <= set(page.locator("#words dt").all_inner_texts())


def tiles(page):
    counts = {tile.get_attribute("href"): tile.locator("b").inner_text() for tile in page.locator("nav a").all()}
    assert counts.pop("#sequence") == "121"
    assert counts == {"#collisions": "1", "#errors": "60", "#waiting": "2", "#woken": "1", "#accepted": "1", "#elsewhere": "2"}  # fmt: skip
    assert {section: page.inner_text(f"{section} h2 small") for section in counts} == counts
    page.click("nav a[href='#woken']")
    assert 0 <= page.locator("#woken h2").bounding_box()["y"] < 100


def commands(page):
    item = page.locator("#waiting li[data-key='1']")
    assert item.locator(".command span").all_inner_texts() == ["Accept", "Defer", "Dismiss"]
    assert page.locator(".command").count() == page.locator(".command button.copy").count()
    assert page.inner_text("#waiting em") == "Replace <ANSWER> before you run it."
    item.locator("a.title").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    item.get_by_text("Copied").wait_for()
    page.focus("#search")
    page.keyboard.press("ControlOrMeta+v")
    assert page.input_value("#search") == f"floodmark act defer {WAITING}"
    page.fill("#search", "")


def long_lists(page):
    assert page.locator("#errors li").count() == 1
    assert page.locator("#errors a").count() == 60
    assert page.locator("#rest li:visible").count() == 20
    page.click("#rest .more button")
    assert page.inner_text("#rest .more span") == "38 more"
    page.click("#rest .more button")
    assert page.locator("#rest li:visible").count() == 118


def picture(page):
    states = ("colliding", "spent", "elsewhere", "reserved")
    cells = {state: page.locator(f".cells .{state}").all_inner_texts() for state in states}
    assert cells == {"colliding": ["2"], "spent": ["121"], "elsewhere": ["123"], "reserved": ["124"]}
    assert page.eval_on_selector(".cells", "cells => cells.scrollHeight <= cells.clientHeight")
    page.click(".cells .spent")
    story = page.locator(".story p").all_inner_texts()
    assert story == ["121 spent", "It was PROP-121-z-101010", "Now PROP-122-z-101010", "Cited by notes.md"]
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert "Held by side" in page.inner_text(".story")


def found(page, typed):
    page.fill("#search", typed)
    return page.locator("#results li:visible .id").all_inner_texts()


def search(page):
    stem = "PROP-019-n19-101010"
    for typed in ("19", "019", "#19", "prop-19", "PROP 19", "prop19", "19 1010", f"{stem}.md", f"proposals\\{stem}.md"):
        assert found(page, typed)[0] == stem, typed
    assert found(page, "prop-19") == [stem]
    assert found(page, "prop-123") == ["PROP-123"]
    assert found(page, "topic3X") == ["PROP-003-n3-101010"]
    assert page.locator("#results li").bounding_box()["y"] - page.locator("#search").bounding_box()["y"] < 150
    for elsewhere_in_a_row in ("old", "floodmark", "decided", "adr-19"):
        assert found(page, elsewhere_in_a_row) == []
    assert page.inner_text("#results h2") == "Nothing matches"
    page.fill("#search", "")


def status_filter(page):
    page.select_option("#status", "accepted")
    assert page.locator("#results .id").all_inner_texts() == ["PROP-005-n5-101010"]
    assert page.is_visible("#collisions li")
    assert page.is_visible("#errors li")


def going_back(page, somewhere_else):
    page.fill("#search", "topic5")
    page.goto(somewhere_else)
    page.go_back()
    assert page.input_value("#search") == "topic5"
    assert page.locator("#results .id").all_inner_texts() == ["PROP-005-n5-101010"]
    page.click("nav a[href='#waiting']")
    assert page.is_visible("#waiting")

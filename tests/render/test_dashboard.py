import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from helpers import proposal

HOSTILE = "<script>document.title = 'ran'</script> | <img src=x>"


@pytest.fixture
def busy(repo):
    for number in range(1, 121):
        stem = f"PROP-{number:03}-n{number}-101010"
        fields = {"title": f'"{HOSTILE}"'} if number == 1 else {"title": f"Topic{number}x", "status": "accepted"}
        wrong_id = {"id": stem[:8]} if number > 60 else {}
        repo.write({f"proposals/{stem}.md": proposal(stem, **fields, **wrong_id)})
    sleeper = "PROP-121-z-101010"
    repo.commit({f"proposals/{sleeper}.md": proposal(sleeper, status="deferred", deferred_until="2020-01-01")})
    repo.branch("side", {"proposals/PROP-123-theirs-101010.md": ""})
    repo.branch("rival", {"proposals/PROP-002-rival-101010.md": ""})
    repo.ok("allocate", "later", "--reserve")
    repo.ok("report")
    return repo


def test_markdown_is_most_urgent_first_and_caps_everything_but_errors(busy):
    text = busy.read("reports/dashboard.md")
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        "Integrity errors", "Waiting for a decision", "Woken deferrals", "Held elsewhere", "Warnings", "The sequence", "The rest",
    ]  # fmt: skip
    assert text.count("floodmark migrate") == 60
    assert "69 more are left out" in text
    assert "<script>" not in text


def test_the_page_in_a_real_browser(busy):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    address, problems, requests = (busy.path / "reports/dashboard.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 375, "height": 700})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)

        def visible(section):
            return page.locator(f"#{section} li:visible").count()

        assert page.title() == "project · floodmark"
        assert page.inner_text("#waiting li b") == HOSTILE
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert visible("errors") == 60
        assert visible("rest") == 50
        assert page.inner_text("#rest .more span") == "69 more left out."
        cells = {
            state: page.locator(f".cells .{state}").all_inner_texts()
            for state in ("colliding", "spent", "elsewhere", "reserved")
        }
        assert cells == {"colliding": ["2"], "spent": ["122"], "elsewhere": ["123"], "reserved": ["124"]}
        page.fill("#search", "topic3X")
        assert visible("errors") == 60
        assert visible("waiting") == 0
        assert page.locator("#rest li:visible b").all_inner_texts() == ["Topic3x"]
        page.select_option("#status", "proposed")
        assert page.is_visible("#nothing")
        page.fill("#search", "")
        assert visible("waiting") == 1
        assert visible("rest") == 0
        page.select_option("#status", "")
        page.click("#rest button")
        assert visible("rest") == 119
    assert problems == []
    assert requests == [address]

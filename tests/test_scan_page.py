import json
import re
import shutil

import pytest
from samples import CHECKSUM, EDITED_WRAP, RETRY, WRAP
from workspace import java_class

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

MARKUP = "</script><!-- <b id=injected>$data</b>"


@pytest.fixture
def report(repo, tmp_path):
    repo.write("billing/src/A.java", java_class("A", WRAP, CHECKSUM.replace("sum = 0;", f"sum = 0; // {MARKUP}")))
    repo.write("shop/src/B.java", java_class("B", EDITED_WRAP))
    repo.commit()
    repo.write("billing/src/cards/C.java", java_class("C", CHECKSUM))
    repo.write("shop/src/test/T.java", java_class("T", RETRY) + java_class("U", RETRY))
    repo.write(".clonegate.toml", f'[[budget]]\npaths = ["*", "{MARKUP}"]\nmax-total = 3\n')
    repo.commit()
    assert repo.run("scan", "--history", "--format", "html", "--output", tmp_path / "scan.html").returncode == 1
    return tmp_path / "scan.html"


@pytest.fixture
def page():
    """It must raise no error and load nothing but itself."""
    trouble = []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        yield page
    assert trouble == []


def test_search_filters_map_trend_and_code(report, page):
    page.goto(report.as_uri())
    groups = page.locator(".group")
    expect(groups).to_have_count(3)
    expect(page.locator(".budget.over")).to_contain_text("over by 1")
    expect(page.locator("#trend")).to_contain_text("Cloned methods: 2 to 6")

    page.select_option("#type", "T3")
    expect(groups).to_have_count(1)
    expect(page.locator("#sides tr", has_text="line.setLength(0)")).to_contain_text("row.setLength(0)")
    expect(page.locator("#sides tr", has_text="requireNonNull").locator("td.absent")).to_have_count(2)
    page.select_option("#type", "")

    page.select_option("#code", "test")
    expect(groups).to_have_text([re.compile("withRetries")])
    page.select_option("#code", "")

    page.click('#map [data-folder="billing/src/cards"]')
    expect(groups).to_have_text([re.compile("passesLuhn")])
    page.click("#folder")
    page.click('#modules [data-module="shop"]')
    expect(groups).to_have_count(2)
    page.select_option("#module", "")

    page.fill("#search", "DOUBLED injected")
    expect(groups).to_have_count(1)
    expect(page.locator("#sides")).to_contain_text(MARKUP)
    expect(page.locator("#budgets")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    page.fill("#search", "no such word")
    expect(page.locator("#count")).to_have_text("0 of 3 groups")


def test_thousands_of_groups_are_drawn_a_page_at_a_time(report, page):
    html = report.read_text(encoding="utf-8")
    stored = re.search(r'type="application/json">(.*?)</script>', html)[1]
    data = json.loads(stored)
    data["groups"] = [data["groups"][0] | {"id": f"g{number}x"} for number in range(6000)]
    report.write_text(html.replace(stored, json.dumps(data).replace("<", "\\u003c")), encoding="utf-8")
    page.goto(report.as_uri())
    expect(page.locator("#count")).to_have_text("6,000 of 6,000 groups")
    expect(page.locator(".group")).to_have_count(100)
    page.locator(".group").last.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".group")).to_have_count(200)
    assert page.url.endswith("#g100x")
    page.reload()
    expect(page.locator(".group").nth(100)).to_have_attribute("aria-current", "true")
    page.fill("#search", "g5999x")
    expect(page.locator(".group")).to_have_count(1)

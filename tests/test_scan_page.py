import json
import re
import shlex
from types import SimpleNamespace

import pytest
from browsers import Chromium, chromium, firefox, watched_page
from conftest import isolate
from samples import RETRY
from shop import SLUG, shop_class, shop_path, total, write_shop
from workspace import Repo, java_class

MARKUP = "</script><!-- <b id=injected>$data ##[group] withRetries</b>"
LONG_NAME = "AbstractSeasonalWholesalePromotionCollectionsController"
CHOSEN_GROUP, CHOSEN_MEMBER = (f"#{id_} [aria-selected=true] > :first-child" for id_ in ("groups", "members"))
# The lowest contrast of any text against the nearest background that is painted behind it.
LOWEST_CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const painted = (colour) => {
    pen.clearRect(0, 0, 1, 1); pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data];
  };
  const light = (colour) => painted(colour).slice(0, 3).map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return painted(colour)[3] ? colour : behind(node.parentElement);
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  return [...document.body.querySelectorAll("*")].filter((node) => hasText(node) && node.checkVisibility())
    .map((node) => {
      const style = getComputedStyle(node);
      const ratio = light(node instanceof SVGElement ? style.fill : style.color) / light(behind(node));
      return [Math.max(ratio, 1 / ratio), node.textContent];
    }).sort((one, other) => one[0] - other[0])[0];
}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory)
        repo = Repo.create(folder / "shop")
        marked_up = [SLUG.replace("new StringBuilder()", f"new StringBuilder({json.dumps(MARKUP)})")]
        write_shop(repo, **{"catalog.Brands": marked_up, f"catalog.{LONG_NAME}": [SLUG]})
        repo.write("src/test/java/T.java", java_class("T", RETRY) + java_class("U", RETRY))
        repo.write(".clonegate.toml", '[[budget]]\npaths = ["*"]\nmax-total = 10\n')
        repo.commit()
        repo.git("remote", "add", "origin", "https://someone:secret@github.example/acme/shop.git")
        repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
        repo.write(shop_path("orders.Quote"), shop_class("orders.Quote", total("quoted")))
        (repo.root / "Wide.java").write_text("class Wide {}", encoding="utf-16")
        options = ("--history", "--base", "HEAD", "--tests", "warn", "--threshold", "0.5")
        found = repo.json("scan", *options, "--report", f"html={folder / 'scan.html'}")
    groups = {group["members"][0]["name"].partition(".")[2]: group for group in found["groups"]}
    return SimpleNamespace(repo=repo, file=folder / "scan.html", url=(folder / "scan.html").as_uri(), groups=groups)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def fox():
    with firefox() as reader:
        yield reader


@pytest.fixture
def page(browser):
    with watched_page(browser, permissions=["clipboard-read", "clipboard-write"]) as opened:
        yield opened


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    return Chromium(request.getfixturevalue("page")) if request.param == "chromium" else request.getfixturevalue("fox")


def compared(reader):
    return reader.texts("#sides .head .name")


def view(reader):
    controls = reader.value("[...document.querySelectorAll('#filters input, #filters select')].map((c) => c.value)")
    return controls, reader.texts(".group > .name"), reader.texts(CHOSEN_MEMBER), compared(reader)


def test_the_address_holds_every_choice_and_history_follows(report, reader):
    reader.open(report.url)
    views = [view(reader)]
    for choose in (
        lambda: reader.click(f".group[data-id='{report.groups['totalOf']['id']}']"),
        lambda: reader.click("#members-3"),
        lambda: reader.click("#members-0"),
        lambda: reader.choose("#only", "helper"),
        lambda: reader.click("#clear"),
        lambda: reader.click("#folders [data-name$='catalog']"),
        lambda: reader.click("#search") or reader.type("Products"),
    ):
        before = reader.address()
        choose()
        assert reader.address() != before
        views.append(view(reader))
    assert len(set(map(str, views))) >= 6
    addresses = []
    for expected in reversed(views[:-1]):
        addresses.append(reader.address())
        reader.back()
        reader.sees(lambda: view(reader), expected)
    reader.forward()
    reader.sees(lambda: view(reader), views[1])
    for address, expected in zip(addresses, reversed(views), strict=False):
        reader.open(address)
        assert view(reader) == expected


def test_every_id_in_the_json_links_to_its_own_pair(report, reader):
    reader.open(report.url)
    assert any(len(group["pairs"]) >= len(group["members"]) for group in report.groups.values())
    for group in report.groups.values():
        for pair in group["pairs"]:
            reader.value(f"location.hash = {pair['id']!r}")
            reader.sees(
                lambda: sorted(compared(reader)), sorted(group["members"][at]["name"] for at in pair["members"])
            )
        reader.value(f"location.hash = {group['id']!r}")
        reader.sees(lambda: reader.texts(CHOSEN_GROUP), [group["members"][0]["name"]])


def test_an_unknown_id_is_said_to_be_so_and_a_filtered_one_is_revealed(report, reader):
    reader.open(f"{report.url}#0badf00d")
    assert "Nothing in this report has the ID 0badf00d" in reader.texts("#notice")[0]
    assert (reader.texts(CHOSEN_GROUP), compared(reader)) == ([], [])
    reader.open(f"{report.url}#group={report.groups['totalOf']['id']}&search=slug")
    assert "does not pass the filters" in reader.texts("#notice")[0] and "Prices.totalOf" in compared(reader)
    reader.click("#notice button")
    assert (reader.texts("#notice"), reader.texts(CHOSEN_GROUP)) == ([""], ["Prices.totalOf"])


def test_the_keyboard_reaches_everything_with_one_stop_for_each_list(report, reader):
    reader.open(report.url)
    reader.press("Tab", "Enter")
    assert reader.focus() == "groups"
    names = reader.texts(".group > .name")
    reader.press("End", "ArrowUp")
    assert reader.texts(CHOSEN_GROUP) == [names[-2]]
    reader.back()  # a run of keys is one step
    reader.sees(lambda: reader.texts(CHOSEN_GROUP), [names[0]])
    reader.press("Tab", "Tab")
    assert reader.focus() == "members"
    reader.press("End")
    assert compared(reader)[1] == reader.texts("#members .name")[-1]
    reader.press("Enter")
    assert reader.focus() == "comparison"
    reader.press("/")
    reader.type("slugOf")
    reader.press("Enter")
    assert (reader.focus(), len(reader.texts(".group"))) == ("groups", 1)

    reader.open(report.url)
    reader.value("document.getElementById('folders').focus()")
    reader.press("End", "Home", "Enter")
    assert "folder=src" in reader.address() and len(reader.texts(".group")) < len(names)
    reader.press("Tab", "Tab")
    assert reader.focus() == "search"


@pytest.mark.parametrize(
    "words",
    [
        "Invoice",
        "shop.billing.Invoice",
        "shop.billing.Invoice#netTotal",
        "Invoice.netTotal(List)",
        "Invoice.java:14",
        "at shop.billing.Invoice.netTotal(Invoice.java:14)",
    ],
)
def test_a_search_takes_any_spelling_and_selects_the_hit(report, page, words):
    page.goto(report.url)
    page.fill("#search", words)
    reader = Chromium(page)
    assert reader.texts(".group > .name") == ["Prices.totalOf"] and compared(reader)[1] == "Invoice.netTotal"


def test_a_name_outranks_a_larger_group_that_only_mentions_it_and_filters_clear(report, page):
    reader = Chromium(page)
    page.goto(report.url)
    everything = reader.texts(".group > .name")
    page.fill("#search", "findReturned")
    assert compared(reader)[1] == "Orders.findReturnedOrders"
    page.select_option("#order", "members")
    page.fill("#search", "withRetries")  # which a string in a group of three holds too
    assert [name.partition(".")[2] for name in reader.texts(".group > .name")] == ["withRetries", "slugOf"]
    page.fill("#search", "Invoice.java:2")
    assert reader.texts("#notice") == ["No group passes these filters. Clear the filters"]
    page.click("#clear")
    page.select_option("#code", "test")
    assert reader.texts(".group > .name") == ["T.withRetries"]
    page.click("#clear")
    page.select_option("#only", "change")
    assert reader.texts(".group > .name") == ["Prices.totalOf"]
    page.click("#clear")
    page.click('#map [data-folder$="catalog"]')
    assert [name.partition(".")[2] for name in reader.texts(".group > .name")] == ["slugOf"]
    page.click("#folder")
    assert reader.texts(".group > .name") == everything


def test_the_page_shows_advice_values_marks_causes_and_text_as_text(report, page):
    reader = Chromium(page)
    page.goto(f"{report.url}#search=Invoice.netTotal")
    assert reader.texts("#sides mark")[-1] == "HALF_EVEN" and "HALF_UP" in reader.texts("#sides mark")
    assert reader.texts(".values tr:last-child > *") == ["Invoice.netTotal", "RoundingMode.HALF_EVEN"]
    group = report.groups["totalOf"]
    [pair] = [p for p in group["pairs"] if p["id"] == page.locator("[data-verb]").first.get_attribute("data-id")]
    assert page.inner_text("#advice").lower() == pair["advice"]["text"].replace("`", "").lower() + "."
    assert "Wide.java" in page.inner_text("#warnings") and "over by 1" in page.inner_text("#budgets")
    page.click("#budgets a")
    reader.sees(lambda: "Quote.quoted" in compared(reader), True)
    assert "Cloned methods: 12 to 13" in page.inner_text("#trend") and "now" in reader.texts("#trend text")
    assert max(float(tick[:-1]) for tick in reader.texts(".tick") if tick.endswith("%")) == 100
    page.fill("#search", "injected")
    assert MARKUP in page.inner_text("#sides") and not reader.texts("#injected")
    assert "##[" not in report.file.read_text(encoding="utf-8")


def test_only_files_that_the_remote_has_are_linked_and_no_password_is(report, page):
    page.goto(f"{report.url}#search=Quote.quoted")
    commit = report.repo.git("rev-parse", "HEAD").stdout.strip()
    [link] = page.locator("#sides a").all()
    expected = f"https://github.example/acme/shop/blob/{commit}/{shop_path('core.Prices')}#L10-L20"
    assert link.get_attribute("href") == expected and "secret" not in report.file.read_text(encoding="utf-8")


def test_the_copied_commands_work(report, page, tmp_path):
    def copied(button):
        page.get_by_label(button).last.click()
        return page.evaluate("navigator.clipboard.readText()")

    repo = report.repo.clone(tmp_path / "clone")
    page.goto(f"{report.url}#search=withRetries")
    assert f"pair={report.groups['withRetries']['id']}" in copied("Copy a link")
    page.click("#keep summary")
    assert "accept" not in copied("Copy the command") and Chromium(page).focus() == "reason"
    page.keyboard.type('-it\'s $HOME "x"')
    words = shlex.split(copied("Copy the command"))
    assert "--threshold=0.5" in words and repo.run(*words[1:]).returncode == 0
    [decision] = (repo.root / ".clonegate/decisions").iterdir()
    assert json.dumps('-it\'s $HOME "x"') in decision.read_text()
    page.fill("#search", "Orders.findShippedOrders")
    assert repo.run(*shlex.split(page.locator("[data-verb=fix]").first.inner_text())[1:]).returncode == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_narrow_screen_stacks_the_code_cuts_no_name_and_has_contrast(report, browser, scheme):
    with watched_page(browser, viewport={"width": 390, "height": 800}, color_scheme=scheme) as page:
        for words in ("Refund", "injected"):
            page.goto(f"{report.url}#search={words}")
            ratio, text = page.evaluate(LOWEST_CONTRAST)
            assert ratio >= 4.5, text
        upper, lower = (side.bounding_box() for side in page.locator(".side").all())
        assert upper["y"] + upper["height"] <= lower["y"] and upper["width"] > 330
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        name = page.locator("#members .name", has_text=LONG_NAME).bounding_box()
        assert 0 < name["x"] < name["x"] + name["width"] < 390


def test_a_long_folder_shows_its_module_and_its_end(report, page, tmp_path):
    deep = "apps/store/src/main/java/org/example/with/a/very/long/package/shop"
    html = report.file.read_text(encoding="utf-8").replace('"src/main/java/shop', f'"{deep}')
    (tmp_path / "deep.html").write_text(html, encoding="utf-8")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "deep.html").as_uri())
    module, package = page.locator("#folders [data-name$='catalog'] .clip").all()
    assert module.inner_text() == "store" and module.evaluate("(node) => node.scrollWidth <= node.clientWidth")
    assert package.inner_text().endswith("shop/catalog") and package.bounding_box()["width"] > 120


def test_a_scan_that_read_nothing_says_so(repo, page, tmp_path):
    (repo.root / "Wide.java").write_text("class Wide {}", encoding="utf-16")
    repo.run("scan", "--format", "html", "--output", tmp_path / "empty.html")
    page.goto((tmp_path / "empty.html").as_uri())
    text = page.inner_text("body")
    assert "Scanned nothing" in text and "Wide.java" in text and "No clones" not in text


def test_thousands_of_groups_are_drawn_a_page_at_a_time(report, page, tmp_path):
    html = report.file.read_text(encoding="utf-8")
    stored = re.search(r'type="application/json">(.*?)</script>', html)[1]
    data = json.loads(stored)
    group = data["groups"][-1]
    data["groups"] = [group | {"id": f"g{n}", "pairs": [group["pairs"][0] | {"id": f"g{n}"}]} for n in range(6000)]
    (tmp_path / "large.html").write_text(
        html.replace(stored, json.dumps(data | {"since": None}).replace("<", "\\u003c")), encoding="utf-8"
    )
    page.goto((tmp_path / "large.html").as_uri())
    assert (page.inner_text("#count"), page.locator(".group").count()) == ("6,000 of 6,000 groups", 100)
    page.locator(".group").last.click()
    page.keyboard.press("ArrowDown")
    assert page.locator(".group").count() == 200 and page.url.endswith("pair=g100")
    page.reload()
    assert page.locator(".group").nth(100).get_attribute("aria-selected") == "true"

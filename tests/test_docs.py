"""The manual's links lead somewhere, and the README names every page."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").rglob("*.md"))


def links_in(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, heading


def headings_in(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_has_its_file_and_heading():
    links = [(page.name, *link) for page in (ROOT / "README.md", *PAGES) for link in links_in(page)]
    broken = [(name, to.name, at) for name, to, at in links if not to.exists() or (at and at not in headings_in(to))]
    assert links and not broken


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in links_in(ROOT / "README.md")}

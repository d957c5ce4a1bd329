import pytest
from samples import CHECKSUM, WRAP
from workspace import assert_refused, java_class

SETTINGS = """\
# Owned by the platform team.
[[budget]]
paths = ["*"]
max-total   = 1_000  # lowered each Friday

[[budget]]  # the shop
paths = ["shop/"]
max-total = 1
"""


@pytest.fixture
def cloned(project):
    """Two cloned methods under `shop/`, two elsewhere, and two in test code."""
    project.write("shop/Copies.java", java_class("Copies", WRAP, CHECKSUM))
    for name in ("OneTest", "TwoTest"):
        project.write(f"src/test/java/{name}.java", java_class(name, WRAP))
    project.write(".clonegate.toml", SETTINGS)
    return project


def test_the_broken_budget_is_named_with_its_excess(cloned):
    done = cloned.run("scan")
    assert done.returncode == 1
    assert "error[max-total]: budget 2 (shop/) is over by 1: 2 cloned methods, 1 allowed" in done.stdout
    assert [(b["cloned_methods"], b["over_by"]) for b in cloned.json("scan")["budgets"]] == [(2, 0), (2, 1)]
    assert cloned.json("scan", "--tests", "fail")["budgets"][0]["cloned_methods"] == 4
    assert cloned.run("scan", "--format", "html").returncode == 1
    assert cloned.run("scan", "--mode", "warn").returncode == 0
    assert cloned.run("scan", "src").returncode == 0


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_ratchet_lowers_never_raises_and_keeps_every_other_byte(cloned, mark, line_end):
    before = mark + SETTINGS.replace("\n", line_end)
    cloned.write(".clonegate.toml", before)
    done = cloned.run("scan", "--ratchet")
    assert done.returncode == 1 and "lowered from 1,000 to 2" in done.stdout
    assert (cloned.root / ".clonegate.toml").read_bytes() == before.replace("1_000", "2").encode()


def test_the_ratchet_refuses_a_count_that_a_plain_scan_would_not_give(cloned):
    assert_refused(cloned.run("scan", "--ratchet", "--exclude", "shop/"), "--exclude")
    assert (cloned.root / ".clonegate.toml").read_text() == SETTINGS
    cloned.write(".clonegate.toml", "")
    assert_refused(cloned.run("scan", "--ratchet"), "no `max-total`")


def test_a_budget_that_covers_no_file_is_pointed_out(cloned):
    cloned.write(".clonegate.toml", SETTINGS.replace("shop/", "shpo/"))
    assert cloned.json("scan")["notices"] == ["`shpo/` in a budget matches no Java file"]
    cloned.write(".clonegate.toml", SETTINGS.replace("shop/", "*.java"))
    assert cloned.json("scan")["notices"] == ["no scanned file falls under the budget for *"]


def test_one_scan_writes_several_reports(cloned, tmp_path):
    formats = ("html", "sarif", "gitlab", "markdown", "outputs")
    done = cloned.run("scan", "--ci", "--format", "github", *(f"--report={name}={tmp_path / name}" for name in formats))
    assert done.returncode == 1 and "::error file=.clonegate.toml" in done.stdout
    assert all("over by 1" in (tmp_path / name).read_text(encoding="utf-8") for name in formats[:-1])


@pytest.mark.parametrize("damage", [lambda text: text.encode("utf-16"), lambda text: text.replace("(", "<<", 1)])
def test_the_ratchet_lowers_nothing_while_a_file_cannot_be_read(cloned, damage):
    cloned.write("shop/Copies.java", damage(java_class("Copies", WRAP, CHECKSUM)))
    assert_refused(cloned.run("scan", "--ratchet"), "shop/Copies.java")
    assert (cloned.root / ".clonegate.toml").read_text() == SETTINGS

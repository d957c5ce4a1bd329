"""`released/` holds settings and decisions as release 0.1.0 wrote them, and their code. Never write them again."""

import shutil
from pathlib import Path

import pytest
from samples import CHECKSUM, RENAMED_WRAP, renamed

from clonegate.config import Settings, parse_settings
from clonegate.records.policy import Budget

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def adopted(repo):
    shutil.copytree(RELEASED, repo.root, dirs_exist_ok=True)
    repo.stage()
    return repo


def test_every_setting_opens():
    assert parse_settings((RELEASED / ".clonegate.toml").read_bytes()) == Settings(
        threshold=0.6,
        min_tokens=30,
        exclude=("vendor/", "!vendor/ours/"),
        tests="fail",
        encoding="windows-1252",
        apart=(("jre/", "android/"),),
        budgets=(Budget(("legacy/",), 2, 40),),
    )


def test_every_decision_opens_whole_and_still_settles_its_clones(adopted):
    listed = adopted.json("suppressions")["suppressions"]
    assert {(d["reason"], d["until"], d["not_a_clone"], d["status"], len(d["methods"])) for d in listed} == {
        ("one for each card scheme", None, False, "active", 3),
        ('going "away" \N{EN DASH} soon', "2999-12-31", False, "active", 2),
        ("parsers differ by design", None, False, "active", 2),
        ("another job", None, True, "active", 2),
    }
    assert adopted.found() == [] and adopted.json("scan")["groups"] == []


def test_a_stored_decision_follows_a_move_but_covers_no_further_copy(adopted):
    adopted.commit()
    adopted.commit(Fold=None, Moved=renamed(RENAMED_WRAP, fold="refold"))
    assert adopted.json("scan")["groups"] == []
    adopted.stage(Cards4=CHECKSUM)
    assert adopted.found() == ["Cards4.passesLuhn"]

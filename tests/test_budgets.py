"""Path budgets, paths set apart, and changes that loosen the gate."""

import os

import pytest
from samples import CHECKSUM, EDITED_WRAP, RENAMED_WRAP, RETRY, WRAP, renamed

BUDGETS = """
[[budget]]
paths = ["src/"]
max-new = 5

[[budget]]
paths = ["Mail*.java"]
max-new = 1

[[budget]]
paths = ["*"]
max-total = 100
"""


def test_a_finding_counts_against_the_last_matching_budget(repo):
    repo.write(".clonegate.toml", BUDGETS)
    repo.commit(Text=WRAP, Card=CHECKSUM)
    repo.stage(Mail=RENAMED_WRAP, Iban=renamed(CHECKSUM, passesLuhn="isValid"))
    assert repo.run("check").returncode == 0
    repo.stage(Mailer=EDITED_WRAP)
    done = repo.run("check")
    assert done.returncode == 1
    assert "Over budget: 2 new clones in Mail*.java, 1 allowed (1 over)." in done.stdout
    assert "warning[new-clone]: `Iban.isValid`" in done.stdout
    assert repo.json("check")["budgets"] == [
        {"paths": ["Mail*.java"], "max_new": 1, "new": 2, "over_by": 1},
        {"paths": ["src/"], "max_new": 5, "new": 1, "over_by": 0},
    ]


def test_paths_set_apart_match_everything_but_each_other(repo):
    repo.write(".clonegate.toml", 'apart = [["Jre*.java", "Android*.java"]]')
    repo.commit(JreText=WRAP, Card=CHECKSUM)
    repo.stage(AndroidText=WRAP, AndroidCard=CHECKSUM)
    assert repo.found() == ["AndroidCard.passesLuhn"]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("[[budget]]\nmax-new = 1", "`paths`"),
        ('[[budget]]\npaths = ["a/"]', "no limit"),
        ('[[budget]]\npaths = ["a/"]\nmax-total = -1', "`max-total`"),
        ('[[budget]]\npaths = ["a/"]\nmax-new = 1\nmode = "warn"', "above the first [[budget]]"),
        ('[budget]\npaths = ["a/"]', "[[budget]]"),
        ('apart = ["a/", "b/"]', "`apart`"),
    ],
)
def test_a_bad_table_is_named(repo, settings, named):
    repo.write(".clonegate.toml", settings)
    done = repo.run("check")
    assert done.returncode == 2
    assert named in done.stderr


def test_loosened_settings_are_named_without_loading_numpy(repo):
    repo.write(".clonegate.toml", BUDGETS)
    repo.commit(Text=WRAP)
    repo.write(".clonegate.toml", 'mode = "warn"\nexclude = ["old/"]' + BUDGETS.replace("= 1", "= 2"))
    repo.stage()
    done = repo.run("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "clonegate.gate.loosening" in done.stderr and "numpy" not in done.stderr
    for phrase in ("`mode` to warn", "old/", "`max-new` of Mail*.java from 1 to 2", "`max-total` of * from 100 to 200"):
        assert phrase in done.stdout
    repo.commit()
    repo.write(".clonegate.toml", BUDGETS)
    repo.stage()
    assert repo.json("check")["loosened"] == []


def test_only_the_change_that_adds_a_marker_is_told(repo):
    marked = "    // clonegate: ignore frozen" + WRAP
    repo.commit(Text=WRAP)
    repo.stage(Text=marked)
    assert "This change silences `Text.wrap` in the source." in repo.run("check").stdout
    repo.commit()
    repo.stage(Text=marked + RETRY)
    assert repo.json("check")["loosened"] == []

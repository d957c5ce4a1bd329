"""`clonegate compare`, in a plain folder."""

import pytest
from samples import CHECKSUM, EDITED_WRAP, TINY, WRAP, renamed
from workspace import Repo, assert_refused, java_class

LARGEST = """
    static int largest(int[] values) {
        int best = values[0];
        for (int i = 1; i < values.length; i++) {
            if (values[i] > best) {
                best = values[i];
            }
        }
        return best;
    }
"""


@pytest.fixture
def folder(tmp_path):
    folder = Repo(tmp_path)
    members = {"Text": WRAP, "Copy": EDITED_WRAP, "Cards": CHECKSUM, "Tiny": TINY + TINY}
    members["Numbers"] = LARGEST + renamed(LARGEST, int="long").replace("long i ", "int i ")
    for name, code in members.items():
        folder.write(f"{name}.java", java_class(name, code))
    return folder


def test_a_clone_is_shown_side_by_side(folder):
    done = folder.run("compare", "Text.java:9", "Copy.java:21")
    assert done.returncode == 0 and done.stdout.startswith("Clone (T3, edited)")
    [added] = [line for line in done.stdout.splitlines() if " ~ " in line and "requireNonNull" in line]
    assert added.split() == ["~", "8", "Objects.requireNonNull(prose);"]


def test_the_order_does_not_change_the_verdict(folder):
    one, other = (
        folder.json("compare", *places) for places in (["Text.java:5", "Copy.java:5"], ["Copy.java:5", "Text.java:5"])
    )
    assert one["clone"] and (one["type"], one["score"]) == (other["type"], other["score"])
    assert one["methods"] == other["methods"][::-1]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["Text.java:5", "Cards.java:5"], "different jobs"),
        (["Numbers.java:5", "Numbers.java:15"], "`int` here is `long` there"),
        (["Tiny.java:5", "Tiny.java:7"], "`min-tokens`"),
        (["Text.java:5", "Text.java:9"], "the same method"),
        (["Text.java:5", "Copy.java:5", "--types", "t1"], "`types` leaves out T3"),
    ],
)
def test_a_no_is_explained(folder, arguments, why):
    done = folder.run("compare", *arguments)
    assert done.returncode == 0 and done.stdout.startswith("Not a clone") and why in done.stdout


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("Text.java", "not FILE:LINE"),
        ("Text.java:five", "not FILE:LINE"),
        ("Text.java:1", "The nearest is `wrap` at line 5"),
        ("Absent.java:5", "cannot read Absent.java"),
        (".:5", "cannot read"),
    ],
)
def test_bad_places(folder, place, cause):
    assert_refused(folder.run("compare", place, "Copy.java:5"), cause)


def test_places_as_editors_and_reports_print_them(folder):
    answer = folder.json("compare", "Text.java:5:12", "Copy.java:5-21")
    assert [method["name"] for method in answer["methods"]] == ["Text.wrap", "Copy.fold"]

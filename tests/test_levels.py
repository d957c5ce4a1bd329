"""What stops a commit, and what is only a note."""

import numpy as np
import pytest
from in_process import report_of
from invented import invented_classes
from samples import OVERDUE, REWRITTEN_OVERDUE, WRAP, renamed
from workspace import path_of

from clonegate.detect.evidence import Pairs
from clonegate.detect.surroundings import disputable
from clonegate.java.methods import parse_snippet
from clonegate.model.bundle import default_model, save_model

VALIDATION = """
    static void validate(Order order) {
        Preconditions.checkNotNull(order.id(), "id");
        Preconditions.checkArgument(order.quantity() > 0 && order.quantity() < MAX, "quantity");
        Preconditions.checkState(order.created().isBefore(Instant.now()), "created");
    }
"""
SHORT = "\n    int shard(String key) { return key.isEmpty() ? 0 : Math.abs(key.hashCode()) % shards.size(); }\n"
DELEGATION = (
    "\n    Page find(String name, int from, int size) { return store.find(tenant, name, from, size, false); }\n"
)
ASSIGNMENT = "\n    void set(int a, int b, int c) { this.a = a; this.b = b; this.c = c; this.dirty = true; }\n"
ENTITY_EQUALS = """
    @Override
    public final boolean equals(Object other) {
        if (this == other) return true;
        if (other == null) return false;
        Class<?> theirs = other instanceof Proxy p ? p.initializer().persistentClass() : other.getClass();
        Class<?> ours = this instanceof Proxy p ? p.initializer().persistentClass() : this.getClass();
        if (ours != theirs) return false;
        Old that = (Old) other;
        return getId() != null && Objects.equals(getId(), that.getId());
    }
"""


def scoring_everything(repo, score, **changes):
    flat = np.array([[0, 1], [score, score]], np.float32)
    save_model(default_model()._replace(id=f"flat-{score}", calibration=flat, **changes), repo.root / "flat.model")
    return "--model", "flat.model"


def test_a_doubtful_finding_is_a_note_unless_a_threshold_was_set(repo):
    repo.commit(Old=OVERDUE)
    repo.stage(New=REWRITTEN_OVERDUE)
    model = scoring_everything(repo, 0.56)
    report = report_of(repo, "check", *model)
    assert report["passed"] and [(f["counted"], f["exemption"]) for f in report["findings"]] == [(False, "doubtful")]
    assert report_of(repo, "scan", *model)["groups"] == []
    assert not report_of(repo, "check", *model, "--threshold=0.55")["passed"]
    assert report_of(repo, "check", *model, "--threshold=0.6")["findings"] == []


def test_an_accepted_finding_is_listed_beside_its_note(repo):
    repo.commit(Old=OVERDUE, Other=REWRITTEN_OVERDUE)
    repo.stage(New=OVERDUE)
    model = scoring_everything(repo, 0.56)
    sure, note = report_of(repo, "check", *model)["findings"]
    assert repo.run("accept", sure["id"], "--reason", "they will part", *model).returncode == 0
    report = report_of(repo, "check", *model)
    assert [[each["id"] for each in report[key]] for key in ("accepted", "findings")] == [[sure["id"]], [note["id"]]]


def test_a_note_is_patched_only_if_it_is_named(repo):
    repo.commit(Old=WRAP + renamed(WRAP.replace("+ 1", "+ 2"), wrap="other"))
    repo.stage(New=WRAP.replace("+ 1", "+ 3"))
    model = scoring_everything(repo, 0.6)
    [note] = report_of(repo, "check", *model)["findings"]
    assert note["exemption"] == "doubtful" and not note["advice"]["fixable"]
    assert repo.run("fix", "--diff", *model).stdout == ""
    assert path_of("New") in repo.run("fix", note["id"], "--diff", *model).stdout


@pytest.mark.parametrize(
    ("old", "new", "stops"),
    [
        (VALIDATION, VALIDATION, True),
        (VALIDATION, renamed(VALIDATION, validate="check", order="purchase"), True),
        (SHORT, SHORT, True),
        (DELEGATION, DELEGATION, False),
        (ASSIGNMENT, ASSIGNMENT, False),
    ],
    ids=["validation", "renamed", "short", "delegation", "assignment"],
)
def test_an_exact_copy_with_logic_stops_whatever_the_forest_says(repo, old, new, stops):
    repo.commit(Old=old)
    repo.stage(New=new)
    assert report_of(repo, "check", *scoring_everything(repo, 0), "--min-tokens=20")["passed"] != stops


def test_the_equals_of_another_entity_stops_nothing(repo):
    repo.commit(Old=ENTITY_EQUALS)
    repo.stage(New=renamed(ENTITY_EQUALS, Old="New"))
    assert report_of(repo, "check")["passed"]


def test_what_many_methods_share_scores_lower_and_unrelated_code_changes_nothing(repo):
    def score():
        return report_of(repo, "compare", f"{path_of('Old')}:6", f"{path_of('New')}:6", *model)["score"]

    repo.commit(Old=OVERDUE, New=renamed(OVERDUE, GRACE_DAYS="LEEWAY"))
    model = scoring_everything(repo, 0.85)
    repo.commit(**invented_classes())
    assert score() == 0.85
    repo.commit(**{f"Other{number}": renamed(OVERDUE, GRACE_DAYS=f"DAYS{number}") for number in range(20)})
    assert score() < 0.8


def test_a_dispute_lowers_pairs_that_share_the_same_and_no_others(repo):
    def variant(code, name):
        return renamed(code, GRACE_DAYS=name)

    disputed = [tuple(parse_snippet(variant(OVERDUE, name)) for name in ("ONE", "TWO"))]
    disputes = disputable(Pairs.of(disputed).shared_terms())
    repo.commit(Loans=variant(OVERDUE, "THREE"), Text=WRAP)
    repo.stage(Fines=variant(OVERDUE, "FOUR"), Prose=WRAP.replace("' '", "'_'"))
    findings = report_of(repo, "check", *scoring_everything(repo, 0.9, disputes=disputes))["findings"]
    assert {f["method"]["name"]: f["counted"] for f in findings} == {
        "Fines.overdueBorrowers": False,
        "Prose.wrap": True,
    }


def test_doubtful_matches_are_a_note_beside_a_sure_finding_and_only_in_json(repo):
    repo.commit(Same=OVERDUE, Alike=REWRITTEN_OVERDUE)
    repo.stage(New=OVERDUE)
    model = scoring_everything(repo, 0.56)
    listed = [(f["counted"], [m["name"] for m in f["matches"]]) for f in report_of(repo, "check", *model)["findings"]]
    assert listed == [(True, ["Same.overdueBorrowers"]), (False, ["Alike.lateReaders"])]
    assert "lateReaders" not in repo.run("check", *model).stdout


def test_a_faint_likeness_of_two_everyday_helpers_is_no_note(repo):
    old = "String dotted(String name) { return name.isEmpty() ? name : name.replace('-', '_').replace('/', '.'); }"
    new = "String folder(String path) { int at = path.lastIndexOf('/'); return at < 0 ? path : path.substring(0, at); }"
    repo.commit(Old=f"\n    public {old}\n")
    repo.stage(New=f"\n    public {new}\n")
    assert len(report_of(repo, "check", *scoring_everything(repo, 0.55))["findings"]) == 1
    assert report_of(repo, "check", *scoring_everything(repo, 0.45))["findings"] == []
    assert not report_of(repo, "check", *scoring_everything(repo, 0.45), "--threshold=0.4")["passed"]

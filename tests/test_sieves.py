"""A large scan judges only the pairs that a quick guess finds hopeful."""

from random import Random

import numpy as np
import pytest
from in_process import report_of, without_cache
from invented import invented_classes
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, REWRITTEN_OVERDUE, WRAP
from test_scan import HOST, OTHER_HOST
from workspace import java_class

from clonegate.detect import evidence, sifting
from clonegate.index.folders import index_contents
from clonegate.model.bundle import default_model, save_model
from clonegate.model.sieves import sieves_for

PLANTED = {"Text": WRAP + OVERDUE, "Copy": RENAMED_WRAP + CHECKSUM, "Edit": EDITED_WRAP + CHECKSUM}
PLANTED |= {"Rewrite": REWRITTEN_OVERDUE, "Host": HOST, "Other": OTHER_HOST}


@pytest.fixture
def scan(repo, monkeypatch):
    """A cold scan's pairs of planted methods, and how many pairs it judged."""
    repo.commit(**invented_classes(20), **PLANTED)
    judged, classify = [], evidence.classify
    monkeypatch.setattr(evidence, "classify", lambda model, pairs: judged.extend(pairs) or classify(model, pairs))

    def run(*flags, sifted):
        monkeypatch.setattr(sifting, "FEWEST_SIFTED", 1 if sifted else 10**9)
        judged.clear()
        with without_cache(repo):
            groups = report_of(repo, "scan", *flags)["groups"]
        planted = (group for group in groups if "Dock" not in group["members"][0]["name"])
        return {(pair["id"], pair["score"]) for group in planted for pair in group["pairs"]}, len(judged)

    return run


def test_the_shipped_sieves_are_those_of_the_shipped_model():
    assert sieves_for(default_model()), "`clonegate train --sources` writes both"


@pytest.mark.parametrize("flags", [(), ("--threshold", "0.5")])
def test_sifting_spares_work_and_keeps_copies_rewrites_and_blocks(scan, flags):
    (pairs, judged), (sifted_pairs, sifted_judged) = scan(*flags, sifted=False), scan(*flags, sifted=True)
    assert sifted_pairs == pairs and len(pairs) >= 5
    assert sifted_judged < 0.7 * judged


def test_nothing_is_sifted_for_a_very_low_threshold_or_another_model(scan, tmp_path):
    save_model(default_model()._replace(id="team"), tmp_path / "team.model")
    for flags in (("--threshold", "0.2"), ("--model", str(tmp_path / "team.model"))):
        assert scan(*flags, sifted=True) == scan(*flags, sifted=False)


def test_a_remembered_search_is_not_used_for_other_settings(project):
    project.commit(Copy=RENAMED_WRAP)
    assert report_of(project, "scan", "--min-tokens", "500")["groups"] == []
    assert len(report_of(project, "scan")["groups"]) == 1


def test_a_fitted_sieve_follows_the_model_on_another_project(tmp_path):
    pytest.importorskip("sklearn")
    from clonegate.detect.glances import as_rows, glances
    from clonegate.training.fit_sieves import fit_sieve, samples_of

    def sample(seed):
        classes = invented_classes(40, seed)
        classes |= {f"{name}Again": code.replace("total", "sum").replace("<", "<=") for name, code in classes.items()}
        files = {f"{name}.java": java_class(name, code).encode() for name, code in classes.items()}
        return samples_of(default_model(), index_contents(files, tmp_path / str(seed)), Random(0))[0]

    *seen, (detector, found, scores) = map(sample, range(3))
    guesses = fit_sieve(seen, 0.02, 0).guesses(as_rows(glances(detector.index, found)))
    assert np.corrcoef(guesses, scores)[0, 1] > 0.8

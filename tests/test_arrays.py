"""Seeded comparisons of the array code with plain Python, scipy and scikit-learn."""

import random
from itertools import combinations

import numpy as np
import pytest
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, TINY, WRAP, renamed
from workspace import java_class

from clonegate import ragged
from clonegate.detect.classify import rows_of
from clonegate.index import search
from clonegate.index.folders import index_contents
from clonegate.index.listing import Listing
from clonegate.index.segment import blob_keys
from clonegate.java.methods import parse_text
from clonegate.java.tokens import lex
from clonegate.model.bundle import default_model
from clonegate.scope import is_test
from clonegate.snapshot.blobs import blob_id

METHODS = [WRAP, RENAMED_WRAP, EDITED_WRAP, CHECKSUM, RETRY, OVERDUE, REWRITTEN_OVERDUE, TINY]


def ragged_of(lists):
    values = np.array([value for values in lists for value in values], np.int64)
    return ragged.Ragged(ragged.offsets_of([len(values) for values in lists]), values)


def lists_of(array):
    return [array.at(number).tolist() for number in range(array.size)]


def test_ragged_arrays_behave_like_lists_of_lists():
    chance = random.Random(1)
    for _ in range(200):
        lists = [chance.choices([0, 1, 2, 7, 2**32 - 1], k=chance.randrange(5)) for _ in range(chance.randrange(6))]
        array = ragged_of(lists)
        picks = chance.choices(range(len(lists)), k=chance.randrange(8)) if lists else []
        assert lists_of(array.take(np.array(picks, np.int64))) == [lists[pick] for pick in picks]
        assert lists_of(array.keep(array.values % 2 == 1)) == [[v for v in values if v % 2] for values in lists]
        assert lists_of(ragged.joined([array, array])) == lists + lists
        assert lists_of(ragged.grouped(array.owners(), array.values, array.size)) == [sorted(set(v)) for v in lists]


def test_sorted_array_helpers_agree_with_plain_python():
    chance = random.Random(2)
    for _ in range(200):
        values = chance.choices([0, 1, 2, 7, 2**32 - 1], k=chance.randrange(12))
        array, ordered, unique = np.array(values, np.int64), sorted(values), sorted(set(values))
        assert ragged.distinct(array).tolist() == unique
        assert [part.tolist() for part in ragged.numbered(array)] == [unique, [unique.index(v) for v in values]]
        assert ragged.ranks_in_runs(np.sort(array)).tolist() == [at - ordered.index(v) for at, v in enumerate(ordered)]
        located = ragged.locate(np.array(unique, np.int64), np.arange(9))
        assert located.tolist() == [unique.index(v) if v in unique else -1 for v in range(9)]


def test_a_patched_listing_equals_a_fresh_one():
    chance = random.Random(3)
    paths = [f"{folder}{name}.java" for folder in ("", "a/", "a b/", "src/test/") for name in "AZé\udcff"]
    for _ in range(60):
        files = {path: blob_id(chance.randbytes(1)) for path in chance.sample(paths, chance.randrange(10))}
        listing = Listing.from_arrays(Listing.of(files).to_arrays())
        for _ in range(3):
            changed = chance.sample(paths, chance.randrange(6))
            changes = {path: chance.choice([None, blob_id(chance.randbytes(1))]) for path in changed}
            listing = listing.patched(changes)
            files = {path: blob for path, blob in (files | changes).items() if blob}
            order = sorted(files, key=lambda path: path.encode(errors="surrogateescape"))
            assert [(listing.path(n), listing.blob(n)) for n in range(len(listing))] == [(p, files[p]) for p in order]
            assert listing.keys.tolist() == blob_keys([files[path] for path in order]).tolist()
            assert listing.in_tests.tolist() == [is_test(path) for path in order]
            assert [listing.find(path) for path in paths] == [order.index(p) if p in files else None for p in paths]


def variant(chance):
    """One of the samples, with some names changed and perhaps a statement dropped."""
    lines = chance.choice(METHODS).split("\n")
    if droppable := [line for line in lines if line.endswith(");") and chance.random() < 0.3]:
        lines.remove(droppable[0])
    code = "\n".join(lines)
    names = sorted({token for token in lex(code) if token.isalpha() and not token.islower()})
    return renamed(code, **{name: f"{name}{chance.randrange(3)}" for name in names if chance.random() < 0.3})


def test_no_feature_depends_on_the_order_of_the_pair():
    chance = random.Random(4)
    sources = [java_class(f"Class{number}", variant(chance), variant(chance)) for number in range(10)]
    methods = [m for number, source in enumerate(sources) for m in parse_text(f"{number}.java", source).methods]
    pairs = list(combinations(methods, 2))
    lexicon = default_model().lexicon
    rows = rows_of(lexicon, pairs)
    assert len(rows) > 100 and np.isfinite(rows).all()
    assert np.array_equal(rows, rows_of(lexicon, [pair[::-1] for pair in pairs]))


@pytest.mark.parametrize("find", [search.search, search.search_fingerprints])
def test_numpy_and_scipy_find_the_same_candidates(find, tmp_path, monkeypatch):
    chance = random.Random(5)
    files = {f"C{n}.java": java_class(f"C{n}", variant(chance), variant(chance)).encode() for n in range(40)}
    index = index_contents(files, tmp_path)
    queries = np.arange(len(index))
    monkeypatch.setattr(search, "BLOCK", 17)
    with_numpy = find(index, queries, 32)
    monkeypatch.setattr(search, "SCIPY_FROM", 0)
    assert len(with_numpy.queries) > 20
    assert all(map(np.array_equal, with_numpy, find(index, queries, 32)))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_numpy_forest_agrees_with_scikit_learn(classes):
    pytest.importorskip("sklearn")
    from sklearn.ensemble import RandomForestClassifier

    from clonegate.training.fit_forest import export_together

    chance = np.random.default_rng(6)
    rows = chance.normal(size=(900, 8)).astype(np.float16)
    labels = np.digitize(rows[:, 0] * rows[:, 1] + rows[:, 2] + chance.normal(size=900) / 2, [-0.5, 0.5][: classes - 1])
    estimator = RandomForestClassifier(20, random_state=1).fit(rows[:300], labels[:300], chance.uniform(0.5, 2, 300))
    forest = export_together([estimator], classes)
    assert forest.is_sound(rows.shape[1], classes)
    np.testing.assert_allclose(forest.predict(rows), estimator.predict_proba(rows), atol=1e-5)


def test_boosted_trees_learn_what_the_first_belief_leaves_unexplained():
    """Also beyond the values at which they were allowed to split, and whatever the other classes' trees say."""
    pytest.importorskip("sklearn")
    from clonegate.training.boosting import Lesson, Schedule, boosted_trees
    from clonegate.training.fit_forest import forest_of

    chance, schedule = np.random.default_rng(6), Schedule(trees=120, depth=2, rate=0.3, features=1.0)
    rows, belief = chance.integers(2, size=(2000, 3)).astype(np.float16), chance.normal(size=2000)
    rows[:20, 0] = 5000
    log_odds, ones = np.where(rows[:, 0] > 0, 2.0, -1.0), np.ones(2000)
    clones = Lesson("clone", rows, 1 / (1 + np.exp(-log_odds - belief)), ones, belief)
    others = Lesson("different", rows, rows[:, 1] > 0, ones, 0 * ones)
    forest = forest_of([*boosted_trees(clones, schedule, 0), *boosted_trees(others, schedule, 0)], boosted=True)
    assert forest.is_sound(3, 3)
    shares = forest.predict(rows)
    assert np.array_equal(shares[:, 2] > shares[:, 1], rows[:, 1] > 0)
    np.testing.assert_allclose(shares[:, 0], 1 / (1 + np.exp(-log_odds)), atol=0.01)

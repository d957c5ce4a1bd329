import random

import numpy as np
import pytest

from clonegate.index.search import Candidates, best_of
from clonegate.records.methods import Method
from clonegate.records.parts import Part
from clonegate.records.scan import Link
from clonegate.scan import memo
from clonegate.scan.clusters import clusters_of


def link(one, other, score=1.0):
    parts = (Part(Method(f"{n}.java", "A", "m", "", "method", "", 1, 9, 0, 99, "", "", 50, n)) for n in (one, other))
    return Link(f"{one}-{other}", *parts, "T3", score)


def test_a_chain_does_not_become_one_cluster():
    clusters = clusters_of(link(number, number + 1) for number in range(100))
    assert max(len(cluster.spokes) for cluster in clusters) == 4


@pytest.mark.parametrize("seed", range(20))
def test_each_link_is_in_one_cluster_whose_members_are_near_its_centre(seed):
    chance = random.Random(seed)
    pairs = {tuple(sorted(chance.sample(range(60), 2))) for _ in range(chance.randrange(1, 150))}
    links = [link(*pair, chance.choice([0.7, 1.0])) for pair in pairs]
    clusters = clusters_of(links)
    assert sorted(own.id for cluster in clusters for own in cluster.links) == sorted(own.id for own in links)
    for centre, spokes, own in clusters:
        near = {spoke.part for spoke in spokes if spoke.match == centre}
        assert all(spoke.match in {centre, *near} for spoke in spokes)
        assert {part for each in own for part in (each.part, each.match)} == {centre, *(s.part for s in spokes)}
    assert clusters_of(chance.sample(links, len(links))) == clusters


def test_the_memo_drops_its_oldest_keys_whole(monkeypatch):
    monkeypatch.setattr(memo, "LEAST_SPARE_ROWS", 3)
    keys = np.array([1, 2, 2, 3, 3, 4], np.uint64)
    table = memo.Table(keys, np.zeros((6, 2), np.int32), np.array([5, 1, 1, 1, 1, 0]))
    assert keys[table.worth_keeping()].tolist() == [2, 2, 4]


@pytest.mark.parametrize("seed", range(5))
def test_the_best_of_many_candidates_is_exact_among_near_ties(seed):
    chance = np.random.default_rng(seed)
    scores = chance.integers(-3, 9, 3000) / 7 + chance.integers(0, 3, 3000) * 1e-12
    found = Candidates(chance.geometric(0.1, 3000) + 50, chance.permutation(3000), scores)
    ranked = sorted(zip(found.queries.tolist(), (-scores).tolist(), found.matches.tolist(), strict=True))
    expected = [row[2] for at, row in enumerate(ranked) if at < 4 or ranked[at - 4][0] != row[0]]
    assert best_of(found, 4).matches.tolist() == expected

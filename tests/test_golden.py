"""From source text to index terms, feature rows and scores. A change of meaning fails here until its version is raised.

After raising `FORMAT` or `FEATURES_VERSION`, or training a new default model, run `python tests/test_golden.py`. It
records what changed its version, and nothing else.
"""

import json
from itertools import combinations
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest

from clonegate.detect.classify import rows_of
from clonegate.features.lexicon import Lexicon, term_hashes
from clonegate.features.rows import FEATURE_NAMES, FEATURES_VERSION
from clonegate.index.segment import Rows
from clonegate.index.store import FORMAT
from clonegate.java.methods import parse_file
from clonegate.model.bundle import default_model

FOLDER = Path(__file__).parent / "golden"
RECORD = FOLDER / "recorded.json"


def parsed():
    return parse_file("Golden.java", (FOLDER / "Golden.java").read_bytes(), "utf-8")


def pairs():
    return list(combinations(parsed().methods, 2))


def index_arrays():
    return {name: crc32(array.tobytes()) for name, array in Rows.of(["0" * 40], [parsed()]).arrays.items()}


def feature_sums():
    """With a made-up lexicon, so that a new default model changes nothing here. Each pair has its own weight."""
    words = "loan due date borrower display name loop if at best values sort".split()
    hashes = np.sort(np.array(term_hashes(0, words), np.uint32))
    weights = np.arange(20, 20 + len(words), dtype=np.uint8)
    vectors = np.rint(90 * np.sin(np.arange(len(words))[:, None] * [1, 2, 3, 5] + 1)).astype(np.int8)
    rows = rows_of(Lexicon(hashes, weights, hashes, weights, vectors), pairs()).astype(float)
    return dict(zip(FEATURE_NAMES, (np.linspace(1, 2, len(rows)) @ rows).round(3).tolist(), strict=True))


def scores():
    model = default_model()
    found = model.scores(rows_of(model.lexicon, pairs())).tolist()
    return {f"{one.name} {other.name}": score for (one, other), score in zip(pairs(), found, strict=True)}


# Each with its version, and the rounding that may differ between machines.
STAGES = {
    "FORMAT": (lambda: FORMAT, index_arrays, 0),
    "FEATURES_VERSION": (lambda: FEATURES_VERSION, feature_sums, 0.02),
    "the default model": (lambda: default_model().id, scores, 0.02),
}


@pytest.mark.parametrize("stage", STAGES)
def test_the_same_source_means_the_same_until_the_version_changes(stage):
    version, compute, tolerance = STAGES[stage]
    recorded = json.loads(RECORD.read_text())[stage]
    assert recorded["version"] == version(), "run `python tests/test_golden.py`"
    assert compute() == pytest.approx(recorded["values"], abs=tolerance, rel=0), f"{stage} must change with this"


if __name__ == "__main__":
    record = json.loads(RECORD.read_text())
    for stage, (version, compute, _) in STAGES.items():
        if record.get(stage, {}).get("version") != version():
            record[stage] = {"version": version(), "values": compute()}
    RECORD.write_text(json.dumps(record, indent=1) + "\n")

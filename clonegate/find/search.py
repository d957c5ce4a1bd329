"""The methods that do a job which is described in words."""

import numpy as np

from clonegate.errors import ClonegateError
from clonegate.find.inheritance import with_inherited_summaries
from clonegate.find.query import Vectors, query_of
from clonegate.find.ranking import ranked
from clonegate.index.tree import Index
from clonegate.java.javadoc import first_sentence, is_deprecated_in
from clonegate.java.source import decode
from clonegate.ragged import Array
from clonegate.records.found import Found
from clonegate.snapshot.base import Snapshot
from clonegate.workspace import Workspace

MOST_RESULTS = 100
LEAST_HELD = 0.25  # of the query
SHARE_FOR_TESTS = 0.2  # of the results, unless there is too little else


def find(workspace: Workspace, files: Snapshot, description: str, most: int, caller: str | None = None) -> list[Found]:
    """Production code first, and each kind best first. `caller` is the path of the file that would call them."""
    if not 1 <= most <= MOST_RESULTS:
        raise ClonegateError(f"cannot show {most} results", f"Ask for 1 to {MOST_RESULTS}")
    vectors = Vectors(workspace.model_and_notices[0].lexicon)
    query = query_of(description, vectors)
    index = workspace.indexer.index(files)
    numbers, held = ranked(index, query, vectors)
    numbers = _chosen(index, numbers[held >= LEAST_HELD], most)
    blobs = {index.listing.path(file): index.listing.blob(file) for file in index.files_of(numbers).tolist()}
    encoding = workspace.settings.encoding
    contents = zip(blobs, files.blobs.read(list(blobs.values())), strict=True)
    sources = {path: decode(content, encoding).encode(errors="replace") for path, content in contents}
    results = []
    for method, in_tests in zip(map(index.method, numbers.tolist()), index.in_tests(numbers).tolist(), strict=True):
        source = sources[method.path]
        summary = first_sentence(source, method.start_byte)
        results.append(Found(method, summary, is_deprecated_in(source, method), in_tests))
    results = with_inherited_summaries(results, index, files, encoding)
    if caller is None:
        return results
    from clonegate.find.caller import with_reach

    return with_reach(results, files, caller, encoding)


def _chosen(index: Index, ranking: Array, most: int) -> Array:
    in_tests = index.in_tests(ranking)
    room_for_tests = max(int(most * SHARE_FOR_TESTS), most - np.count_nonzero(~in_tests))
    best = ranking[~in_tests | (np.cumsum(in_tests) <= room_for_tests)][:most]
    return best[np.argsort(index.in_tests(best), kind="stable")]

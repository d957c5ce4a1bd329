"""The code of a group's members: how much there is, and how each copy differs from its match."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from clonegate.detect.explain import explain
from clonegate.features.lexicon import Lexicon
from clonegate.java.statements import block_at
from clonegate.java.tokens import COMMENT_OR_LITERAL
from clonegate.parallel import batches_of, map_batches
from clonegate.records.clones import Explanation
from clonegate.records.methods import Method
from clonegate.records.scan import Group, Link, Part

LINKS_IN_A_BATCH = 400


@lru_cache(maxsize=1 << 14)
def code_lines(part: Part) -> int:
    """Without annotations, comments and blank lines."""
    lines = COMMENT_OR_LITERAL.sub(_without_comment, part.method.code).split("\n")
    start, end = (max(line - part.method.code_line, 0) for line in part.lines)
    return sum(bool(line.strip()) for line in lines[start : end + 1])


def _without_comment(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found[0].startswith("/") else found[0]


def explained(groups: Sequence[Group], lexicon: Lexicon) -> tuple[Group, ...]:
    links = [copy.link for group in groups for copy in group.copies]
    batches = batches_of(links, LINKS_IN_A_BATCH)
    results = map_batches(partial(_explain, lexicon), batches, f"aligning {len(links):,} copies")
    found = iter([explanation for batch in results for explanation in batch])
    return tuple(replace(g, copies=tuple(replace(c, explanation=next(found)) for c in g.copies)) for g in groups)


def _explain(lexicon: Lexicon, links: Sequence[Link]) -> list[Explanation]:
    return [explain(lexicon, _as_method(link.part), _as_method(link.match)) for link in links]


def _as_method(part: Part) -> Method:
    return part.method if part.block is None else block_at(part.method, part.block)

"""The code of a group's members: how each copy differs from its match."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from clonegate.detect.explain import explain
from clonegate.features.lexicon import Lexicon
from clonegate.java.blocks import block_at
from clonegate.parallel import batches_of, map_batches
from clonegate.records.clones import Explanation
from clonegate.records.methods import Method
from clonegate.records.parts import Part
from clonegate.records.scan import Group, Link

LINKS_IN_A_BATCH = 400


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

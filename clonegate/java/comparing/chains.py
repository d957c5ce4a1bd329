"""Chains of calls, such as a builder's, of which one has links that the other lacks."""

from collections.abc import Iterator

from rapidfuzz.distance import LCSseq
from tree_sitter import Node

from clonegate.java.facts.type_names import simple_name
from clonegate.java.facts.uses import dotted_name
from clonegate.java.syntax import text_of

LEAST_SHARED_LINKS = 3
Nodes = tuple[Node, ...]


def paired_links(here: Node, there: Node) -> list[tuple[bool, Nodes, Nodes]] | None:
    """In order: parts that answer to each other, and, marked True, the names and arguments of links that do not."""
    (root, links), (other_root, other_links) = _chain(here), _chain(there)
    names, other_names = ([text_of(link[0]) for link in side] for side in (links, other_links))
    if names == other_names or not (root and other_root) or LCSseq.similarity(names, other_names) < LEAST_SHARED_LINKS:
        return None
    return [(False, (root,), (other_root,)), *_in_order(links, other_links, names, other_names)]


def start_from_other_classes(here: Node, there: Node) -> bool:
    """As `A.builder().x()` and `B.builder().x()` do. Their links only share names, so no helper can hold them."""
    own, other = (_class_of(root) if links else "" for root, links in map(_chain, (here, there)))
    return bool(own and other) and own != other


def _class_of(root: Node | None) -> str:
    if root and root.type == "object_creation_expression":
        return simple_name(text_of(root.child_by_field_name("type")))
    name = dotted_name(root).rpartition(".")[2]
    return name if name[:1].isupper() and not name.isupper() else ""


def _in_order(
    links: list[Nodes], other_links: list[Nodes], names: list[str], other_names: list[str]
) -> Iterator[tuple[bool, Nodes, Nodes]]:
    at = other_at = 0
    for start, other_start, size in LCSseq.editops(names, other_names).as_matching_blocks():
        if (at, other_at) != (start, other_start):
            yield True, sum(links[at:start], ()), sum(other_links[other_at:other_start], ())
        at, other_at = start + size, other_start + size
        for link, other_link in zip(links[start:at], other_links[other_start:other_at], strict=True):
            yield False, link[1:], other_link[1:]


def _chain(node: Node | None) -> tuple[Node | None, list[Nodes]]:
    """What it starts from, and the name and arguments of each call on that."""
    links = []
    while node and node.type == "method_invocation" and (receiver := node.child_by_field_name("object")):
        links.append(tuple(filter(None, map(node.child_by_field_name, ("name", "arguments")))))
        node = receiver
    return node, links[::-1]

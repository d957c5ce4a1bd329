"""How much duplication sits where."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from clonegate.index.tree import Index
from clonegate.records import Method
from clonegate.scan_records import Group, Totals

LARGEST_MODULE = 1 / 3  # of all methods, where folders have to stand in for modules
ROOT = "."


def methods_by_file(index: Index) -> dict[str, int]:
    counts = (index.first_methods[1:] - index.first_methods[:-1]).tolist()
    return {index.listing.path(file): count for file, count in enumerate(counts)}


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def totals_by(place_of: Callable[[str], str], files: Mapping[str, int], groups: Sequence[Group]) -> list[Totals]:
    """In order of name. `files` holds the method count of each path that is to be counted."""
    methods: Counter[str] = Counter()
    for path, count in files.items():
        methods[place_of(path)] += count
    members: dict[str, set[Method]] = defaultdict(set)
    group_counts: Counter[str] = Counter()
    for group in groups:
        placed = [(place_of(part.method.path), part.method) for part in group.parts if part.method.path in files]
        group_counts.update({place for place, _ in placed})
        for place, method in placed:
            members[place].add(method)
    saved: Counter[str] = Counter()
    for method, lines in _lines_saved(groups).items():
        if method.path in files:
            saved[place_of(method.path)] += lines
    return [Totals(n, methods[n], len(members[n]), group_counts[n], saved[n]) for n in sorted(+methods)]


def grand_total(files: Mapping[str, int], groups: Sequence[Group]) -> Totals:
    return next(iter(totals_by(lambda path: ROOT, files, groups)), Totals(ROOT, 0, 0, 0, 0))


def _lines_saved(groups: Iterable[Group]) -> Counter[Method]:
    """A method that is a copy in several groups gives up each of its lines once."""
    saved: Counter[Method] = Counter()
    taken: dict[Method, set[int]] = defaultdict(set)
    for copy in (copy for group in groups for copy in group.copies):
        method, (start, end) = copy.part.method, copy.part.lines
        fresh = set(range(start, end + 1)) - taken[method]
        saved[method] += copy.lines_saved * len(fresh) // (end - start + 1)
        taken[method] |= fresh
    return saved


def modules_of(files: Mapping[str, int]) -> dict[str, str]:
    """By path: the folder that holds its `src`. In a project of one such folder, the largest folders are split."""
    modules = {path: f"/{path}".partition("/src/")[0][1:] or ROOT for path in files if "/src/" in f"/{path}"}
    if len(set(modules.values())) > 1:
        return {path: modules.get(path) or (path.partition("/")[0] if "/" in path else ROOT) for path in files}
    folders = {path: path.split("/")[:-1] for path in files}
    largest = LARGEST_MODULE * sum(files.values())
    sizes: Counter[tuple[str, ...]] = Counter()
    for path, names in folders.items():
        for depth in range(len(names) + 1):
            sizes[tuple(names[:depth])] += files[path]

    def module(names: list[str]) -> str:
        depth = next((depth for depth in range(len(names)) if sizes[tuple(names[:depth])] <= largest), len(names))
        return "/".join(names[:depth]) or ROOT

    return {path: module(names) for path, names in folders.items()}

"""How much duplication sits where."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from clonegate.index.tree import Index
from clonegate.records.methods import Method
from clonegate.records.scan import Group, Totals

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
    for copy in (copy for group in groups for copy in group.copies):
        if copy.part.method.path in files:
            saved[place_of(copy.part.method.path)] += copy.lines_saved
    return [Totals(n, methods[n], len(members[n]), group_counts[n], saved[n]) for n in sorted(+methods)]


def grand_total(files: Mapping[str, int], groups: Sequence[Group]) -> Totals:
    return next(iter(totals_by(lambda path: ROOT, files, groups)), Totals(ROOT, 0, 0, 0, 0))


def modules_of(files: Mapping[str, int]) -> dict[str, str]:
    """By folder: the folder that holds its `src`. In a project with one of those, the largest folders are split."""
    folders = {folder: tuple(folder.split("/")) for folder in map(folder_of, files)}
    builds = {names[: names.index("src")] for names in folders.values() if "src" in names}
    sizes: Counter[tuple[str, ...]] = Counter()
    for path, count in files.items():
        names = folders[folder_of(path)]
        for depth in range(len(names) + 1):
            sizes[names[:depth]] += count

    def depth_of(names: tuple[str, ...]) -> int:
        if len(builds) > 1:
            return names.index("src") if "src" in names else 1
        small = (depth for depth in range(1, len(names)) if sizes[names[:depth]] <= LARGEST_MODULE * sizes[()])
        return next(small, len(names))

    return {folder: "/".join(names[: depth_of(names)]) or ROOT for folder, names in folders.items()}

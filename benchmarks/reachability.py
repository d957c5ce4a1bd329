"""Checks `reachable` against javac, on calls that are inserted into a copy of a project that compiles whole.

    python benchmarks/reachability.py FOLDER [--pairs 400] [--seed 0]

FOLDER holds the sources, or one folder for each module of the JDK. Every call goes to a stand-in that is declared
beside the match with its modifiers, so that no overload or namesake can take the call. A pair is reachable if javac
takes any way of writing the call. Each pair also gets a call that must fail, and is dropped if javac lets that pass.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from clonegate.java.methods import parse_text
from clonegate.java.source import decode
from clonegate.project.project import Project
from clonegate.project.reach import reachable
from clonegate.records.methods import Method
from clonegate.snapshot.disk import Folder

_MODIFIER = re.compile(r"(?<![@\w\"])(?:public|protected|private|static|default)\b")
_PACKAGE = re.compile(r"^package\s+([\w.]+)", re.MULTILINE)
_TAG = re.compile(r"/\*pair (\d+) (\w+)\*/")
_PRIMITIVES = "boolean byte char short int long float double".split()
_CALLABLE = ("method", "constructor")  # a field, even one that holds a lambda, has no body to insert a call in
Pair = tuple[Method, Method]


class Insertion(NamedTuple):
    path: str
    offset: int
    text: str


def sample_pairs(methods: list[Method], count: int, chance: Random) -> list[Pair]:
    """A fifth each: in one file, in one folder, of one name, with a supertype, and at random."""
    groups = defaultdict(list)
    for method in methods:
        for key in (method.path, Path(method.path).parent, ("name", method.name), ("type", method.owner)):
            groups[key].append(method)
    pairs: dict[Pair, None] = {}
    while len(pairs) < count:
        method = chance.choice(methods)
        supertype = chance.choice(method.supertypes.split() or [""])
        keys = (method.path, Path(method.path).parent, ("name", method.name), ("type", supertype), None)
        key = keys[len(pairs) % len(keys)]
        match = chance.choice((groups[key] or [method]) if key else methods)
        if not match.overlaps(method):
            pairs[method, match] = None
    return list(pairs)


def insertions(number: int, method: Method, match: Method, sources: dict[str, str]) -> list[Insertion]:
    modifiers = " ".join(_MODIFIER.findall(re.sub(r"//.*|/\*[\s\S]*?\*/", "", match.modifiers)))
    package = _PACKAGE.search(sources[match.path])
    owner = f"{package[1]}.{match.owner}" if package else match.owner
    write = _constructor_calls if match.kind == "constructor" else _method_calls
    stand_in, calls, constructors = write(number, method, match, owner)
    statements = "".join(f"\n/*pair {number} call*/ {call};" for call in calls)
    return [
        Insertion(match.path, match.end_byte, f"\n{modifiers} {stand_in}\n"),
        Insertion(method.path, method.end_byte - 1, f"{statements}\n/*pair {number} control*/ neverDeclared();\n"),
        *(Insertion(method.path, method.end_byte, f"\n/*pair {number} call*/ {text}\n") for text in constructors),
    ]


def _method_calls(number: int, method: Method, match: Method, owner: str) -> tuple[str, list[str], list[str]]:
    call = f"standIn{number}()"
    types = [name for name in (owner, method.owner, match.owner.rpartition(".")[2]) if "new " not in name]
    calls = [call, *(f"{name}.{call}" for name in types), *(f"(({name}) null).{call}" for name in types)]
    return f"void {call} {{ }}", calls, []


def _constructor_calls(number: int, method: Method, match: Method, owner: str) -> tuple[str, list[str], list[str]]:
    """A constructor has no name of its own, so the pair's number is spelled in the types of its parameters."""
    types = [f"{_PRIMITIVES[int(digit)]}[][]" for digit in f"{number:05o}"]
    parameters = ", ".join(f"{name} p{at}" for at, name in enumerate(types))
    arguments = ", ".join(f"({name}) null" for name in types)
    calls = [f"new {name}({arguments})" for name in (owner, match.name) if "new " not in name]
    if "." in match.owner and "new " not in owner:
        calls.append(f"(({owner.rpartition('.')[0]}) null).new {match.name}({arguments})")
    chained = (("this", "int"), ("super", "long")) if method.kind == "constructor" else ()
    constructors = [f"{method.name}({last} last, {parameters}) {{ {word}({arguments}); }}" for word, last in chained]
    return f"{match.name}({parameters}) {{ }}", calls, constructors


def javac_answers(folder: Path, pairs: list[Pair], sources: dict[str, str], roots: set[str]) -> dict[int, bool]:
    by_path = defaultdict(list)
    for number, pair in enumerate(pairs):
        for insertion in insertions(number, *pair, sources):
            by_path[insertion.path].append(insertion)
    texts = {path: sources[path].encode() for path in by_path}
    for path, inserted in by_path.items():
        for _, offset, text in sorted(inserted, reverse=True):
            texts[path] = texts[path][:offset] + text.encode() + texts[path][offset:]
        (folder / path).write_bytes(texts[path])
    failed = _lines_with_errors(folder, sorted({method.path for method, _ in pairs}), roots)
    compiled = defaultdict(list)
    for path, text in texts.items():
        for line_number, line in enumerate(text.decode().split("\n"), 1):
            if tag := _TAG.match(line):
                compiled[int(tag[1]), tag[2]].append((path, line_number) not in failed)
    return {n: any(compiled[n, "call"]) for n in range(len(pairs)) if compiled[n, "control"] == [False]}


def _lines_with_errors(folder: Path, paths: list[str], roots: set[str]) -> set[tuple[str, int]]:
    modular = any(folder.glob("*/module-info.java"))
    found_in = ["--module-source-path", "."] if modular else ["-sourcepath", ":".join(sorted(roots))]
    # Attribution checks access. Flow analysis, which would call the inserted code unreachable, is never started.
    options = "-proc:none -implicit:none -nowarn -encoding UTF-8 -Xmaxerrs 1000000 -XDshould-stop.ifError=ATTR"
    command = ["javac", "-J-XX:TieredStopAtLevel=1", *options.split(), "-d", "classes", *found_in, *paths]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    errors = re.findall(r"^(?:\./)?(\S+\.java):(\d+): error", done.stderr, re.MULTILINE)
    return {(path, int(line)) for path, line in errors}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    snapshot, chance = Folder(options.folder), Random(options.seed)
    project = Project(snapshot, "utf-8")
    paths = sorted(path for path in snapshot.files() if path.endswith(".java"))
    sources = {path: decode(content, "utf-8") for path, content in snapshot.read_all(paths).items()}
    methods = [m for path in paths for m in parse_text(path, sources[path]).methods if m.kind in _CALLABLE]
    pairs = sample_pairs(methods, options.pairs, chance)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(options.folder, Path(scratch, "copy"), copy_function=shutil.copyfile))
        roots = {project.modules.source_set(path).root or "." for path in paths}
        expected = javac_answers(copy, pairs, sources, roots)
    counts = Counter({"pairs": len(expected), "dropped": len(pairs) - len(expected)})
    for number, compiles in expected.items():
        method, match = pairs[number]
        answer = reachable(project, method, match)
        outcome = "null" if answer is None else f"{'rightly' if answer == compiles else 'wrongly'} {answer}".lower()
        counts[outcome] += 1
        if answer is not compiles:
            print(f"{outcome}: {method.path}:{method.start_line} calling {match.path}:{match.start_line}")
    print(", ".join(f"{name} {count}" for name, count in counts.items()))
    raise SystemExit(bool(counts["wrongly true"] or not expected))


if __name__ == "__main__":
    main()

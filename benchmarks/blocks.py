"""How many pasted blocks clonegate, PMD CPD and jscpd find. docs/reference/blocks.md gives the method."""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from pastes import LEAST_TOKENS, VARIANTS, Paste, Place, make_pastes, read_sources

PEER_LINES = 3  # of the pasted lines, so that an old duplicate that merely touches them does not count
Peer = Callable[[Path], Iterator[Place]]


def run(folder: Path, *command: str, passing: tuple[int, ...] = (0,)) -> str:
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} is not on PATH; install it or narrow --tools")
    done = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode not in passing:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


def write(folder: Path, texts: dict[str, str]) -> None:
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def cpd(folder: Path, options: tuple[str, ...] = ()) -> Iterator[Place]:
    common = ("--language", "java", "--encoding", "UTF-8", "--format", "xml", "--no-fail-on-violation")
    report = run(folder, "pmd", "cpd", "--minimum-tokens", str(LEAST_TOKENS), *common, *options, "--dir", str(folder))
    for side in ElementTree.fromstring(report).iterfind("{*}duplication/{*}file"):
        path = Path(side.attrib["path"]).relative_to(folder).as_posix()
        yield Place(path, int(side.attrib["line"]), int(side.attrib["endline"]))


def jscpd(folder: Path, options: tuple[str, ...] = ()) -> Iterator[Place]:
    common = ("--format", "java", "--mode", "weak", "--min-lines", "1", "--reporters", "json", "--silent", "--absolute")
    run(folder, "jscpd", "--min-tokens", str(LEAST_TOKENS), *common, *options, "--output", "report", ".")
    for duplicate in json.loads((folder / "report" / "jscpd-report.json").read_bytes())["duplicates"]:
        for side in duplicate["firstFile"], duplicate["secondFile"]:
            yield Place(Path(side["name"]).relative_to(folder).as_posix(), side["start"], side["end"])


PEERS: dict[str, Peer] = {
    "cpd": cpd,
    "cpd-wide": partial(cpd, options=("--ignore-identifiers", "--ignore-literals")),
    "jscpd": jscpd,
    "jscpd-wide": partial(jscpd, options=("--ignore-identifiers=blind", "--ignore-literals", "--max-gap-lines", "3")),
}


def missed_by_peer(peer: Peer, texts: dict[str, str], pastes: list[Paste]) -> list[Paste]:
    """A peer matches tokens exactly, so it needs only the files involved. Any partner counts."""
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write(folder, {p.origin.path: texts[p.origin.path] for p in pastes} | {p.target.path: p.text for p in pastes})
        reported = list(peer(folder))

    def is_found(target: Place) -> bool:
        return any(target.shared_lines(place) >= min(PEER_LINES, target.shared_lines(target)) for place in reported)

    return [paste for paste in pastes if not is_found(paste.target)]


def commit(repository: Path, texts: dict[str, str]) -> None:
    write(repository, texts)
    run(repository, "git", "init")
    run(repository, "git", "add", "--force", ".")
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
    run(repository, "git", *identity, "commit", "--no-verify", "--no-gpg-sign", "--message", "Add the sources")


def missed_by_clonegate(repository: Path, pastes: list[Paste]) -> list[Paste]:
    """All pastes are one staged change. A finding counts only if it names the place that the block came from."""
    write(repository, {paste.target.path: paste.text for paste in pastes})
    run(repository, "git", "add", "--update")
    report = json.loads(run(repository, sys.executable, "-m", "clonegate", "check", "--format", "json", passing=(0, 1)))
    reported = []
    for finding in report["findings"]:
        for match in finding["matches"]:
            sides = {"method": finding["method"], "match": match}
            lines = match.get("block", sides)
            reported.append([Place(sides[s]["path"], lines[s]["start_line"], lines[s]["end_line"]) for s in sides])
    return [
        paste
        for paste in pastes
        if not any(paste.target.shared_lines(new) and paste.origin.shared_lines(old) for new, old in reported)
    ]


def measure(folder: Path, arguments: argparse.Namespace) -> Counter[tuple[str, str]]:
    """How many were found, by tool and variant."""
    texts, methods = read_sources(folder)
    pastes = make_pastes(texts, methods, arguments.blocks, arguments.seed)
    if (made := len(pastes[VARIANTS[0]])) < arguments.blocks:
        sys.exit(f"{folder} has code for only {made} pastes; lower --blocks")
    found: Counter[tuple[str, str]] = Counter()
    with TemporaryDirectory() as name:
        commit(Path(name), texts)
        for tool in arguments.tools:
            for variant, cases in pastes.items():
                peer = PEERS.get(tool)
                missed = missed_by_peer(peer, texts, cases) if peer else missed_by_clonegate(Path(name), cases)
                found[tool, variant] = len(cases) - len(missed)
                for origin, target, _ in missed if arguments.misses else ():
                    print(f"{tool} missed ({variant}):", "{}:{}-{} in {}:{}-{}".format(*origin, *target))
    return found


def main() -> None:
    tools = ["clonegate", *PEERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="the Java sources of one project each")
    parser.add_argument("--blocks", type=int, default=100, help="how many to cut from each project")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--misses", action="store_true", help="list the pastes that were not found")
    arguments = parser.parse_args()
    results = [(folder.name, arguments.blocks, measure(folder, arguments)) for folder in arguments.folders]
    results.append(("all", arguments.blocks * len(results), sum((found for *_, found in results), Counter())))
    print(f"| Project | Tool | {' | '.join(VARIANTS)} |\n|---|---|{'---|' * len(VARIANTS)}")
    for project, count, found in results:
        for tool in arguments.tools:
            shares = (f"{found[tool, variant]} ({found[tool, variant] / count:.1%})" for variant in VARIANTS)
            print(f"| {project} | {tool} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()

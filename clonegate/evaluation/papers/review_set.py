"""Writes the review set, which only points into source releases, in the layout that `evaluate` reads."""

import gzip
import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.java.source import decode
from clonegate.training.sources import find_release, java_files


def convert(pairs_file: Path, sources: Path, projects: Sequence[str], folder: Path) -> None:
    """Each line of the gzipped `pairs_file` has `id`, `project`, `label`, and a path and bytes for `a` and `b`."""
    entries = [json.loads(line) for line in gzip.decompress(pairs_file.read_bytes()).splitlines()]
    methods, rows = [], ["a,b,label"]
    for project in projects:
        files = java_files(find_release(project, sources))
        for entry in (entry for entry in entries if entry["project"] == project):
            for side in "ab":
                place = entry[side]
                code = decode(files[place["path"]][place["start_byte"] : place["end_byte"]], "utf-8")
                methods.append(json.dumps({"id": f"{entry['id']}{side}", "code": code}))
            rows.append(f"{entry['id']}a,{entry['id']}b,{int(entry['label'] == 'clone')}")
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in (("methods.jsonl", methods), ("pairs.csv", rows)):
        with replacing(folder / name) as file:
            file.writelines(f"{line}\n".encode() for line in lines)


def main() -> None:
    parser = ArgumentParser(prog="python -m clonegate.evaluation.papers.review_set", description=__doc__)
    parser.add_argument("pairs", type=Path, help="the review set's pairs.jsonl.gz")
    parser.add_argument("sources", type=Path, help="a folder of source releases")
    parser.add_argument("folder", type=Path, help="where to write")
    parser.add_argument("projects", nargs="+")
    arguments = parser.parse_args()
    try:
        convert(arguments.pairs, arguments.sources, arguments.projects, arguments.folder)
    except (ClonegateError, OSError) as error:
        parser.error(str(error))
    except (ValueError, KeyError, TypeError, EOFError) as error:
        parser.error(f"{arguments.pairs} is not a review set of these releases ({error!r})")


if __name__ == "__main__":
    main()

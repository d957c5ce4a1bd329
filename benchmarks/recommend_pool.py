"""Writes a large pool for timing `clonegate recommend`: distinct small files, each a few methods of one real class."""

import argparse
from pathlib import Path
from random import Random

from clonegate.policy.rules import read_settings
from clonegate.recommend.pool import open_pool
from clonegate.snapshot.sources import Sources

MOST_TOKENS = 150  # of a method
FILES_IN_A_FOLDER = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder of Java sources")
    parser.add_argument("target", type=Path, help="a new folder")
    parser.add_argument("--files", type=int, default=100_000, help="default 100,000")
    arguments = parser.parse_args()
    arguments.target.mkdir(parents=True)
    pool = open_pool(None, [Sources.at([arguments.sources])], lambda files: read_settings(files, {}), None)
    classes = [
        [method.text for method in pool.methods_in(file) if method.token_count <= MOST_TOKENS]
        for file in pool.searched.nonzero()[0].tolist()
    ]
    chance = Random(0)
    drawn = chance.choices(classes, [len(methods) for methods in classes], k=arguments.files)
    for number, methods in enumerate(drawn):
        members = "\n".join(chance.sample(methods, min(chance.randint(2, 4), len(methods))))
        file = arguments.target / f"p{number // FILES_IN_A_FOLDER}" / f"C{number}.java"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"class C{number} {{\n{members}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()

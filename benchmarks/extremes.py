"""Java and builds at the edge of what exists, through `check`, `fix` and `scan`, under a cap on memory and CPU time.

python benchmarks/extremes.py [CASE...] [--size N]
"""

import argparse
import random
import resource
from collections.abc import Callable, Iterator

from extreme_projects import PROJECTS, SOURCES
from measure import CLONEGATE, COST_COLUMNS, Run, machine, measure, print_table
from scratch import Scratch, scratch_repository

MOST_BYTES, MOST_CPU_SECONDS = 2 << 30, 60  # of address space and of time, for each process
LIMITS = ((resource.RLIMIT_AS, MOST_BYTES), (resource.RLIMIT_CPU, MOST_CPU_SECONDS))
MOST_PRINTED = 50_000
TABLE_BYTES_A_STEP = 415  # just under the 2 MB at which a file is skipped, at the default size
METHOD = """int longestRun(int[] values, int wanted) {
    int best = 0, run = 0;
    for (int value : values) {
        run = value == wanted ? run + 1 : 0;
        if (run > best) best = run;
    }
    return best;
}"""


def table(size: int) -> str:
    chance = random.Random(0)
    rows = (
        "".join(f"0x{chance.getrandbits(24):06x}, " for _ in range(10)) for _ in range(size * TABLE_BYTES_A_STEP // 101)
    )
    return "int[] values() {\nreturn new int[] {\n" + "\n".join(rows) + "\n};\n}\n"


def long_method(size: int) -> str:
    chance = random.Random(0)
    forms = ("total += in.read{0}({1});", "if (total > {1}) out.put{0}(total);", "int v{2} = total * {1} - base{0};")
    lines = (chance.choice(forms).format(chance.randrange(50), chance.randrange(999), n) for n in range(size))
    return "int run(In in, Out out) {\nint total = 0;\n" + "\n".join(lines) + "\nreturn total;\n}\n"


def nested_blocks(size: int) -> str:
    opened = "".join(f"if (depth > {level}) {{\n" for level in range(size))
    return f"int run(int depth) {{\n{opened}depth = step(depth);\n{'}' * size}\nreturn depth;\n}}\n"


def nested_calls(size: int) -> str:
    return f"int run(int depth) {{\nreturn {'step(1 + ' * size}depth{')' * size};\n}}\n"


def nested_classes(size: int) -> str:
    return f"void run() {{\n{'start(new Job() { public void run() { ' * size}done();{'} });' * size}\n}}\n"


def identical_methods(size: int) -> str:
    return "".join(f"class Copy{number} {{ {METHOD} }}\n" for number in range(size // 2))


CASES: dict[str, Callable[[int], str]] = {
    case.__name__.replace("_", "-"): case
    for case in (table, long_method, nested_blocks, nested_calls, nested_classes, identical_methods)
}


def capped(scratch: Scratch, *arguments: str) -> Run:
    return measure([*CLONEGATE, *arguments], scratch.root, None, LIMITS)


def runs(members: str) -> Iterator[tuple[str, Run]]:
    """The code is committed in one class. Then a copy is staged; then, instead, an edit of the original."""
    with scratch_repository() as scratch:
        original, copy = scratch.root / "Original.java", scratch.root / "Copy.java"
        original.write_text(f"class Original {{\n{members}}}\n")
        scratch.commit()
        copy.write_text(f"class Copy {{\n{members}}}\n")
        scratch.stage()
        yield "check a copy", capped(scratch, "check")
        yield "scan both", capped(scratch, "scan")
        scratch.commit()
        original.write_text(f"class Original {{\n{members.replace(';', '; audit();', 1)}}}\n")
        scratch.stage()
        yield "check an edit", capped(scratch, "check")


def project_runs(files: dict[str, str]) -> Iterator[tuple[str, Run]]:
    """A copy of one method is staged in the second module. It uses a name that only the supertypes could declare."""
    inherits = any(path.endswith("Base0.java") for path in files)

    def write(path: str, text: str) -> None:
        (scratch.root / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch.root / path).write_text(text)

    def write_class(module: str, name: str, base: str) -> None:
        heading, method = (f"{name} extends {base}", METHOD.replace("+ 1", "+ step()")) if inherits else (name, METHOD)
        write(f"{module}/{SOURCES}/app/{name}.java", f"package app;\npublic class {heading} {{\n{method}\n}}\n")

    with scratch_repository() as scratch:
        for path, text in files.items():
            write(path, text)
        write_class("one", "Original", "Base0")
        scratch.commit()
        scratch.clonegate("index")
        write_class("one" if inherits else "two", "Copy", "Base1")
        scratch.stage()
        yield "check a copy", capped(scratch, "check")
        yield "fix it", capped(scratch, "fix", "--diff")
        yield "scan both", capped(scratch, "scan")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    known = [*CASES, *PROJECTS]
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(known)} (default: all)")
    parser.add_argument("--size", type=int, default=5000, help="lines, levels, methods or modules (default: 5000)")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(known):
        parser.error(f"no such case: {min(unknown)}")
    failures = []

    def rows() -> Iterator[list[object]]:
        for name in arguments.cases or known:
            steps = runs(CASES[name](arguments.size)) if name in CASES else project_runs(PROJECTS[name](arguments.size))
            for step, run in steps:
                if run.code not in (0, 1) or len(run.stdout) > MOST_PRINTED:
                    failures.append(f"{name}, {step}: exit {run.code}\n{run.stderr[-600:]}")
                yield [name, step, run.code, *run.costs, len(run.stdout)]

    print(machine())
    print_table(["case", "step", "exit", *COST_COLUMNS, "characters printed"], rows())
    raise SystemExit("\n".join(failures) or None)


if __name__ == "__main__":
    main()

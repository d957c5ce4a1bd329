"""Small Java programs, compiled and run to see what they do."""

import shutil
import subprocess
from pathlib import Path

import pytest

needs_javac = pytest.mark.skipif(shutil.which("javac") is None, reason="no JDK")
RUNNER = Path(__file__).with_name("fixes") / "Behaviour.java"


def roots_of(paths, modules):
    """`modules` is in build order, each with those on its class path. Tests see their module, and not the reverse."""
    seen, lines = {}, []
    for module, needs in modules.items():
        prefix = "" if module == "." else f"{module}/"
        seen[module] = [f"{prefix}src/main", *(root for need in needs for root in seen[need])]
        for roots in (seen[module], [f"{prefix}src/test", *seen[module]]):
            lines += [" ".join(roots)] if any(path.startswith(roots[0]) for path in paths) else []
    return "\n".join(lines)


def modules_in(header):
    """From `common; web: common`."""
    entries = (entry.partition(":") for entry in header.split(";"))
    return {name.strip(): needs.split() for name, _, needs in entries}


def behaviours(folder, programs):
    """What each program, a pair of files and modules, prints. One that does not compile gives javac's errors."""
    places = {key: folder / str(number) for number, key in enumerate(programs)}
    for key, (files, modules) in programs.items():
        for path, content in {**files, "roots": roots_of(files, modules).encode()}.items():
            (places[key] / path).parent.mkdir(parents=True, exist_ok=True)
            (places[key] / path).write_bytes(content)
    subprocess.run(["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", RUNNER, *places.values()], check=True)
    return {
        key: (place / "printed").read_text()
        if (place / "printed").exists()
        else CompileError((place / "errors").read_text())
        for key, place in places.items()
    }


class CompileError(Exception):
    pass

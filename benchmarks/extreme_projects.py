"""Huge and cyclic build files and inheritance, for `extremes.py`. Each case gives the files beside a clone.

The clone stands in the modules `one` and `two`, or in subclasses of `Base0` and `Base1` where those exist.
"""

from collections.abc import Callable

SOURCES = "src/main/java"
Files = dict[str, str]


def _pom(name: str, parent: str = "", needs: list[str] | None = None, rest: str = "") -> str:
    def named(artifact: str) -> str:
        return f"<groupId>app</groupId><artifactId>{artifact}</artifactId><version>1</version>"

    above = f"<parent>{named(parent)}<relativePath>../{parent}</relativePath></parent>" if parent else ""
    dependencies = "\n".join(f"<dependency>{named(other)}</dependency>" for other in needs or ())
    return f"<project>{above}{named(name)}<dependencies>{dependencies}</dependencies>{rest}</project>\n"


def _maven_build(poms: Files) -> Files:
    modules = "\n".join(f"<module>{name}</module>" for name in poms)
    return {"pom.xml": _pom("top", rest=f"<modules>{modules}</modules>")} | {f"{n}/pom.xml": poms[n] for n in poms}


def _ring(size: int) -> list[tuple[str, str]]:
    """Each module with the next. The first two hold the clone."""
    names = ["one", "two", *(f"m{number}" for number in range(size))]
    return list(zip(names, [*names[1:], names[0]], strict=True))


def maven_dependency_ring(size: int) -> Files:
    return _maven_build({name: _pom(name, needs=[after]) for name, after in _ring(size)})


def maven_parent_ring(size: int) -> Files:
    return _maven_build({name: _pom(name, parent=after) for name, after in _ring(size)})


def maven_doubling_properties(size: int) -> Files:
    """Each is twice the next, and the last is the first."""
    properties = "\n".join(f"<p{n}>${{p{(n + 1) % size}}}${{p{(n + 1) % size}}}</p{n}>" for n in range(size))
    needs = ["${p0}", *(f"library{number}" for number in range(size))]
    return _maven_build(
        {name: _pom(name, "", needs, f"<properties>{properties}</properties>") for name in ("one", "two")}
    )


def gradle_dependency_ring(size: int) -> Files:
    scripts = {f"{name}/build.gradle": f"dependencies {{ api project(':{after}') }}\n" for name, after in _ring(size)}
    return scripts | {"settings.gradle": "".join(f"include ':{name}'\n" for name, _ in _ring(size))}


def gradle_nested_blocks(size: int) -> Files:
    nested = "subprojects {\n" * size + "dependencies { api project(':one') }\n" + "}\n" * size
    applying = {f"{name}/build.gradle": f"apply from: '../{after}/build.gradle'\n" for name, after in _ring(0)}
    return applying | {"settings.gradle": "include 'one', 'two'\n", "build.gradle": nested}


def _types(declarations: list[str]) -> Files:
    return {f"one/{SOURCES}/app/Base{n}.java": f"package app;\n{text} {{}}\n" for n, text in enumerate(declarations)}


def inheritance_ring(size: int) -> Files:
    return _types([f"public class Base{number} extends Base{(number + 1) % size}" for number in range(size)])


def inheritance_lattice(size: int) -> Files:
    """Each interface extends the next two, so the paths to the last are beyond counting."""
    classes = [f"public class Base{number} implements Base2, Base3" for number in range(2)]
    middle = [f"public interface Base{n} extends Base{n + 1}, Base{n + 2}" for n in range(2, size - 2)]
    return _types([*classes, *middle, *(f"public interface Base{n}" for n in range(size - 2, size))])


PROJECTS: dict[str, Callable[[int], Files]] = {
    case.__name__.replace("_", "-"): case
    for case in (
        maven_dependency_ring,
        maven_parent_ring,
        maven_doubling_properties,
        gradle_dependency_ring,
        gradle_nested_blocks,
        inheritance_ring,
        inheritance_lattice,
    )
}

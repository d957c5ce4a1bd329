"""One `pom.xml` as it is written, before its parents and properties are applied."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

Fields = dict[str, str]  # the children of an element, each with its text


class Declared(NamedTuple):
    """A `<dependency>`."""

    fields: Fields
    exclusions: tuple[Fields, ...]
    in_profile: bool


class Pom(NamedTuple):
    fields: Fields
    parent: Fields
    properties: Fields
    profile_properties: Fields  # which may or may not hold
    sections: tuple[Element, ...]  # the project, then its profiles

    def declared(self, *path: str) -> list[Declared]:
        """The dependencies at this path. Of most poms, only the name is ever asked for."""
        return [
            Declared(_fields(each), tuple(map(_fields, _below(each, "exclusions", "exclusion"))), bool(number))
            for number, section in enumerate(self.sections)
            for each in _below(section, *path, "dependencies", "dependency")
        ]


def read_pom(content: bytes | None) -> Pom | None:
    """None if it is malformed. Entities are refused, since a few lines of them can expand to gigabytes."""
    if content is None or b"<!ENTITY" in content:
        return None
    try:
        root = fromstring(content.lstrip())
    except (ParseError, ValueError, LookupError):  # the last two for an encoding that is not supported
        return None
    profiles = _below(root, "profiles", "profile")
    return Pom(
        _fields(root),
        _fields(*_below(root, "parent")[:1]),
        _fields(*_below(root, "properties")[:1]),
        _fields(*(properties for profile in profiles for properties in _below(profile, "properties"))),
        (root, *profiles),
    )


def _below(element: Element, *path: str) -> list[Element]:
    """In any namespace. `findall` takes several times as long for that."""
    found = [element]
    for name in path:
        found = [child for parent in found for child in parent if child.tag == name or child.tag.endswith("}" + name)]
    return found


def _fields(*elements: Element) -> Fields:
    return {child.tag.rpartition("}")[2]: (child.text or "").strip() for element in elements for child in element}

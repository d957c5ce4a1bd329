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
    dependencies: tuple[Declared, ...]
    managed: tuple[Declared, ...]


def read_pom(content: bytes | None) -> Pom | None:
    """None if it is malformed. Entities are refused, since a few lines of them can expand to gigabytes."""
    if content is None or b"<!ENTITY" in content:
        return None
    try:
        root = fromstring(content.lstrip())
    except (ParseError, ValueError, LookupError):  # the last two for an encoding that is not supported
        return None
    profiles = root.findall("{*}profiles/{*}profile")
    return Pom(
        _fields(root),
        _fields(root.find("{*}parent")),
        _fields(root.find("{*}properties")),
        {name: text for profile in profiles for name, text in _fields(profile.find("{*}properties")).items()},
        _declared(root, profiles, "{*}dependencies/{*}dependency"),
        _declared(root, profiles, "{*}dependencyManagement/{*}dependencies/{*}dependency"),
    )


def _fields(element: Element | None) -> Fields:
    return (
        {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in element} if element is not None else {}
    )


def _declared(root: Element, profiles: list[Element], path: str) -> tuple[Declared, ...]:
    return tuple(
        Declared(_fields(element), tuple(map(_fields, element.findall("{*}exclusions/{*}exclusion"))), top is not root)
        for top in (root, *profiles)
        for element in top.findall(path)
    )

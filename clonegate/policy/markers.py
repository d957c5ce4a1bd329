"""Which markers in the source a team honours, and what they silence."""

from collections.abc import Iterable, Iterator

from clonegate.config import SETTINGS_FILE, Settings
from clonegate.java.cover import is_covered
from clonegate.records.methods import Marker, Method
from clonegate.records.parts import Part


def is_honoured(marker: Marker, settings: Settings) -> bool:
    return settings.markers == "allow" or (settings.markers == "reason" and any(map(str.isalpha, marker.reason)))


def is_silenced(part: Part, settings: Settings) -> bool:
    markers = [marker for marker in part.method.markers if is_honoured(marker, settings)]
    stretches = [marker.lines for marker in markers if marker.lines]
    return len(stretches) < len(markers) or (bool(stretches) and is_covered(part, stretches))


def unheeded(methods: Iterable[Method], settings: Settings) -> Iterator[str]:
    """Why these methods are reported although they are marked."""
    lacks = f"{'gives no reason' if settings.markers == 'reason' else 'is not allowed'} (`markers` in {SETTINGS_FILE})"
    told = set()
    for method in methods:
        for marker in method.markers:
            problem = "covers too little of the clone" if is_honoured(marker, settings) else lacks
            if (place := f"{method.path}:{marker.line}") not in told:
                told.add(place)
                yield f"the marker at {place} {problem}"

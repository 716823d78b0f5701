"""The map in a person's words."""

import re
import time
from collections import Counter
from collections.abc import Sequence

import humanize
import numpy as np

from eddie_vision.attention.regions import Region
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import Shape

_PLURAL = re.compile(r"^(?!.* of ).*[^isu']s$")  # keys, not glass or box of keys


def listing(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def inventory(entries: Sequence[Entry]) -> str:
    """Such as "the mug, the cup (two of them) and one thing that I do not know"."""
    counts = Counter(entry.label for entry in entries)
    unnamed = counts.pop(None, 0)
    items = [
        f"the {label}" + f" ({humanize.apnumber(count)} of them)" * (count > 1)
        for label, count in counts.items()
    ]
    if unnamed:
        items.append(f"{humanize.apnumber(unnamed)} thing{'s' * (unnamed > 1)} that I do not know")
    return listing(items) if items else "nothing"


def whereabouts(entry: Entry) -> str:
    """Such as "The mug is in the kitchen, 0.9 metres to my left; I saw it two minutes ago."""
    places = [f"in the {entry.room}"] if entry.room else []
    places += [direction(entry.shape)] if entry.here else []
    place = ", ".join(places) or "somewhere that I cannot point to now"
    many, when = bool(_PLURAL.search(entry.label or "")), ago(entry.last_seen)
    is_, has, it_was, it = (
        ("are", "have", "They were", "them") if many else ("is", "has", "It was", "it")
    )
    if entry.gone:
        return f"The {entry.label} {has} gone. {it_was} {place}; I last saw {it} {when}."
    return f"The {entry.label} {is_} {place}; I saw {it} {when}."


def direction(shape: Shape) -> str:
    """From the head's base, whichever way the head is turned."""
    pan, tilt = np.degrees(Region.of_shape(shape).bearing)
    side = "left" if pan > 0 else "right"
    sectors = {
        10: "straight ahead",
        50: f"ahead and to my {side}",
        125: f"to my {side}",
        165: f"behind me on the {side}",
        181: "behind me",
    }
    words = next(words for limit, words in sectors.items() if abs(pan) < limit)
    words += ", low down" if tilt < -28 else ", high up" if tilt > 20 else ""
    if shape.ranged and shape.metric:
        return f"{np.linalg.norm(shape.position):.1f} metres {words}"
    return words


def ago(moment: float) -> str:
    seconds = time.time() - moment
    if seconds < 45:
        return "just now"
    count, unit = humanize.naturaldelta(max(seconds, 60)).split(" ", 1)
    return f"{humanize.apnumber(count)} {unit} ago"

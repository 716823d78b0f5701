"""Commands that move the gaze."""

from collections.abc import Callable

import numpy as np

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.cycle import Sighting
from eddie_vision.agent.language import command
from eddie_vision.agent.phrases import inventory, whereabouts
from eddie_vision.agent.subject import window_at
from eddie_vision.attention.regions import Region
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import colour_distance

_DIRECTIONS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}
_HEAD_STEP, _FOVEA_STEP = 0.5, 0.2  # of the field of view
_RESEMBLANCE = 0.35  # the colour_distance within which a region is looked at first


@command("look around", "search", "explore", "look about")
def look_around(agent: Agent) -> str:
    """searches the head's whole range, and maps what is there"""
    agent.focus = agent.correct = None
    agent.orientation.prepare()
    agent.cycle.survey()
    agent.cycle.turn(Gaze())
    found = [entry for entry in agent.body.map.entries() if entry.current]
    return f"I found {inventory(found)}.{_faults(agent)}"


@command("find <name>", "look for <name>", "search for <name>")
def find(agent: Agent, name: str) -> str:
    """looks where it last was, then at what resembles it, then at the rest"""
    label = agent.known(name, agent.object_names())
    agent.focus = agent.correct = None
    agent.orientation.prepare()
    remembered = _latest_first(agent, label)
    sighting = _revisit(agent, label, [entry for entry in remembered if entry.here])
    if sighting is None:
        sightings = agent.cycle.search(_resembling(remembered))
        sighting = next((seen for seen in sightings if seen.label == label), None)
    if sighting is None:
        raise EddieError(f"I cannot find the {label}.{_faults(agent)}")
    _focus_on(agent, Region.of_shape(sighting.observation.shape))
    return f"Found it. {whereabouts(_latest_first(agent, label)[0])}"


@command("look at <name>")
def look_at(agent: Agent, name: str) -> str:
    """turns to where the map has it"""
    label = agent.known(name, agent.object_names())
    entry = next((entry for entry in _latest_first(agent, label) if entry.current), None)
    if entry is None:
        return find(agent, name)
    region = Region.of_shape(entry.shape)
    agent.cycle.look(region)
    _focus_on(agent, region)
    if entry.id in agent.cycle.glance().absent:
        raise EddieError(f'I no longer see the {label} there. Try "find the {label}".')
    return f"I am looking at the {label}."


@command("look <direction>", "turn <direction>", "look to <direction>")
def look(agent: Agent, direction: str) -> str:
    """left, right, up, down or ahead"""
    word = direction.casefold()
    if word in ("ahead", "straight ahead", "forward", "front"):
        agent.focus = None
        agent.cycle.turn(Gaze())
        return "I am looking ahead."
    if word not in _DIRECTIONS:
        raise EddieError('I can look left, right, up, down or ahead, "around", or "at" a thing.')
    glance = agent.cycle.glance()
    step = np.multiply(_DIRECTIONS[word], glance.field)
    if agent.is_fixed():
        before = agent.focus.bearing if agent.focus else Gaze()
        edge = 0.3 * np.array(glance.field)
        after = Gaze(*np.clip(before + _FOVEA_STEP * step, -edge, edge))
        agent.focus = window_at(after, glance)
    else:
        before, after = glance.gaze, agent.cycle.turn(Gaze(*(_HEAD_STEP * step)), relative=True)
    if np.allclose(before, after, atol=0.01):
        raise EddieError(f"I cannot look further {word}.")
    return f"I am looking {word}."


def _latest_first(agent: Agent, label: str) -> list[Entry]:
    entries = [entry for entry in agent.body.map.entries() if entry.label == label]
    return sorted(entries, key=lambda entry: (entry.gone, -entry.last_seen))


def _revisit(agent: Agent, label: str, entries: list[Entry]) -> Sighting | None:
    for entry in entries:
        glance = agent.cycle.glance(Region.of_shape(entry.shape).bearing, inhibit=False)
        regions = [r for r in glance.regions if entry.shape.covers(r.position, r.ranged)]
        if entry.id in glance.present:
            regions = [Region.of_shape(entry.shape)]
        sighting = agent.cycle.examine(regions[0]) if regions else None
        if sighting and sighting.label == label:
            return sighting
    return None


def _resembling(entries: list[Entry]) -> Callable[[Region], bool]:
    colours = [entry.shape.colour for entry in entries]
    return lambda region: (
        min((colour_distance(np.array(region.colour), c) for c in colours), default=0.0)
        < _RESEMBLANCE
    )


def _focus_on(agent: Agent, region: Region) -> None:
    agent.focus = region if agent.is_fixed() else None


def _faults(agent: Agent) -> str:
    faults = agent.cycle.faults
    return f" A step failed on the way: {'; '.join(dict.fromkeys(faults))}." if faults else ""

"""Lessons, each of which leaves behind the way to correct it."""

from functools import partial

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.cycle import Sighting
from eddie_vision.agent.language import resolve
from eddie_vision.agent.subject import NOTHING_IN_FRONT, follow_the_hand, this_region
from eddie_vision.errors import EddieError
from eddie_vision.names import is_unnamed

_PAIRS = 2  # in a lesson


def teach_object(agent: Agent, name: str) -> str:
    agent.correct = None
    seen = agent.cycle.look(this_region(agent), _PAIRS)
    if seen is None:
        raise EddieError(
            f'{NOTHING_IN_FRONT} If you mean the room, type "this room is the {name}".'
        )
    answer = agent.body.objects.recognize(seen.views)
    return name_sighting(agent, Sighting(seen, answer, answer.label or "", 0), name)


def name_sighting(agent: Agent, sighting: Sighting, name: str) -> str:
    """Learns its views. A stranger that was met before takes the name everywhere."""
    body, seen = agent.body, sighting.observation
    existing = resolve(name, agent.object_names())
    label = existing or name
    lesson = body.objects.teach(label, seen.views)
    agent.record.note("lesson", f"object: {label}")
    sure = sighting.answer.status != "uncertain"
    stranger = sighting.identity if sure and is_unnamed(sighting.identity) else None
    if stranger in body.objects.labels():
        assert stranger
        body.objects.rename(stranger, label)
        body.map.rename(stranger, label)
    entry = sighting.entry or body.map.add(seen, label, 1.0)
    body.map.relabel(entry, label)
    entry = follow_the_hand(agent, entry)
    agent.correct = partial(_correct_object, agent, lesson, entry, None if existing else label)
    return f"I have another view of the {label}." if existing else f"I will remember the {label}."


def teach_room(agent: Agent, name: str) -> str:
    agent.correct = None
    existing = resolve(name, agent.body.places.labels())
    room = existing or name
    lesson = agent.orientation.learn_room(room)
    agent.correct = partial(_correct_room, agent, lesson, None if existing else room)
    return f"I will remember that this room is the {room}."


def _correct_object(agent: Agent, lesson: int, entry: int, new: str | None, name: str) -> str:
    """`new` is the label that the lesson brought in, if it did: all under that was misnamed."""
    existing = resolve(name, set(agent.object_names()) - {new or ""})
    label = existing or name
    if new:
        agent.body.objects.rename(new, label)
        agent.body.map.rename(new, label)
    else:
        agent.body.objects.relabel(lesson, label)
        agent.body.map.relabel(entry, label)
    agent.correct = partial(_correct_object, agent, lesson, entry, None if existing else label)
    return f"Thank you. It is the {label}."


def _correct_room(agent: Agent, lesson: int, new: str | None, name: str) -> str:
    existing = resolve(name, set(agent.body.places.labels()) - {new or ""})
    room = existing or name
    agent.body.places.relabel(lesson, room)
    if new:
        agent.body.map.rename_room(new, room)
    agent.body.map.enter(room)
    agent.correct = partial(_correct_room, agent, lesson, None if existing else room)
    return f"Thank you. This room is the {room}."

"""Commands that give, change and remove names."""

from collections.abc import Callable

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.body import Memory
from eddie_vision.agent.language import command, resolve
from eddie_vision.agent.teaching import teach_object, teach_room
from eddie_vision.errors import EddieError
from eddie_vision.names import is_unnamed

# "This is the X" teaches a room if X ends in one of these, with or without a number.
_ROOM_WORDS = frozenset(
    """attic balcony basement bathroom bedroom cafeteria canteen cellar classroom corridor elevator
    entrance foyer garage garden gym hall hallway kitchen lab laboratory laundry library lift lobby
    lounge office pantry reception restroom room staircase stairs stairwell storeroom studio study
    toilet warehouse workshop""".split()  # noqa: SIM905
)


@command("this is <name>", "that is <name>", "it is <name>", "these are <name>")
def this_is(agent: Agent, name: str) -> str:
    """teaches the thing in front of the head, or the room if the name is a room's"""
    words = [word for word in name.casefold().split() if word.isalpha() and len(word) > 1]
    roomlike = resolve(name, agent.body.places.labels()) or _ROOM_WORDS.intersection(words[-1:])
    is_room = roomlike and not resolve(name, agent.object_names())
    return (teach_room if is_room else teach_object)(agent, name)


@command("this object is <name>", "this thing is <name>")
def this_object_is(agent: Agent, name: str) -> str:
    """teaches an object, whatever its name"""
    return teach_object(agent, name)


@command("this room is <name>", "this place is <name>", "we are in <name>", "you are in <name>")
def this_room_is(agent: Agent, name: str) -> str:
    """teaches a room, whatever its name"""
    return teach_room(agent, name)


@command("no, it is <name>", "no, this is <name>", "no, that is <name>", "no, we are in <name>")
def no_it_is(agent: Agent, name: str) -> str:
    """corrects the last lesson or answer"""
    if agent.correct is None:
        raise EddieError(f'I have nothing to correct. Show me, and type "this is a {name}".')
    return agent.correct(name)


@command("rename <name> to <new>", "rename <name> as <new>", "merge <name> into <new>")
def rename(agent: Agent, name: str, new_name: str) -> str:
    """renames an object or a room, or merges it into one that exists"""
    label, memory, rename_on_map = _holder(agent, name)
    existing = resolve(new_name, set(memory.labels()) - {label})
    memory.rename(label, existing or new_name)
    rename_on_map(label, existing or new_name)
    if existing:
        return f"The {label} and the {existing} are now one: the {existing}."
    return f"The {label} is now the {new_name}."


@command("forget <name>", "forget about <name>")
def forget(agent: Agent, name: str) -> str:
    """removes an object or a room, with its images"""
    label, memory, rename_on_map = _holder(agent, name)
    memory.rename(label, None)
    rename_on_map(label, None)
    return f"I have forgotten the {label}."


@command("forget the strangers", "forget strangers", "forget all strangers")
def forget_strangers(agent: Agent) -> str:
    """removes every unnamed thing, with its images"""
    body, agent.correct = agent.body, None
    for identity in filter(is_unnamed, body.objects.labels()):
        body.objects.rename(identity, None)
    for identity in {entry.identity for entry in body.map.entries() if not entry.label}:
        body.map.rename(identity, None)
    return "I have forgotten everything that has no name."


def _holder(agent: Agent, name: str) -> tuple[str, Memory, Callable[[str, str | None], None]]:
    """An object goes before a room of the same name."""
    body, objects = agent.body, agent.object_names()
    label = agent.known(name, objects + body.places.labels())
    agent.correct = None
    if label in objects:
        return label, body.objects, body.map.rename
    return label, body.places, body.map.rename_room

"""Questions."""

from dataclasses import replace
from functools import partial

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.language import command, resolve
from eddie_vision.agent.phrases import inventory, whereabouts
from eddie_vision.agent.subject import NOTHING_IN_FRONT, follow_the_hand, this_region
from eddie_vision.agent.teaching import name_sighting, teach_room
from eddie_vision.errors import EddieError
from eddie_vision.names import is_unnamed

_MOST_TOLD = 4  # objects of one name


@command("what is this", "what is that", "what is it", "what am i holding")
def what_is_this(agent: Agent) -> str:
    """names the thing in front of the head, or admits that it cannot"""
    sighting = agent.cycle.examine(this_region(agent))
    if sighting is None:
        raise EddieError(NOTHING_IN_FRONT)
    sighting = replace(sighting, entry=follow_the_hand(agent, sighting.entry))
    agent.correct = partial(name_sighting, agent, sighting)
    answer = sighting.answer
    if sighting.label and answer.label:
        return f"This is the {sighting.label}."
    if answer.status == "known":
        return "I have seen this before, but nobody has told me its name."
    if answer.status == "uncertain" and answer.best and not is_unnamed(answer.best):
        return f"I am not sure. It might be the {answer.best}."
    return "I do not know what this is."


@command("what do you see", "what can you see")
def what_do_you_see(agent: Agent) -> str:
    """names everything in the present view"""
    agent.correct = None
    agent.orientation.note_room()
    glance = agent.cycle.glance()
    sightings = [agent.cycle.examine(region) for region in glance.regions]
    agent.cycle.turn(glance.gaze)
    in_view = {*glance.present, *(sighting.entry for sighting in sightings if sighting)}
    entries = [e for e in agent.body.map.entries() if e.id in in_view and not e.gone]
    return f"I see {inventory(entries)}."


@command("where is <name>", "where are <name>", any_time=True)
def where_is(agent: Agent, name: str) -> str:
    """answers from the map, without moving"""
    entries = agent.body.map.entries()
    label = resolve(name, (entry.label for entry in entries if entry.label))
    if label is None:
        if room := resolve(name, agent.body.places.labels()):
            return f"We are {'' if room == agent.body.map.room() else 'not '}in the {room}."
        label = agent.known(name, agent.object_names())
        return f'I have not seen the {label} yet. Try "find the {label}".'
    namesakes = sorted((e for e in entries if e.label == label), key=lambda e: -e.last_seen)
    told = [entry for entry in namesakes if not entry.gone] or namesakes[:1]
    others = [whereabouts(e).replace("The", "Another", 1) for e in told[1:_MOST_TOLD]]
    return " ".join([whereabouts(told[0]), *others])


@command("where are we", "where am i", "where are you", "which room is this", "what room is this")
def where_are_we(agent: Agent) -> str:
    """names the room"""
    answer = agent.orientation.check_room()
    agent.correct = partial(teach_room, agent)
    if answer.label:
        return f"We are in the {answer.label}."
    if answer.status == "uncertain":
        return f"I am not sure. It might be the {answer.best}."
    return "I do not know this room."

"""What "this" refers to."""

from dataclasses import replace

import numpy as np

from eddie_vision.agent.agent import Agent
from eddie_vision.attention.regions import Glance, Region
from eddie_vision.gaze.rig import HEAD_CENTRE, Gaze

NOTHING_IN_FRONT = "I see nothing close in front of me."
_ARM_SWING = 0.3  # metres
_WINDOW = 0.55  # of the field of view's shorter side


def this_region(agent: Agent) -> Region:
    """The thing near the line of sight, the closer the likelier; else the middle of the view."""
    agent.orientation.note_room()
    glance = agent.cycle.glance(inhibit=False)
    window = agent.focus or window_at(glance.gaze, glance)

    def off_sight(region: Region) -> float:
        sights = [r.position - HEAD_CENTRE for r in (region, window)]
        one, other = (sight / np.linalg.norm(sight) for sight in sights)
        return float(np.linalg.norm(one - other))

    things = [
        r for r in glance.regions if off_sight(r) < (0.4 if r.ranged else 0.15) * min(glance.field)
    ]
    if agent.is_fixed():  # a laptop's most salient region is its user's face
        things = [region for region in things if region.ranged]
        things += [region for region in glance.regions if region.novel and not agent.focus]
    return min(
        things,
        key=lambda r: (0.05 + off_sight(r)) * float(np.linalg.norm(r.position - HEAD_CENTRE)) ** 2,
        default=replace(window, ranged=False),
    )


def follow_the_hand(agent: Agent, shown: int) -> int:
    """A held thing shifts, and hides the place where it was. That is no second one of its kind.

    Returns the id that the shown thing ends up with.
    """
    entries = {entry.id: entry for entry in agent.body.map.entries() if entry.current}
    held = entries.pop(shown, None)
    if held and held.identity:
        left_behind = [
            number
            for number, entry in entries.items()
            if entry.identity == held.identity
            and number not in agent.cycle.confirmed
            and np.linalg.norm(entry.shape.position - held.shape.position) < _ARM_SWING
        ]
        agent.body.map.review([], left_behind)
        if left_behind and shown not in [entry.id for entry in agent.body.map.entries()]:
            return left_behind[0]
    return shown


def window_at(gaze: Gaze, glance: Glance) -> Region:
    side = _WINDOW * min(glance.field)
    return Region(HEAD_CENTRE + gaze.base_from_head()[:, 0], False, side, side)

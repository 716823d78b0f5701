"""Commands about Eddie itself."""

import numpy as np

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.language import command, commands
from eddie_vision.agent.phrases import listing


@command("stop", "halt", "cancel", "stop it", "stop looking", "stop searching", any_time=True)
def stop(agent: Agent) -> str:
    """halts the head at once, and ends the task"""
    agent.stop.set()
    agent.body.halt()
    return "Stopped."


@command("calibrate", "calibrate yourself")
def calibrate(agent: Agent) -> str:
    """fits the saccade model again, after the cameras have been moved"""
    return f"I am calibrated, to within {np.degrees(agent.body.eyes.calibrate()):.2f} degrees."


@command("what do you know", any_time=True)
def what_do_you_know(agent: Agent) -> str:
    """lists the objects and rooms that Eddie was taught"""
    kinds = {"objects": agent.object_names(), "rooms": agent.body.places.labels()}
    return " ".join(
        f"I know these {kind}: {listing(names)}." if names else f"I know no {kind} yet."
        for kind, names in kinds.items()
    )


@command("help", "what can you do", any_time=True)
def help_(agent: Agent) -> str:
    """lists the commands"""
    lines = sorted(f"  {known.forms[0]:<26}{known.summary}" for known in commands())
    return "\n".join(["These are my commands.", *lines])

"""The command set of a PTU-D46 controller, in position control."""

import re

from eddie_vision.sim.ptu_axis import MotorAxis

ARC_SECONDS = 185.1428  # a step
VERSION = (
    "Pan-Tilt Controller v2.12.1d1(C14/E), (C)2003 Directed Perception, Inc., All Rights Reserved"
)
CALIBRATED = "!T!T!P!P*"

_ILLEGAL = "! Illegal command"
_SWITCHES = {
    "EE": ("echo", True),
    "ED": ("echo", False),
    "FV": ("verbose", True),
    "FT": ("verbose", False),
    "LE": ("limited", True),
    "LD": ("limited", False),
    "S": ("slaved", True),
    "I": ("slaved", False),
}
_SETTINGS = {"A": "acceleration", "B": "base_speed", "U": "fastest", "L": "slowest"}


class Firmware:
    """In the state in which it leaves the factory."""

    def __init__(self) -> None:
        self.axes = {"P": MotorAxis("Pan", -3090, 3090), "T": MotorAxis("Tilt", -907, 604)}
        self.echo = self.verbose = self.limited = True
        self.slaved = False
        self.busy_until = 0.0  # the reply to the last command is held until then
        self._waiting: dict[str, int] = {}  # the targets given while slaved

    def execute(self, command: str, now: float) -> str:
        """The reply, without its line end."""
        command = command.upper()
        if match := re.fullmatch(r"([PT])([A-Z])([+-]?[0-9]{1,9})?", command):
            letter, what, value = match.groups()
            if value is None:
                return self._query(self.axes[letter], what, now)
            return self._set(letter, what, int(value), now)
        if command in _SWITCHES:
            setattr(self, *_SWITCHES[command])
        elif command in ("H", "HP", "HT"):
            for letter in command[1:] or "PT":
                self.axes[letter].halt(now)
        elif command == "A":
            self._await(self._waiting, now)
        elif command == "R":
            self._await({"P": 0, "T": 0}, now)
            return CALIBRATED
        elif command != "CI":
            return self._describe(command)
        return "*"

    def _await(self, targets: dict[str, int], now: float) -> None:
        for letter, target in targets.items():
            self.axes[letter].go(target, now)
        self._waiting = {}
        self.busy_until = max(axis.arrival for axis in self.axes.values())

    def _describe(self, command: str) -> str:
        limits = "ENABLED (soft limits enabled)", "DISABLED (hard limits only: use care)"
        return {
            "E": f"* Echoing {'ON' if self.echo else 'OFF'}",
            "F": f"* ASCII {'verbose' if self.verbose else 'terse'} mode",
            "L": f"* Limit bounds are {limits[not self.limited]}",
            "C": "* independent (default) speed control mode",
            "V": f"* {VERSION}",
            "O": "* Input 30 VDC @ 86 degF",
        }.get(command, _ILLEGAL)

    def _query(self, axis: MotorAxis, what: str, now: float) -> str:
        position, velocity = axis.state(now)
        answers = {
            "P": (round(position), "Current {} position is {}"),
            "O": (axis.target, "Target {} position is {}"),
            "S": (axis.speed, "Target {} speed is {} positions/sec"),
            "D": (round(abs(velocity)), "Current {} speed is {} positions/sec"),
            "A": (axis.acceleration, "{} acceleration is {} positions/sec^2"),
            "B": (axis.base_speed, "Current {} base speed is {} positions/sec"),
            "U": (axis.fastest, "Maximum {} speed is {} positions/sec"),
            "L": (axis.slowest, "Minimum {} speed is {} positions/sec"),
            "R": (ARC_SECONDS, "{1} seconds arc per position"),
            "N": (axis.lowest, "Minimum {} position is {}"),
            "X": (axis.highest, "Maximum {} position is {}"),
        }
        if what not in answers:
            return _ILLEGAL
        value, wording = answers[what]
        return f"* {wording.format(axis.name, value) if self.verbose else value}"

    def _set(self, letter: str, what: str, value: int, now: float) -> str:
        axis = self.axes[letter]
        if what in "PO":
            target = value + (round(axis.state(now)[0]) if what == "O" else 0)
            if self.limited and target > axis.highest:
                return f"! Maximum allowable {axis.name} position is {axis.highest}"
            if self.limited and target < axis.lowest:
                return f"! Minimum allowable {axis.name} position is {axis.lowest}"
            if self.slaved:
                self._waiting[letter] = target
            else:
                axis.go(target, now)
        elif what in "SD":
            speed = value + (axis.speed if what == "D" else 0)
            if speed > axis.fastest:
                return f"! {axis.name} speed cannot exceed {axis.fastest} positions/sec"
            if speed < axis.slowest:
                return f"! Motor speed cannot be less than {axis.slowest} pos/sec"
            axis.speed = speed
            axis.go(axis.target, now)
        elif what in _SETTINGS and value > 0:
            setattr(axis, _SETTINGS[what], value)
        else:
            return _ILLEGAL
        return "*"

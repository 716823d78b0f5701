"""A Directed Perception or FLIR pan-tilt unit, in radians."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from eddie_vision.devices.ptu_link import PtuLink, RefusedError
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze

_RESET_TIME = 60.0


@dataclass(frozen=True)
class Axis:
    """As the unit reports it: in steps, and steps a second."""

    letter: str
    step: float  # radians
    lowest: int
    highest: int
    slowest: int
    fastest: int

    @property
    def limits(self) -> tuple[float, float]:
        return self.lowest * self.step, self.highest * self.step


class Ptu:
    """Ready once made: in position control, with the limits on."""

    def __init__(self, link: PtuLink) -> None:
        self._link = link
        self._speeds: dict[str, int] = {}
        link.synchronize()
        for mode in ("CI", "I", "LE"):
            link.command(mode)
        self.axes = self._read_axes()
        if not self._calibrated():
            self.reset()

    def gaze(self) -> Gaze:
        angles = []
        for name, axis in self.axes.items():
            steps = self._link.number(f"{axis.letter}P")
            span = axis.highest - axis.lowest
            if not axis.lowest - span / 4 <= steps <= axis.highest + span / 4:
                raise EddieError(f"the pan-tilt unit's line is noisy: it gave a {name} of {steps}")
            angles.append(steps * axis.step)
        return Gaze(*angles)

    def move(self, targets: Mapping[str, tuple[float, float]]) -> None:
        """Starts "pan", "tilt" or both towards an angle at a speed; zero is the top speed.

        If any part is invalid, raises RefusedError and sends nothing.
        """
        moves = [self._in_steps(name, *target) for name, target in targets.items()]
        for letter, _, speed in moves:
            if self._speeds.get(letter) != speed:
                self._link.command(f"{letter}S{speed}")
                self._speeds[letter] = speed
        for letter, position, _ in moves:
            self._link.command(f"{letter}P{position}")

    def halt(self) -> None:
        self._link.command("H")

    def reset(self) -> None:
        """Sweeps both axes to find their limits, and ends looking ahead."""
        self._link.command("R", _RESET_TIME)
        self._link.limit_hits = ""  # those are how it finds them
        self._speeds.clear()
        self.axes = self._read_axes()
        if not self._calibrated():
            raise EddieError("the pan-tilt unit finds no limits; is its motor cable connected?")

    def _read_axes(self) -> dict[str, Axis]:
        def read(letter: str) -> Axis:
            step = math.radians(self._link.number(f"{letter}R") / 3600)
            return Axis(letter, step, *(int(self._link.number(letter + q)) for q in "NXLU"))

        return {"pan": read("P"), "tilt": read("T")}

    def _calibrated(self) -> bool:
        return all(axis.lowest < axis.highest and axis.step > 0 for axis in self.axes.values())

    def _in_steps(self, name: str, angle: float, speed: float) -> tuple[str, int, int]:
        axis = self.axes[name]
        if not axis.lowest - 0.5 < angle / axis.step < axis.highest + 0.5:  # false for NaN too
            low, high = axis.limits
            raise RefusedError(f"{name} goes from {low:.3f} to {high:.3f} rad, not to {angle:g}")
        if math.isnan(speed):
            raise RefusedError(f"the {name} speed is not a number")
        steps = min(max(abs(speed) / axis.step, axis.slowest), axis.fastest)
        return axis.letter, round(angle / axis.step), round(steps) if speed else axis.fastest

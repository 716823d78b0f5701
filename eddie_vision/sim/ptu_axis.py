"""One motor of a PTU-D46. Positions are in steps, and times in seconds."""

import math
from dataclasses import dataclass, field


@dataclass
class MotorAxis:
    """Starts and stops at once up to the base speed, and accelerates evenly above it."""

    name: str
    lowest: int
    highest: int
    speed: int = 1000
    base_speed: int = 1000
    acceleration: int = 2000
    slowest: int = 31
    fastest: int = 2902
    target: int = 0
    _start: tuple[float, float] = (0.0, 0.0)  # the time and position at which the plan begins
    _plan: list[tuple[float, float, float]] = field(default_factory=list)  # time, speed, its change

    @property
    def arrival(self) -> float:
        return self._start[0] + sum(duration for duration, _, _ in self._plan)

    def state(self, now: float) -> tuple[float, float]:
        """Position and velocity."""
        elapsed, position = now - self._start[0], self._start[1]
        for duration, velocity, acceleration in self._plan:
            spent = min(elapsed, duration)
            position += velocity * spent + acceleration * spent**2 / 2
            if elapsed < duration:
                return position, velocity + acceleration * spent
            elapsed -= duration
        return self.target, 0.0

    def go(self, target: int, now: float) -> None:
        position, velocity = self.state(now)
        self._start, self._plan, self.target = (now, position), [], target
        base, heading = self.base_speed, math.copysign(1, velocity)
        start = max(abs(velocity), base)
        if (target - position) * heading < self._ramp_length(start, base):  # it must turn back
            self._ramp(start, base, heading)
            position += heading * self._ramp_length(start, base)
            start = base
        distance, heading = abs(target - position), math.copysign(1, target - position)
        reachable = math.sqrt(self.acceleration * distance + (start**2 + base**2) / 2)
        top = max(base, min(self.speed, reachable))
        cruise = min(self.speed, top)
        distance -= self._ramp_length(start, top) + self._ramp_length(top, base)
        self._ramp(start, top, heading)
        self._plan.append((max(0.0, distance) / cruise, heading * cruise, 0.0))
        self._ramp(top, base, heading)

    def halt(self, now: float) -> None:
        position, velocity = self.state(now)
        braking = self._ramp_length(max(abs(velocity), self.base_speed), self.base_speed)
        self.go(
            math.ceil(position + braking) if velocity > 0 else math.floor(position - braking), now
        )

    def _ramp_length(self, start: float, end: float) -> float:
        return abs(end**2 - start**2) / (2 * self.acceleration)

    def _ramp(self, start: float, end: float, heading: float) -> None:
        change = heading * math.copysign(self.acceleration, end - start)
        self._plan.append((abs(end - start) / self.acceleration, heading * start, change))

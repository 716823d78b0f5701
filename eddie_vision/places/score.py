"""The RobotVision contest's score."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from eddie_vision.learning.answer import Answer

RIGHT, WRONG = 1.0, -0.5  # declining to answer scores 0


@dataclass
class Score:
    right: int = 0
    wrong: int = 0
    declined: int = 0

    @property
    def frames(self) -> int:
        return self.right + self.wrong + self.declined

    @property
    def points(self) -> float:
        return RIGHT * self.right + WRONG * self.wrong

    @property
    def share(self) -> float:
        """The points as a share of the most that these frames could give."""
        return self.points / max(self.frames, 1)

    def add(self, answer: Answer, room: str | None, known: Collection[str]) -> None:
        """Counts one frame. "Unknown" is right for a room outside `known`; no room, no count."""
        if room is None:
            return
        if answer.status == "uncertain":
            self.declined += 1
        elif answer.label == (room if room in known else None):
            self.right += 1
        else:
            self.wrong += 1

    def __str__(self) -> str:
        return (
            f"score {self.points:g} of {self.frames} ({self.share:.3f}): "
            f"{self.right} right, {self.wrong} wrong, {self.declined} uncertain"
        )


def score(answers: Iterable[Answer], rooms: Iterable[str | None], known: Collection[str]) -> Score:
    total = Score()
    for answer, room in zip(answers, rooms, strict=True):
        total.add(answer, room, known)
    return total

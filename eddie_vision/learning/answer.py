"""What every recognizer says."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["known", "unknown", "uncertain"]


@dataclass(frozen=True)
class Answer:
    """`best` is the closest known label, and `confidence` the probability that it is right."""

    status: Status
    best: str | None
    confidence: float

    @property
    def label(self) -> str | None:
        return self.best if self.status == "known" else None

    def record(self, image: str) -> dict[str, object]:
        """One line of `--json` output."""
        return {
            "image": image,
            "status": self.status,
            "label": self.label,
            "best": self.best,
            "confidence": round(self.confidence, 4),
        }


NOTHING_KNOWN = Answer("unknown", None, 0.0)

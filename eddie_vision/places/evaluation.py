"""One run of a recognizer over a labelled sequence: its score, run file, matrix and plot."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from eddie_vision.learning.answer import Answer
from eddie_vision.markdown import table
from eddie_vision.places.score import Score, score

UNKNOWN, UNCERTAIN = "(unknown)", "(uncertain)"


@dataclass
class Run:
    known: list[str]
    rooms: list[str | None] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    @property
    def score(self) -> Score:
        return score(self.answers, self.rooms, self.known)

    @property
    def said(self) -> list[str]:
        return [answer.label or f"({answer.status})" for answer in self.answers]

    def run_file(self) -> str:
        """A line for each frame: its number from 1, then its room, Unknown, or nothing."""
        words = (a.label or ("Unknown" if a.status == "unknown" else "") for a in self.answers)
        return "".join(f"{n} {word}".rstrip() + "\n" for n, word in enumerate(words, 1))

    def confusion(self) -> str:
        """A table with a row for each true room. Its columns are numbered as the known rooms."""
        counts = Counter(zip(self.rooms, self.said, strict=True))
        others = sorted({room for room in self.rooms if room and room not in self.known})
        titles = [f"{number} {room}" for number, room in enumerate(self.known, 1)]
        titles += [f"{room} (not taught)" for room in others]
        heading = ["true room", *range(1, len(self.known) + 1), "unknown", "uncertain"]
        rows = [
            [title, *(counts[room, said] or "" for said in (*self.known, UNKNOWN, UNCERTAIN))]
            for title, room in zip(titles, self.known + others, strict=True)
        ]
        return table([heading, *rows])


def plot_runs(runs: Mapping[str, Run], path: Path) -> None:
    """The paper's Figure 4: the answers of runs over one sequence, against the truth."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    known = sorted({room for run in runs.values() for room in run.known})
    levels = {name: level for level, name in enumerate([UNCERTAIN, UNKNOWN, *known])}
    rooms = next(iter(runs.values())).rooms
    truth = [levels.get(room, levels[UNKNOWN]) if room else float("nan") for room in rooms]
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(10, min(60, 1.5 + 0.3 * len(levels))), layout="constrained")
        axes = figure.subplots()
        lines = axes.plot(truth, color="0.8", linewidth=7, drawstyle="steps-mid")
        for run, style in zip(runs.values(), cycle(["b-", "r--", "g:", "m-."])):
            said = [levels[name] for name in run.said]
            lines += axes.plot(said, style, linewidth=1, drawstyle="steps-mid")
        axes.set_yticks(range(len(levels)), [name[:40] for name in levels])
        axes.set_xlabel("frame")
        axes.legend(
            lines, ["truth", *runs], loc="lower left", bbox_to_anchor=(0, 1), ncol=4, frameon=False
        )
        figure.savefig(path, dpi=100)

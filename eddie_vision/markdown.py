"""Tables of results, in which users' names stay text."""

import re
from collections.abc import Iterable


def table(rows: Iterable[Iterable[object]]) -> str:
    """Markdown that also lines up in a terminal. The first row is the heading."""
    cells = [[re.sub(r"([\\|<\[*`])", r"\\\1", str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
    return "\n".join([lines[0], "|" + "".join("-" * (w + 2) + "|" for w in widths), *lines[1:]])


def shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}"

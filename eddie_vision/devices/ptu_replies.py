"""Turns the bytes that a pan-tilt unit sends into replies."""

import re
from typing import NamedTuple

_LONGEST_LINE = 512
_LIMIT_HIT = re.compile(r"!([PT])")  # unprompted, even inside a reply; an error has a space
_REPLY = re.compile(r"([^*!]*)([*!])(.*)", re.DOTALL)


class Reply(NamedTuple):
    mark: str  # "*" for success, "!" for a refusal, and empty for a line of the banner
    text: str
    echo: str = ""  # whatever came before the mark
    limit_hits: str = ""  # a "P" or a "T" for each


class ReplyParser:
    """Gives the same replies however the bytes are split."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[Reply]:
        *lines, partial = re.split(rb"[\r\n]", self._partial + data)
        self._partial = partial[-_LONGEST_LINE:]
        return [_parse(line[-_LONGEST_LINE:].decode("latin-1")) for line in lines if line.strip()]


def _parse(line: str) -> Reply:
    hits = "".join(_LIMIT_HIT.findall(line))
    line = _LIMIT_HIT.sub("", line)
    if match := _REPLY.fullmatch(line):
        return Reply(match[2], match[3].strip(), match[1].strip(), hits)
    return Reply("", line.strip(), "", hits)

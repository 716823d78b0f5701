"""Speaking through eSpeak NG."""

import re
import subprocess
import textwrap
import threading
import time
from collections import deque
from collections.abc import Callable

from eddie_vision.errors import EddieError

LONGEST_SPEECH = 400  # characters, about 25 seconds; the rest of a text is not spoken
_SHELF_LIFE = 10.0  # seconds that a text may wait for its turn
_BACKLOG = 3


def speakable(text: str) -> str:
    """The text without what eSpeak takes for commands: control characters, and `[[phonemes]]`."""
    plain = "".join(c if c.isprintable() else " " for c in text[: 2 * LONGEST_SPEECH])
    return textwrap.shorten(re.sub(r"\[(?=\[)", "[ ", plain), LONGEST_SPEECH, placeholder="")


def say(text: str, voice: str = "en", rate: int = 175, stop: threading.Event | None = None) -> None:
    """Returns when it has been said, or `stop` is set. Raises if it could not be heard."""
    command = ["espeak-ng", "-b", "1", "-v", voice, "-s", str(rate), "--stdin"]
    try:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    except FileNotFoundError:
        raise EddieError("eSpeak NG is not installed (sudo apt install espeak-ng)") from None
    with process:
        data: bytes | None = speakable(text).encode()
        deadline = time.monotonic() + 10 + 60 * LONGEST_SPEECH / rate
        while process.returncode is None:
            try:
                complaints = process.communicate(data, timeout=0.2)[1].decode(errors="replace")
            except subprocess.TimeoutExpired:
                data = None
                if (stop and stop.is_set()) or time.monotonic() > deadline:
                    process.kill()
                    return
    if process.returncode:
        raise EddieError(f"eSpeak NG cannot speak with the voice {voice!r}: {complaints.strip()}")
    if re.search(r"^error:", complaints, re.MULTILINE):  # it exits with 0 all the same
        raise EddieError("there is no sound card to speak through")


class Speaker:
    """Speaks in the background. When it falls behind, it skips the oldest texts."""

    def __init__(self, voice: str, rate: int, report: Callable[[str], None]) -> None:
        """`report` is told after each text why it was not heard, or an empty string."""
        self._voice, self._rate, self._report = voice, rate, report
        self._texts: deque[tuple[str, float]] = deque(maxlen=_BACKLOG)
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._speak, daemon=True)
        self._thread.start()

    def say(self, text: str) -> None:
        with self._changed:
            self._texts.append((text, time.monotonic()))
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify()
        self._thread.join()

    def _speak(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._texts or self._closed.is_set())
                if self._closed.is_set():
                    return
                text, given = self._texts.popleft()
                stale = self._texts and time.monotonic() - given > _SHELF_LIFE
            if stale or not speakable(text):
                continue
            try:
                say(text, self._voice, self._rate, self._closed)
                self._report("")
            except EddieError as error:
                self._report(str(error))

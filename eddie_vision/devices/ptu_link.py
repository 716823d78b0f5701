"""Commands and their replies, over a pan-tilt unit's serial port or TCP socket."""

import errno
import re
import termios
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import serial
from serial.tools import list_ports

from eddie_vision.devices.ptu_replies import Reply, ReplyParser
from eddie_vision.errors import EddieError, InterruptedWorkError

DEFAULT_PORT = "/dev/ptu"
REPLY_TIME = 1.0
_QUIET = 0.1  # seconds without a byte, after which no reply is still on its way


class RefusedError(EddieError):
    """The unit understood, and did not do it. The link is still good."""


class PtuLink:
    """Replies do not name their commands, so after any other error, make a new link."""

    def __init__(self, address: str, baud: int, stop: threading.Event) -> None:
        """`address` is a serial device or `socket://HOST:PORT`. Setting `stop` ends any wait."""
        self.address = address
        self.limit_hits = ""  # a "P" or a "T" for each that has come
        self._baud = baud
        self._stop = stop
        self._parser = ReplyParser()
        self._replies: deque[Reply] = deque()
        self._received = 0
        try:
            self._port = serial.serial_for_url(
                address, baud, timeout=_QUIET, write_timeout=REPLY_TIME, exclusive=True
            )
        except (OSError, ValueError, termios.error) as error:
            raise EddieError(_why_closed(address, error)) from error

    def close(self) -> None:
        self._port.close()

    def synchronize(self) -> None:
        """Selects terse replies without echo, and discards whatever was sent before."""
        self.send("FT ED F")
        deadline = time.monotonic() + REPLY_TIME
        while (reply := self._next(deadline)) and "terse" not in reply.text.lower():
            pass
        if reply is None:
            cure = (
                f"what it sends makes no sense; unless it is starting, it is not at {self._baud} "
                "baud (the parameter baud), or is another device"
                if self._received
                else "it calibrates for up to a minute after power-up; else check power and cable"
            )
            raise EddieError(f"the pan-tilt unit on {self.address} does not answer: {cure}")
        deadline = time.monotonic() + REPLY_TIME
        while self._receive() and time.monotonic() < deadline:  # replies to earlier attempts
            pass
        self._replies.clear()
        self._parser = ReplyParser()
        self.limit_hits = ""  # those of the power-up are normal

    def send(self, command: str) -> None:
        """Without waiting for the reply."""
        with self._connected():
            self._port.write(f"{command} ".encode())

    def command(self, command: str, timeout: float = REPLY_TIME) -> None:
        self._ask(command, "", timeout)

    def number(self, query: str) -> float:
        return float(self._ask(query, r"-?[0-9]{1,9}(\.[0-9]+)?", REPLY_TIME))

    def _ask(self, command: str, pattern: str, timeout: float) -> str:
        self.send(command)
        reply = self._next(time.monotonic() + timeout)
        unit = f"the pan-tilt unit on {self.address}"
        if reply is None:
            raise EddieError(f"{unit} has stopped answering; check its power and cable")
        if reply.mark == "!" and not reply.echo:
            raise RefusedError(f"{unit} refused {command}: {reply.text!r}")
        if not reply.mark or reply.echo or not re.fullmatch(pattern, reply.text):
            raise EddieError(f"{unit} has restarted or its line is noisy; it sent {reply.text!r}")
        return reply.text

    def _next(self, deadline: float) -> Reply | None:
        while not self._replies:
            if self._stop.is_set():
                raise InterruptedWorkError("stopped")
            if not self._receive() and time.monotonic() > deadline:
                return None
            if not self._replies and time.monotonic() > deadline + REPLY_TIME:  # endless noise
                return None
        return self._replies.popleft()

    def _receive(self) -> bool:
        with self._connected():
            data = self._port.read(max(1, self._port.in_waiting))
        self._received += len(data)
        for reply in self._parser.feed(data):
            self.limit_hits += reply.limit_hits
            if reply.mark or reply.text:
                self._replies.append(reply)
        return bool(data)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise EddieError(f"{self.address} was disconnected; plug it in again") from error


def _why_closed(address: str, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.ENOENT:
        found = ", ".join(sorted(port.device for port in list_ports.comports())) or "none"
        return (
            f"{address} does not exist; plug in the pan-tilt unit, or name its port "
            f"(serial ports here: {found})"
        )
    if code == errno.EACCES:
        return f"no permission for {address}; run `sudo adduser $USER dialout` and log in again"
    if code in (errno.EBUSY, errno.EAGAIN):
        return f"{address} is in use; end the other driver or terminal that holds it"
    return f"cannot open {address}; check that it is the pan-tilt unit's address ({error})"

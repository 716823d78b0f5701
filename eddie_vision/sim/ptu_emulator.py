"""A PTU-D46 on a pseudo-terminal, at the speed of its motors and of its serial line."""

import math
import os
import re
import select
import termios
import threading
import time
import tty
from collections import deque
from contextlib import suppress
from pathlib import Path

from eddie_vision.gaze.rig import Gaze
from eddie_vision.sim.ptu_firmware import ARC_SECONDS, CALIBRATED, VERSION, Firmware

_BYTE_TIME = 10 / 9600  # 8N1


class PtuEmulator:
    """A context manager. The methods after `gaze` are faults to inject."""

    def __init__(self, link: Path) -> None:
        self.link = link
        self.firmware = Firmware()
        self.commands: deque[str] = deque(maxlen=1000)  # the latest that it received
        self._lock = threading.Lock()
        self._unplugged = threading.Event()
        self._unplugged.set()
        self._calibrated_at: float | None = None  # set while it powers up
        self._delay = 0.0
        self._hit = ""

    def __enter__(self) -> "PtuEmulator":
        self.plug_in()
        return self

    def __exit__(self, *_: object) -> None:
        self.unplug()

    def gaze(self) -> Gaze:
        """The true angles now."""
        with self._lock:
            now, step = time.monotonic(), math.radians(ARC_SECONDS / 3600)
            return Gaze(*(axis.state(now)[0] * step for axis in self.firmware.axes.values()))

    def plug_in(self) -> None:
        self._near, self._far = os.openpty()  # holding the far end keeps it open between drivers
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        if self.link.is_symlink():  # left by an emulator that was killed
            self.link.unlink()
        self.link.symlink_to(os.ttyname(self._far))
        self._unplugged.clear()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self) -> None:
        """Takes the serial adapter away. The unit keeps its state."""
        if not self._unplugged.is_set():
            self._unplugged.set()
            self._thread.join()
            self.link.unlink(missing_ok=True)
            os.close(self._near)
            os.close(self._far)

    def power_cycle(self, calibration_time: float) -> None:
        """It forgets its settings, sends its banner, and is deaf while it calibrates."""
        with self._lock:
            self.firmware = Firmware()
            self._calibrated_at = time.monotonic() + calibration_time
        self._write(f"{VERSION}\r\n")

    def delay_next_reply(self, seconds: float) -> None:
        self._delay = seconds

    def hit_limit(self, letter: str) -> None:
        """Puts `!P` or `!T` inside the next reply."""
        self._hit = f"!{letter}"

    def _serve(self) -> None:
        partial = ""
        while not self._unplugged.is_set():
            ready = select.select([self._near], [], [], 0.1)[0]
            text = os.read(self._near, 256).decode("latin-1") if ready else ""
            if self._calibrated_at is not None:
                if time.monotonic() > self._calibrated_at:
                    self._calibrated_at, partial = None, ""
                    self._write(f"{CALIBRATED}\r\n")
            elif text and termios.tcgetattr(self._far)[5] != termios.B9600:
                self._write("\xf8\x80" * len(text))  # what a wrong baud rate looks like
            else:
                *commands, partial = re.split(r"(?<=[ \r\n])", partial[-64:] + text)
                for command in commands:
                    self._answer(command)

    def _answer(self, typed: str) -> None:
        self._unplugged.wait(len(typed) * _BYTE_TIME)
        if not (command := typed.strip()):
            return
        self.commands.append(command)
        with self._lock:
            echo = typed if self.firmware.echo else ""
            reply = self.firmware.execute(command, time.monotonic()) + "\r\n"
        hit, delay, self._hit, self._delay = self._hit, self._delay, "", 0.0
        middle = len(reply) // 2
        held = max(0.0, self.firmware.busy_until - time.monotonic())
        self._write(echo)
        self._unplugged.wait(delay + held + len(reply) * _BYTE_TIME)
        self._write(reply[:middle] + hit + reply[middle:])

    def _write(self, text: str) -> None:
        with suppress(BlockingIOError):  # a serial line does not wait for a listener
            os.write(self._near, text.encode("latin-1"))

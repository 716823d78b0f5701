"""Where Rerun's data goes: a new file, and a window that listens on this host alone."""

import os
import socket
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import rerun as rr

from eddie_vision import paths
from eddie_vision.errors import EddieError
from eddie_vision.files import replacing

_LOOPBACK = "127.0.0.1"
_NO_UPDATE_CHECK = '{"app": "(app_options: (check_for_updates_on_startup: false))"}'


class RerunStream:
    def __init__(self, recording: Path | None, window: bool) -> None:
        if window and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise EddieError("there is no display for Rerun's window; write a recording instead")
        sinks: list[rr.FileSink | rr.GrpcSink] = []
        if recording:
            try:
                recording.touch(exist_ok=False)
            except OSError as error:
                raise EddieError(f"cannot record to {recording}: {error.strerror}") from error
            sinks.append(rr.FileSink(recording))
        self._window = None
        if window:
            self._window, port = _open_window()
            sinks.append(rr.GrpcSink(f"rerun+http://{_LOOPBACK}:{port}/relay"))
        self.stream = rr.RecordingStream("eddie")
        self.stream.set_sinks(*sinks)

    def close(self) -> None:
        self.stream.disconnect()
        if self._window:
            self._window.terminate()
            self._window.wait()


def _open_window() -> tuple[subprocess.Popen[bytes], int]:
    """With settings of its own, so that it calls no other host and the user's settings stay."""
    program = str(files("rerun_cli") / "rerun")
    settings = paths.cache() / "viewer"
    with replacing(settings / "rerun/app.ron") as draft:
        draft.write_text(_NO_UPDATE_CHECK)
    environment = os.environ | dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(settings))
    environment.setdefault("RUST_LOG", "error")
    subprocess.run(
        [program, "analytics", "disable"], env=environment, check=True, capture_output=True
    )
    with socket.create_server((_LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    options = [f"--bind={_LOOPBACK}", f"--port={port}", "--memory-limit=1GB", "--expect-data-soon"]
    return subprocess.Popen([program, *options], env=environment, stdout=sys.stderr), port

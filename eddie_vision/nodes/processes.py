"""Runs a graph's nodes as processes, for `eddie run`, the demo, replay and the tests."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from eddie_vision.errors import EddieError
from eddie_vision.nodes.environment import release_shared_memory
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.start import CANNOT_START, PARENT_VARIABLE

_PATIENCE = 10.0  # seconds between asking a node to end and killing it
_RESTART_DELAY = 1.0


class Processes:
    """A context manager. A node that dies is started again, and none outlives the block."""

    def __init__(
        self,
        specs: Sequence[NodeSpec],
        *,
        namespace: str = "",
        environment: Mapping[str, str] | None = None,
        log_level: str = "warn",
        params_file: Path | None = None,
    ) -> None:
        self._specs = {spec.name: spec for spec in specs}
        self._environment = {**os.environ, **(environment or {}), PARENT_VARIABLE: str(os.getpid())}
        self._arguments = ["--disable-external-lib-logs"]
        self._arguments += ["--params-file", str(params_file)] if params_file else []
        self._namespace, self._log_level = namespace, log_level
        self._ending = threading.Event()
        self._watcher = threading.Thread(target=self._restart_the_dead, daemon=True)
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> "Processes":
        self._folder = tempfile.TemporaryDirectory(prefix="eddie-")
        for name in self._specs:
            self._start(name)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        on_main = threading.current_thread() is threading.main_thread()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if on_main else None
        self._ending.set()
        self._watcher.join()
        for process in self.running.values():
            process.send_signal(signal.SIGTERM)
        deadline = time.monotonic() + _PATIENCE
        for process in self.running.values():
            try:
                process.wait(max(0.0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self._folder.cleanup()
        release_shared_memory()
        if on_main:
            signal.signal(signal.SIGINT, handler)

    def check(self) -> None:
        """Raises if a node cannot start. That node has printed why."""
        for name, process in self.running.items():
            if process.returncode == CANNOT_START:
                raise EddieError(f"the {name} node could not start")

    def _start(self, name: str) -> None:
        spec = self._specs[name]
        file = Path(self._folder.name) / f"{name}.yaml"  # a file keeps any text as text
        settings = {"/**": {"ros__parameters": dict(spec.parameters)}}
        file.write_text(yaml.dump(settings, Dumper=_QuotingDumper, allow_unicode=True), "utf-8")
        command = [sys.executable, "-m", "eddie_vision.nodes.start", spec.program]
        command += [
            "--ros-args",
            "-r",
            f"__node:={name}",
            "-r",
            f"__ns:={spec.within(self._namespace)}",
        ]
        command += ["--log-level", spec.log_level(self._log_level)]
        command += ["--params-file", str(file)] if spec.parameters else []
        self.running[name] = subprocess.Popen(
            command + self._arguments,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=2,  # standard output is for results
            start_new_session=True,  # Ctrl-C reaches this process, which ends the nodes
        )

    def _restart_the_dead(self) -> None:
        while not self._ending.wait(_RESTART_DELAY):
            for name, process in list(self.running.items()):
                if process.poll() not in (None, 0, CANNOT_START):
                    logging.warning("%s died (%s); starting it again", name, process.returncode)
                    self._start(name)


class _QuotingDumper(yaml.SafeDumper):
    """Quotes every string: ROS reads a bare `y` or `1e3` as a boolean or a number."""


_QuotingDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)

"""Calling another node from a worker thread. No call waits for ever."""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient
from rclpy.node import Node

from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.nodes.runtime import running

_POLL = 0.05
DISCOVERY_TIME = 30.0  # also covers a node that is still starting


def wait_until(
    condition: Callable[[], object],
    timeout: float,
    what: str,
    check: Callable[[], None] | None = None,
    pause: Callable[[float], object] = time.sleep,
) -> None:
    """Polls until the condition holds. `check` may end the wait by raising."""
    deadline = time.monotonic() + timeout
    while not condition():
        if not running():
            raise InterruptedWorkError("shutting down")
        if check:
            check()
        if time.monotonic() > deadline:
            raise EddieError(f"waited {timeout:g} s for {what}")
        pause(_POLL)


def _result(future: Any, timeout: float, name: str, check: Callable[[], None]) -> Any:
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    wait_until(future.done, timeout, f"an answer from {name}", check, done.wait)
    return future.result()


def _checked(response: Any) -> Any:
    if getattr(response, "error", ""):
        raise EddieError(response.error)
    return response


class Service:
    """A service as a function. An `error` in the response is raised as an EddieError."""

    def __init__(self, node: Node, kind: Any, name: str, timeout: float = 30.0) -> None:
        self._client = node.create_client(kind, name)
        self._request = kind.Request
        self._name = node.resolve_service_name(name)
        self._timeout = timeout

    def ready(self) -> bool:
        return self._client.service_is_ready()

    def __call__(self, **fields: Any) -> Any:
        wait_until(self.ready, DISCOVERY_TIME, f"the service {self._name}")
        future = self._client.call_async(self._request(**fields))
        try:
            return _checked(_result(future, self._timeout, self._name, self._check_alive))
        finally:
            self._client.remove_pending_request(future)

    def _check_alive(self) -> None:
        if not self.ready():
            raise EddieError(f"the node behind {self._name} has stopped")


class _LockedActionClient(ActionClient):
    """rclpy sends a request before it notes it down, so a quick reply would be dropped.

    Hold `sending` around each request that is made off the executor's thread.
    """

    sending = threading.Lock()

    def take_data(self) -> Any:
        with self.sending:
            return super().take_data()


class Action:
    """An action as a function, which cancels its goal when `stop` is set."""

    def __init__(
        self, node: Node, kind: Any, name: str, stop: threading.Event, timeout: float = 40.0
    ) -> None:
        self._client = _LockedActionClient(node, kind, name)
        self._goal = kind.Goal
        self._name = node.resolve_topic_name(name)
        self._stop = stop
        self._timeout = timeout

    def ready(self) -> bool:
        return self._client.server_is_ready()

    def __call__(self, **fields: Any) -> Any:
        wait_until(self.ready, DISCOVERY_TIME, f"the action {self._name}", self._check_stop)
        with self._client.sending:
            sent = self._client.send_goal_async(self._goal(**fields))
        goal = _result(sent, DISCOVERY_TIME, self._name, self._check_alive)
        if not goal.accepted:
            raise EddieError(f"{self._name} refused the goal")
        with self._client.sending:
            finished = goal.get_result_async()
        try:
            done = _result(finished, self._timeout, self._name, self._check)
        except EddieError:
            with self._client.sending:
                goal.cancel_goal_async()
            raise
        return _checked(done.result)

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise InterruptedWorkError("stopped")

    def _check_alive(self) -> None:
        if not self.ready():
            raise EddieError(f"the node behind {self._name} has stopped")

    def _check(self) -> None:
        self._check_stop()
        self._check_alive()

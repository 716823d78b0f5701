"""How a node spins: one executor thread for messages, and worker threads for what waits."""

import ctypes
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from eddie_vision.errors import EddieError
from eddie_vision.nodes.environment import applied

T = TypeVar("T")

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_WORKER = "eddie worker"
_ending = threading.Event()


def spin(create: Callable[[], Node], wanted: Callable[[], bool]) -> None:
    """Spins a new node while `wanted()`. A node cleans up in `destroy_node`."""
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = create()
        node.create_timer(10.0, partial(ctypes.CDLL(None).malloc_trim, 0))  # return spare frames
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while wanted():
                try:
                    executor.spin_once(timeout_sec=0.5)
                except rclpy_implementation.RCLError as error:
                    if "send" not in str(error):  # a reply to a caller that has gone is no fault
                        raise
                    node.get_logger().warning(str(error))
        finally:
            _ending.set()
            node.destroy_node()
            for thread in threading.enumerate():
                if thread.name == _WORKER:  # one that is killed inside OpenCV aborts the process
                    thread.join(timeout=2)
            executor.shutdown()
    finally:
        rclpy.try_shutdown()


@contextmanager
def client_node(
    name: str, namespace: str = "", environment: Mapping[str, str] | None = None
) -> Iterator[Node]:
    """A node for a command or a test, which spins in the background in a context of its own."""
    context = rclpy.Context()
    with applied(environment or {}):
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        node = Node(name, namespace=namespace or None, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    done, waker = threading.Event(), node.create_guard_condition(lambda: None)

    def spin_until_done() -> None:
        while not done.is_set():
            executor.spin_once(timeout_sec=1.0)

    thread = threading.Thread(target=spin_until_done, daemon=True)
    thread.start()
    try:
        yield node
    finally:
        done.set()
        waker.trigger()
        thread.join()
        executor.shutdown()
        node.destroy_node()
        context.try_shutdown()


def start_worker(work: Callable[[Callable[[], bool]], None]) -> None:
    """Runs `work(running)` in a thread, which the process waits for briefly as it ends."""

    def run() -> None:
        try:
            work(running)
        except Exception:
            if running():  # later, the node's publishers and clients are gone from under it
                raise

    threading.Thread(target=run, name=_WORKER, daemon=True).start()


def rest(seconds: float) -> None:
    """A worker's sleep, which shutting down cuts short."""
    _ending.wait(seconds)


def running() -> bool:
    """False once this process's node has begun to shut down."""
    return not _ending.is_set()


async def in_thread(node: Node, work: Callable[[], T]) -> T:
    """Awaits blocking work from a callback, while the node goes on receiving messages."""
    future, executor = Future(), node.executor
    outcome: list[Any] = []

    def run(_: Callable[[], bool]) -> None:
        try:
            outcome.extend([work(), None])
        except Exception as error:
            outcome.extend([None, error])
        if running():
            future.set_result(True)
            executor.wake()

    start_worker(run)
    await future
    result, error = outcome
    if error is not None:
        raise error
    return result


async def respond(node: Node, response: Any, fill: Callable[[], None]) -> Any:
    """Runs `fill` in a thread. Its failure goes into `response.error`, and the node lives on."""
    try:
        await in_thread(node, fill)
    except EddieError as error:
        response.error = str(error)
    except Exception as error:
        node.get_logger().error(traceback.format_exc())
        response.error = f"{node.get_name()} failed: {error!r}"
    return response


def serve(node: Node, service: Any, name: str, fill: Callable[[Any, Any], None]) -> None:
    """Offers a service with an `error` field. `fill(request, response)` may block.

    Each call has its own thread, so `fill` locks what it shares.
    """

    async def callback(request: Any, response: Any) -> Any:
        return await respond(node, response, lambda: fill(request, response))

    node.create_service(service, name, callback, callback_group=ReentrantCallbackGroup())


def serve_action(node: Node, action: Any, name: str, fill: Callable[[Any, Any], None]) -> None:
    """As `serve`, for an action: `fill(goal_handle, result)`, which should heed cancellation."""

    async def execute(goal: Any) -> Any:
        result = action.Result()
        await respond(node, result, lambda: fill(goal, result))
        if goal.is_cancel_requested:
            goal.canceled()
        elif result.error:
            goal.abort()
        else:
            goal.succeed()
        return result

    ActionServer(
        node,
        action,
        name,
        execute,
        callback_group=ReentrantCallbackGroup(),
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        result_timeout=10,  # seconds for which a result, with its images, is kept
    )

"""What the drivers share: a lifecycle that starts by itself, and trying again after a fault."""

import threading
import traceback

from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn

from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.parameters import declare

_RETRY_DELAY = 0.5


class Driver(LifecycleNode):
    """While active, runs `drive` in a thread, again and again. It holds the device only then."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.health = Health(self)
        self.stopping = threading.Event()
        self._thread: threading.Thread | None = None
        if declare(self, "autostart", True, "Configure and activate without a lifecycle manager"):
            # Runs once the node spins, and so after a subclass has finished its constructor.
            self.create_guard_condition(self._start).trigger()
        else:
            self.health.warn("device", f"{name} waits to be configured and activated")

    def drive(self) -> None:
        """Opens the device, serves it until `stopping` is set, and closes it."""
        raise NotImplementedError

    def report(self, trouble: str) -> None:
        """Says why the device does not work. An empty text says that it does."""
        if trouble:
            self.health.fault("device", trouble)
        else:
            self.health.clear("device")

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.stopping.clear()
        self._thread = threading.Thread(target=self._keep_driving, daemon=True)
        self._thread.start()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._stop()
        self.report(f"{self.get_name()} is not active")
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_deactivate

    def destroy_node(self) -> None:
        self._stop()
        super().destroy_node()

    def _start(self) -> None:
        self.trigger_configure()
        self.trigger_activate()

    def _stop(self) -> None:
        self.stopping.set()
        if self._thread:
            self._thread.join(timeout=6)

    def _keep_driving(self) -> None:
        while not self.stopping.is_set():
            try:
                self.drive()
            except InterruptedWorkError:
                return
            except EddieError as error:
                self.report(str(error))
            except Exception:  # a driver that has lost its thread would look well and do nothing
                self.report(traceback.format_exc())
            self.stopping.wait(_RETRY_DELAY)

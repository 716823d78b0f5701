import math
import signal
import time

import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty

from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.sim.ptu_emulator import PtuEmulator

STEP = 0.000897598


class Rig:
    """The driver's process, on the emulator."""

    def __init__(self, ros, unit, **parameters):
        self.unit = unit
        self.states = ros.collect(JointState, "joint_states")
        self._commands = ros.node.create_publisher(JointState, "ptu/cmd", 10)
        self.halt = ros.node.create_publisher(Empty, "ptu/halt", 10)
        self.reset = ros.node.create_publisher(Empty, "ptu/reset", 10)
        spec = NodeSpec("ptu_driver", {"port": str(unit.link), **parameters})
        self.process = ros.start(spec).running["ptu_driver"]
        publishers = (self._commands, self.halt, self.reset)
        wait_until(lambda: all(p.get_subscription_count() for p in publishers), 60, "the driver")

    def send(self, *position, **fields):
        self._commands.publish(JointState(position=position, **fields))

    def wait_at(self, *gaze):
        seen = len(self.states)

        def there():
            return any(
                list(s.position) == pytest.approx(gaze, abs=STEP) for s in self.states[seen:]
            )

        wait_until(there, 30, f"the head at {gaze}")


@pytest.fixture
def unit(tmp_path):
    with PtuEmulator(tmp_path / "ptu") as emulator:
        yield emulator


def test_it_moves_by_name_or_order_and_refuses_what_is_unsafe(ros, unit, reported):
    rig = Rig(ros, unit)
    rig.wait_at(0, 0)
    assert rig.states[0].name == ["ptu_pan", "ptu_tilt"]
    limits = Service(ros.node, GetParameters, "ptu_driver/get_parameters")(
        names=["min_pan", "max_pan", "min_tilt", "max_tilt"]
    )
    assert [v.double_value / STEP for v in limits.values] == pytest.approx([-3090, 3090, -907, 604])
    rig.send(0.3, -0.1)
    rig.wait_at(0.3, -0.1)
    assert unit.gaze() == pytest.approx((0.3, -0.1), abs=STEP)
    assert max(state.velocity[0] for state in rig.states) > 0
    rig.send(0.2, name=["ptu_tilt"])
    rig.send(0.1, name=["ptu_pan"])
    rig.wait_at(0.1, 0.2)

    unit.commands.clear()
    for bad in [(math.nan, 0.0), (0.0, math.inf), (0.5,), (0.0, 0.6)]:
        rig.send(*bad)
    reported("tilt goes from -0.814 to 0.542 rad, not to 0.6")
    assert set(unit.commands) == {"PP", "TP"}


def test_it_recovers_from_each_fault_and_never_publishes_a_wrong_angle(ros, unit, reported):
    unit.unplug()
    rig = Rig(ros, unit)
    reported("does not exist")
    unit.plug_in()
    unit.power_cycle(1.5)
    rig.wait_at(0, 0)
    rig.send(0.3, -0.1)
    rig.wait_at(0.3, -0.1)
    settled = len(rig.states)

    unit.commands.clear()
    unit.delay_next_reply(2.0)
    wait_until(lambda: "LE" in unit.commands, 30, "a new start")
    rig.wait_at(0.3, -0.1)
    unit.unplug()
    reported("plug")
    unit.plug_in()
    rig.wait_at(0.3, -0.1)
    unit.hit_limit("T")
    reported("tilt hit its limit")
    for state in rig.states[settled + 2 :]:
        assert list(state.position) == pytest.approx([0.3, -0.1], abs=STEP)

    rig.reset.publish(Empty())
    reported("OK")
    rig.send(0.1, 0.1)
    rig.wait_at(0.1, 0.1)
    unit.power_cycle(0.0)
    rig.wait_at(0, 0)
    rig.send(-0.1, 0.1)
    rig.wait_at(-0.1, 0.1)
    assert unit.firmware.axes["P"].speed == 2902


def test_the_head_halts_on_request_on_deactivation_and_on_shutdown(ros, unit):
    rig = Rig(ros, unit, default_velocity=0.05)
    pan = unit.firmware.axes["P"]
    change = Service(ros.node, ChangeState, "ptu_driver/change_state")

    def halts_after(action):
        rig.wait_at(*unit.gaze())
        rig.send(2.5, 0.0)
        wait_until(lambda: pan.target > 2700, 30, "a move")
        action()
        wait_until(lambda: pan.arrival < time.monotonic(), 20, "a halt")
        assert unit.gaze().pan < 2

    halts_after(lambda: rig.halt.publish(Empty()))
    assert Service(ros.node, GetState, "ptu_driver/get_state")().current_state.label == "active"
    halts_after(lambda: change(transition=Transition(label="deactivate")))
    assert change(transition=Transition(label="activate")).success
    halts_after(lambda: rig.process.send_signal(signal.SIGINT))
    assert rig.process.wait(30) == 0

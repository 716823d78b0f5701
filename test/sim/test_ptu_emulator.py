import numpy as np
import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.sim.ptu_axis import MotorAxis
from eddie_vision.sim.ptu_emulator import PtuEmulator

TRANSCRIPT = [
    (b"PP ", b"PP * Current Pan position is 0"),
    (b"tn\r", b"tn\r* Minimum Tilt position is -907"),
    (b"PR ", b"PR * 185.1428 seconds arc per position"),
    (b"ED ", b"ED *"),
    (b"PP3200 ", b"! Maximum allowable Pan position is 3090"),
    (b"PS3300 ", b"! Pan speed cannot exceed 2902 positions/sec"),
    (b"PS20 ", b"! Motor speed cannot be less than 31 pos/sec"),
    (b"XYZ ", b"! Illegal command"),
    (b"FT ", b"*"),
    (b"F ", b"* ASCII terse mode"),
    (b"S ", b"*"),
    (b"PP-100 ", b"*"),
    (b"PP ", b"* 0"),
    (b"A ", b"*"),
    (b"PP ", b"* -100"),
    (b"R ", b"!T!T!P!P*"),
    (b"PP ", b"* 0"),
]


def test_it_answers_as_the_manual_says(tmp_path):
    with PtuEmulator(tmp_path / "ptu") as unit, serial.Serial(str(unit.link), timeout=30) as port:
        for command, reply in TRANSCRIPT:
            port.write(command)
            assert port.read_until(b"\n") == reply + b"\r\n"
    assert not unit.link.is_symlink()


def test_a_long_move_is_a_trapezoid_above_the_base_speed():
    axis = MotorAxis("Pan", -3090, 3090, speed=2000)
    axis.go(3000, now=0)
    assert axis.state(0.25) == pytest.approx((312.5, 1500))
    assert axis.state(1.0) == pytest.approx((1750, 2000))
    assert axis.arrival == pytest.approx(1.75)
    axis.halt(1.0)
    assert (axis.target, axis.arrival) == (2500, pytest.approx(1.5))


@given(
    st.lists(
        st.tuples(st.integers(-3090, 3090), st.integers(31, 2902), st.floats(0, 2)), min_size=1
    )
)
def test_a_target_changed_in_motion_is_reached_without_a_jump(moves):
    axis, now = MotorAxis("Pan", -3090, 3090), 0.0
    for target, speed, pause in moves:
        before, _ = axis.state(now)
        axis.speed = speed
        axis.go(target, now)
        times = np.linspace(now, axis.arrival + 1e-6, 50)
        path = [before] + [axis.state(time)[0] for time in times]
        assert np.abs(np.diff(path)).max() <= 2902 * (times[1] - times[0]) + 1e-6
        assert axis.state(max(now, axis.arrival - 1e-6))[0] == pytest.approx(target, abs=0.01)
        now += pause

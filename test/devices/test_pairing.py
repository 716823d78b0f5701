from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.devices.pairing import Cadence, Pairing

PERIOD = 33_333_333
LOST = st.sets(st.integers(3, 19))


@given(LOST, LOST, st.integers(-125_000, 125_000), st.integers(0, 5))
def test_every_frame_that_both_cameras_deliver_is_paired_with_its_own(left, right, skew, delay):
    pairing, pairs = Pairing(), []
    for tick in range(30):
        for side, frame, lost in ((0, tick, left), (1, tick - delay, right)):
            if 0 <= frame < 20 and frame not in lost:
                pairs.append(pairing.add(side, frame * PERIOD + side * skew, frame))
    whole = [frame for frame in range(20) if frame not in left | right]
    assert [pair[1:] for pair in pairs if pair] == [(frame, frame) for frame in whole]


def test_pairing_goes_on_when_time_jumps_backwards():
    pairing = Pairing()
    pairing.add(0, 100 * PERIOD, "old")
    pairing.add(0, PERIOD, "left")
    assert pairing.add(1, PERIOD, "right") == (PERIOD, "left", "right")


def test_gaps_count_as_missed_frames_and_a_jump_back_does_not():
    cadence = Cadence()
    for frame in (50, 51, 52, 55, 56, 0, 1):
        cadence.add(frame * PERIOD)
    assert (cadence.missed, round(cadence.rate)) == (2, 30)

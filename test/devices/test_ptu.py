"""The driver against literal bytes, so that it cannot share a mistake with the emulator."""

import math
import socket
import threading
from contextlib import closing, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eddie_vision.devices import ptu_link
from eddie_vision.devices.ptu import Ptu
from eddie_vision.devices.ptu_link import PtuLink, RefusedError
from eddie_vision.devices.ptu_replies import Reply, ReplyParser
from eddie_vision.errors import EddieError
from eddie_vision.sim.ptu_emulator import PtuEmulator

FROM_THE_FACTORY = [(b"FT ED F ", b"FT *\r\nED *\r\n* ASCII terse mode\r\n")]
MODES = [(b"CI ", b"*\r\n"), (b"I ", b"*\r\n"), (b"LE ", b"*\r\n")]
D46_AXES = [
    (b"PR ", b"* 185.1428\r\n"),
    (b"PN ", b"* -3090\r\n"),
    (b"PX ", b"* 3090\r\n"),
    (b"PL ", b"* 31\r\n"),
    (b"PU ", b"* 2902\r\n"),
    (b"TR ", b"* 185.1428\r\n"),
    (b"TN ", b"* -907\r\n"),
    (b"TX ", b"* 604\r\n"),
    (b"TL ", b"* 31\r\n"),
    (b"TU ", b"* 2902\r\n"),
]
D46 = FROM_THE_FACTORY + MODES + D46_AXES
E_SERIES_GREETING = (
    b"\r\n\r\n### PAN-TILT CONTROLLER\r\n### v3.3.0, (C)2010-2011 FLIR Commercial Systems, Inc., "
    b"All Rights Reserved\r\nInitializing...*\r\n"
)


@contextmanager
def unit_that_follows(transcript):
    """A link to a local TCP server, which must receive exactly the transcript's commands."""
    received = []

    def serve():
        with server.accept()[0] as connection, connection.makefile("rb") as stream:
            for command, reply in transcript:
                received.append(stream.read(len(command)))
                connection.sendall(reply)
            received.append(stream.read())

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        address = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with closing(PtuLink(address, 9600, threading.Event())) as link:
            yield link
        thread.join()
    assert b"".join(received) == b"".join(command for command, _ in transcript)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_d46_is_read_and_moved_with_positive_steps_left_and_up(line_end):
    transcript = [
        *D46,
        (b"PS2902 ", b"*\r\n"),
        (b"TS31 ", b"*\r\n"),
        (b"PP1750 ", b"*\r\n"),
        (b"TP-583 ", b"*\r\n"),
        (b"PP ", b"* 17!P50\r\n"),
        (b"TP ", b"!T* -583\r\n"),
        (b"PP3090 ", b"! Maximum allowable Pan position is 3089\r\n"),
        (b"H ", b"*\r\n"),
    ]
    with unit_that_follows([(c, r.replace(b"\r\n", line_end)) for c, r in transcript]) as link:
        ptu = Ptu(link)
        assert math.degrees(ptu.axes["tilt"].limits[1]) == pytest.approx(31.1, abs=0.05)
        ptu.move({"pan": (math.radians(90), 0.0), "tilt": (math.radians(-30), 0.001)})
        assert ptu.gaze() == pytest.approx((math.radians(90), math.radians(-30)), abs=5e-4)
        assert link.limit_hits == "PT"
        for bad in [(math.nan, 0), (math.inf, 0), (2.775, 0), (0, math.nan)]:
            with pytest.raises(RefusedError):
                ptu.move({"tilt": (0, 0), "pan": bad})
        with pytest.raises(RefusedError, match="Maximum allowable Pan position is 3089"):
            ptu.move({"pan": (ptu.axes["pan"].limits[1], 99.0)})
        ptu.halt()


def test_an_uncalibrated_e_series_unit_is_reset_and_each_axis_has_its_own_step():
    steps = {b"PR ": b"* 23.142857\r\n", b"TR ": b"* 11.571429\r\n"}
    axes = [(command, steps.get(command, reply)) for command, reply in D46_AXES]
    transcript = [
        (b"FT ED F ", E_SERIES_GREETING + b"FT *\r\nED *\r\n* ASCII terse mode\r\n"),
        *[(command, b"* \r\n") for command, _ in MODES],
        *[(c, b"* 0\r\n" if c[1:2] in b"NX" else reply) for c, reply in axes],
        (b"R ", b"!T!T!P!P*\r\n"),
        *axes,
        (b"PP ", b"* 700\r\n"),
        (b"TP ", b"* 140\r\n"),
    ]
    with unit_that_follows(transcript) as link:
        assert Ptu(link).gaze() == pytest.approx((math.radians(4.5), math.radians(0.45)))
        assert link.limit_hits == ""


def test_a_late_reply_from_before_is_not_taken_for_an_answer():
    stale = [(b"FT ED F ", b"* 1234\r\n*\r\n*\r\n* ASCII terse mode\r\n" * 2)]
    with unit_that_follows(stale + MODES + D46_AXES) as link:
        assert Ptu(link).axes["pan"].highest == 3090


@pytest.mark.parametrize(
    "reply",
    [
        b"PP * Current Pan position is 0\r\n",
        b"!T!T!P!P*\r\n",
        b"* 99999\r\n",
        b"* 1\xff2\r\n",
        b"* 12",
    ],
)
def test_a_doubtful_reply_is_never_an_angle(reply, monkeypatch):
    with unit_that_follows([*D46, (b"PP ", reply)]) as link:
        ptu = Ptu(link)
        monkeypatch.setattr(ptu_link, "REPLY_TIME", 0.2)
        with pytest.raises(EddieError, match=r"restarted|noisy|stopped answering"):
            ptu.gaze()


def test_a_wrong_baud_rate_and_a_port_in_use_are_named(tmp_path):
    with PtuEmulator(tmp_path / "ptu") as unit:
        address, stop = str(unit.link), threading.Event()
        with closing(PtuLink(address, 38400, stop)) as link:
            with pytest.raises(EddieError, match="it is not at 38400 baud"):
                link.synchronize()
            with pytest.raises(EddieError, match="is in use"):
                PtuLink(address, 9600, stop)


def fed_in_pieces(data, cuts):
    parser, edges = ReplyParser(), [0, *sorted(cuts), len(data)]
    return [r for i in range(len(edges) - 1) for r in parser.feed(data[edges[i] : edges[i + 1]])]


@settings(max_examples=300)
@given(st.text("*!PT 12-\r\n\xff", max_size=40), st.lists(st.integers(0, 40)))
def test_any_bytes_parse_the_same_however_they_are_split(text, cuts):
    data = text.encode("latin-1")
    assert fed_in_pieces(data, cuts) == ReplyParser().feed(data)


@settings(max_examples=300)
@given(
    st.one_of(st.tuples(st.just("*"), st.integers().map(str)), st.just(("!", "Pan speed"))),
    st.sampled_from(["", "PP "]),
    st.sampled_from("PT"),
    st.integers(0, 30),
)
def test_a_limit_hit_anywhere_leaves_the_reply_whole(reply, echo, axis, place):
    line = f"{echo}{reply[0]} {reply[1]}"
    data = f"{line[:place]}!{axis}{line[place:]}\r\n".encode()
    assert ReplyParser().feed(data) == [Reply(*reply, echo.strip(), axis)]

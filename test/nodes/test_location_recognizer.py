from diagnostic_msgs.msg import DiagnosticArray
from eddie_msgs.msg import Location
from eddie_msgs.srv import Edit, Teach
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from benchmarks.walks import Walk, photos
from eddie_vision.datasets.bag_writer import write_bag
from eddie_vision.devices.calibration import Calibration
from eddie_vision.nodes.answer_messages import answer_from_msg, view_msgs
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.places import presets
from eddie_vision.places.recognizer import views_of, walk


def player(frames, folder, **parameters):
    write_bag(frames, Calibration(), folder / "bag")
    return NodeSpec("player", {"path": str(folder / "bag"), "loop": True, **parameters})


def test_a_looping_bag_is_answered_frame_by_frame_on_its_clock(ros, tmp_path, monkeypatch):
    monkeypatch.setenv("EDDIE_CACHE", str(tmp_path))
    tour = Walk(photos(2), 4, size=(160, 64))
    model = presets.train([tour], "picsom")
    model.save(tmp_path / "model")
    locations, clocks = ros.collect(Location, "location"), ros.collect(Clock, "/clock")
    settings = {"model": str(tmp_path / "model"), "frames": "left", "use_sim_time": True}
    ros.start(
        player(tour, tmp_path, lossless=True, speed=4), NodeSpec("location_recognizer", settings)
    )
    wait_until(lambda: len(locations) > 24, 200, "three rounds")
    got = [
        (Time.from_msg(m.header.stamp).nanoseconds, answer_from_msg(m.answer)) for m in locations
    ]
    expected = [(frame.stamp, answer) for frame, answer in walk(model, tour)]
    start = got.index(expected[0])
    assert got[start : start + 16] == expected * 2
    stamps = {stamp for stamp, _ in expected}
    wait_until(
        lambda: {Time.from_msg(m.clock).nanoseconds for m in list(clocks)} >= stamps,
        60,
        "the clock",
    )


def test_live_it_rests_until_taught_and_then_names_the_room(ros, tmp_path):
    tour = Walk(photos(1), 6, size=(320, 240), stereo=True)
    locations = ros.collect(Location, "location")
    reports = ros.collect(DiagnosticArray, "/diagnostics")
    ros.start(player(tour, tmp_path), NodeSpec("location_recognizer", {"rate": 5}))

    def counts():
        statuses = (status for report in list(reports) for status in report.status)
        own = [s for s in statuses if s.name == f"/{ros.namespace}/location_recognizer"]
        return own and {
            pair.key: int(pair.value) for pair in own[-1].values if pair.key != "frames"
        }

    wait_until(counts, 200, "a report")
    assert counts() == {"answered": 0, "dropped": 0, "failed": 0} and not locations
    views = view_msgs([view for frame in tour for view in views_of(frame.left, None)])
    Service(ros.node, Teach, "location/teach", 200)(label="studio", views=views)
    wait_until(lambda: locations and locations[-1].answer.label == "studio", 200, "the room")
    Service(ros.node, Edit, "location/edit")(operation="forget", label="studio")
    wait_until(lambda: not locations[-1].answer.best, 60, "the room to be forgotten")
    wait_until(lambda: counts()["answered"], 60, "the count")

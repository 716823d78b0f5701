"""The one table of which nodes make each graph. The launch files and `eddie` both read it."""

import tempfile
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from eddie_vision.errors import EddieError
from eddie_vision.nodes import cameras


@dataclass(frozen=True)
class NodeSpec:
    name: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    module: str = ""  # under `nodes/`, if it is not the node's name
    namespace: str = ""  # below the graph's
    quiet: bool = False  # logs no warnings, unless more than warnings are asked for

    def log_level(self, asked: str) -> str:
        return "error" if self.quiet and asked == "warn" else asked

    @property
    def program(self) -> str:
        """The argument of `eddie_node`."""
        return self.module or self.name

    def within(self, namespace: str) -> str:
        return "/" + "/".join(filter(None, [namespace.strip("/"), self.namespace]))


def _option(default: object, description: str, *choices: str) -> Any:
    return field(default=default, metadata={"description": description, "choices": choices})


@dataclass(frozen=True)
class Options:
    """Each is an argument of the launch files, and an option of `eddie run`."""

    camera: str = _option("flea2", "The kind of camera", *cameras.KINDS, "sim")
    left: str = _option("", "The left or only camera: a GUID, a device or video file, or a topic")
    right: str = _option("", "The right camera, named in the same way")
    ptu: str = _option(
        "auto",
        "The pan-tilt unit's serial port; none; external, if another driver runs it; "
        "or auto, which is the driver's own port with Flea2 cameras and none with others",
    )
    scene: str = _option("", "The simulator's scene file; empty for the built-in scene")
    preset: str = _option("default", "Attention, gaze and object recognition", "default", "paper")
    objects: str = _option("", "A model from `eddie objects train` to start from")
    places: str = _option("", "A model from `eddie places train` to start from")
    speech: bool = _option(True, "Speak the replies")
    viewer: bool = _option(False, "Show what Eddie sees in a Rerun window")
    recording: str = _option("", "Record what Eddie sees to this new .rrd file")
    part: str = _option(
        "all",
        "Drivers on the robot and recognizers on a workstation, or all on one machine",
        "all",
        "drivers",
        "recognizers",
    )
    namespace: str = _option("", "Moves every topic and frame, and has a memory of its own")
    use_sim_time: bool = _option(False, "Take the time from /clock")
    params_file: str = _option("", "A ROS parameter file, which overrides the other arguments")
    log_level: str = _option("warn", "The least severity logged", "debug", "info", "warn", "error")


@dataclass(frozen=True)
class ReplayOptions(Options):
    bag: str = _option("", "A bag or a sequence")
    loop: bool = _option(False, "Start again at the end")
    speed: float = _option(1.0, "Times the recorded pace")
    use_sim_time: bool = _option(True, "Take the time from /clock, which the player publishes")


_CAMERA_KEYS = {"flea2": "guid", "topics": "topic"}
_LINK = "robot"  # the namespace of a camera whose images travel to another machine


def live_graph(options: Options) -> list[NodeSpec]:
    """Eddie on cameras, real or simulated."""
    port = options.ptu
    simulated = options.camera == "sim"  # its port appears a moment after the driver asks for it
    if simulated and port != "none":
        port = str(Path(tempfile.gettempdir()) / f"eddie-ptu-{uuid.uuid4().hex[:12]}")
    elif port == "auto" and options.camera != "flea2":
        port = "none"
    camera = _camera(options, "" if port == "none" else port)
    drivers = [camera if options.part == "all" else replace(camera, namespace=_LINK)]
    if port not in ("none", "external"):
        drivers += [
            NodeSpec("ptu_driver", {} if port == "auto" else {"port": port}, quiet=simulated)
        ]
    drivers += [NodeSpec("speech")] * options.speech
    preset = {"preset": options.preset}
    recognizers = [
        NodeSpec("saliency", preset),
        NodeSpec("target_acquisition", preset),
        NodeSpec("object_classifier", preset | {"model": options.objects}),
        NodeSpec("location_recognizer", {"model": options.places}),
        NodeSpec("object_map"),
        NodeSpec("agent"),
        *_displays(options),
    ]
    topics = {f"topic_{s}": f"{_LINK}/stereo/{s}/image_raw/compressed" for s in _sides(options)}
    relay = NodeSpec("camera", {"source": "topics", **topics})
    parts = {"all": drivers + recognizers, "drivers": drivers, "recognizers": [relay, *recognizers]}
    return _with_shared(parts[options.part], options, pan_tilt=port != "none")


def replay_graph(options: ReplayOptions) -> list[NodeSpec]:
    """The recognizers on a recording."""
    if not options.bag:
        raise EddieError("name a bag or a sequence with bag:=PATH")
    from eddie_vision.datasets.sequence import open_sequence  # slow, and `eddie --help` comes here

    frames = (
        "pairs" if open_sequence(Path(options.bag).expanduser(), rooms=False).stereo else "left"
    )
    playing = {"path": options.bag, "loop": options.loop, "speed": options.speed, "lossless": True}
    specs = [
        NodeSpec("player", playing),
        NodeSpec("location_recognizer", {"model": options.places, "frames": frames}),
        NodeSpec("object_classifier", {"model": options.objects}),
        NodeSpec("saliency", {"preset": options.preset}),
        *_displays(options),
    ]
    return _with_shared(specs, options, pan_tilt=False)


def _camera(options: Options, port: str) -> NodeSpec:
    if options.camera == "sim":
        return NodeSpec("simulator", {"scene": options.scene, "port": port})
    key = _CAMERA_KEYS.get(options.camera, "device")
    named = {"left": options.left, "right": options.right}
    chosen = {f"{key}_{side}": v for side, v in named.items() if v}
    return NodeSpec("camera", {"source": options.camera, **chosen})


def _sides(options: Options) -> list[str]:
    return ["left", "right"][: 1 + (options.camera in ("flea2", "sim") or bool(options.right))]


def _displays(options: Options) -> list[NodeSpec]:
    viewer = NodeSpec("viewer", {"window": options.viewer, "recording": options.recording})
    wanted = options.viewer or bool(options.recording)
    return [NodeSpec("state_publisher"), NodeSpec("map_display"), *[viewer] * wanted]


def _with_shared(specs: list[NodeSpec], options: Options, pan_tilt: bool) -> list[NodeSpec]:
    """A node ignores those of the shared parameters that it does not declare."""
    namespace = options.namespace.strip("/")
    shared = {
        "use_sim_time": options.use_sim_time,
        "pan_tilt": pan_tilt,
        "frame_prefix": namespace and f"{namespace}/",
    }
    return [replace(spec, parameters={**shared, **spec.parameters}) for spec in specs]

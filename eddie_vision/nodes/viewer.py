"""Shows the head, the map and the pictures in Rerun: in a window, in a recording, or both."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from rclpy.node import Node
from sensor_msgs.msg import Image as ImageMsg

from eddie_vision.display.description import Description
from eddie_vision.errors import EddieError
from eddie_vision.nodes.display_feed import NEWEST_ONLY, SceneFeed
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.parameters import declare

_PICTURES = {
    "Left view": "object_map/left/image",
    "Right view": "object_map/right/image",
    "Saliency": "saliency/image",
}


class Viewer(Node):
    def __init__(self) -> None:
        super().__init__("viewer")
        recording = declare(self, "recording", "", "A new .rrd file to write; empty for none")
        window = declare(self, "window", not recording, "Whether to open Rerun's window")
        if not recording and not window:
            raise EddieError("set the parameter window or recording, or there is nothing to do")
        if not find_spec("rerun"):
            raise EddieError("the viewer needs Rerun: pip install rerun-sdk")
        from eddie_vision.display.rerun_scene import RerunScene
        from eddie_vision.display.rerun_stream import RerunStream

        self._feed = SceneFeed(self)
        self._stream = RerunStream(Path(recording).expanduser() if recording else None, window)
        self._scene = RerunScene(self._stream.stream, list(_PICTURES))
        for title, topic in _PICTURES.items():
            self.create_subscription(ImageMsg, topic, partial(self._on_image, title), NEWEST_ONLY)
        self.create_timer(0.1, self._update)

    def destroy_node(self) -> None:
        self._update()
        self._stream.close()
        super().destroy_node()

    def _update(self) -> None:
        feed, scene = self._feed, self._scene
        if feed.changed():
            cameras = feed.cameras
            scene.show_head(
                Description(cameras.baseline, feed.history.skew), cameras.lenses["left"]
            )
            scene.show_map(feed.objects, feed.room, feed.path.points)
        scene.show_gaze(feed.history.latest())

    def _on_image(self, title: str, message: ImageMsg) -> None:
        self._scene.show_picture(title, from_image_msg(message))


NODE = Viewer

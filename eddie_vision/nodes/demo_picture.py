"""The picture that the demo leaves: the views that show most of the map."""

import threading

import numpy as np
from eddie_msgs.action import Turn
from eddie_msgs.msg import ObjectMap
from eddie_msgs.srv import Attend
from sensor_msgs.msg import Image as ImageMsg

from eddie_vision.arrays import Image
from eddie_vision.attention.regions import Region
from eddie_vision.display.pictures import draw_objects, figure
from eddie_vision.gaze.rig import ASSUMED_FIELD_OF_VIEW, Gaze
from eddie_vision.nodes.calls import Action, Service, wait_until
from eddie_vision.nodes.camera_client import CameraClient
from eddie_vision.nodes.client import Eddie
from eddie_vision.nodes.display_messages import shown_objects
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.joint_history import JointHistory
from eddie_vision.nodes.map_messages import entry_msg

_MOST_VIEWS = 5
_SPAN = 0.65 * ASSUMED_FIELD_OF_VIEW  # of the bearings that share a view


def demo_picture(eddie: Eddie) -> Image:
    node = eddie.node
    history = JointHistory(node)
    cameras, attend = CameraClient(node, history), Service(node, Attend, "saliency/attend")
    turn = Action(node, Turn, "gaze/turn", threading.Event())
    maps: list[ImageMsg] = []
    node.create_subscription(ImageMsg, "saliency/image", maps.append, 5)
    entries = [entry for entry in eddie.objects() if entry.current]
    shown = shown_objects(ObjectMap(objects=[entry_msg(entry) for entry in entries]))
    gazes = _best_gazes([Region.of_shape(entry.shape).bearing for entry in entries]) or [Gaze()]
    panels: dict[str, Image] = {}
    for gaze in gazes:
        turn(pan=gaze.pan, tilt=gaze.tilt)
        view = history.model.correct(cameras.peripheral())
        if not panels:
            wait_until(lambda: maps, 30, "a saliency map")
            stamp = attend(inhibit=False).regions.header.stamp
            panels["Saliency and the search path"] = _stamped(maps, stamp)
        title = f"The object map at pan {np.degrees(gaze.pan):.0f}\N{DEGREE SIGN}"
        panels[title] = draw_objects(view.left, view.left_eye, shown)
    return figure(panels, columns=3 if len(panels) in (3, 5, 6) else 2)


def _stamped(images: list[ImageMsg], stamp: object) -> Image:
    def matching() -> list[ImageMsg]:
        return [image for image in images if image.header.stamp == stamp]

    wait_until(matching, 30, "a saliency map")
    return from_image_msg(matching()[-1])


def _best_gazes(bearings: list[Gaze]) -> list[Gaze]:
    """Greedily, the gazes that each hold the most bearings not yet shown."""
    left = np.reshape(bearings, (-1, 2))
    gazes: list[Gaze] = []
    while len(left) and len(gazes) < _MOST_VIEWS:
        offsets = left[None] - left[:, None]
        together = (
            (offsets[..., 0] >= 0) & (offsets[..., 0] < _SPAN) & (abs(offsets[..., 1]) < _SPAN / 2)
        )
        group = together[together.sum(axis=1).argmax()]
        gazes.append(Gaze(*map(float, (left[group].min(axis=0) + left[group].max(axis=0)) / 2)))
        left = left[~group]
    return gazes

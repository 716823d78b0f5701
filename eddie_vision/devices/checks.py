"""Tries each device, for `eddie doctor`. A check says what it found, or raises with the cure."""

import threading
from contextlib import closing

from eddie_vision.devices.camera import CameraSource
from eddie_vision.devices.encodings import image_size
from eddie_vision.devices.firewire import Bus, FirewireCamera, why_no_camera
from eddie_vision.devices.flea2 import Flea2
from eddie_vision.devices.flea2_settings import Flea2Settings
from eddie_vision.devices.ptu_link import PtuLink
from eddie_vision.devices.speech import say
from eddie_vision.devices.webcam import Webcams
from eddie_vision.errors import EddieError


def sound() -> str:
    say(".")  # opens the sound card, and is silent
    return "eSpeak NG can speak"


def firewire_cameras(*, capture: bool) -> str:
    """Capturing would take the cameras from a running driver."""
    found = []
    with closing(Bus()) as bus:
        for guid in bus.guids():
            with closing(FirewireCamera(bus, guid)) as camera:
                found.append(f"{camera.model} {guid}")
                capture &= not camera("video_get_transmission")
    if not found:
        raise EddieError(why_no_camera())
    picture = [_picture(Flea2(Flea2Settings()))] if capture and len(found) <= 2 else []
    return ", ".join(found + picture)


def webcam(device: str) -> str:
    return f"{device}, {_picture(Webcams([device], (1280, 720), 15))}"


def pan_tilt_unit(port: str, baud: int) -> str:
    """Does not move it."""
    with closing(PtuLink(port, baud, threading.Event())) as link:
        link.synchronize()
        return f"{port} answers, with {link.number('PR'):g} arc seconds a step"


def _picture(source: CameraSource) -> str:
    with closing(source):
        source.open()
        while (exposure := source.read(0.2)) is None:
            pass
    width, height = image_size(exposure.left, exposure.encoding)
    return f"giving {width} x {height} {exposure.encoding}"

"""The FireWire bus and its cameras, as Python objects."""

import ctypes
import os
from pathlib import Path
from typing import Any

from eddie_vision.devices import dc1394
from eddie_vision.errors import EddieError

LIBRARY_VARIABLE = "EDDIE_LIBDC1394"  # names another build of the library


class FirewireError(EddieError):
    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


class Bus:
    """Close its cameras before it."""

    def __init__(self) -> None:
        self.library = dc1394.load(os.environ.get(LIBRARY_VARIABLE, "libdc1394.so.25"))
        self.context = self.library.dc1394_new()
        if not self.context:
            raise EddieError(why_no_camera())

    def guids(self) -> list[str]:
        """Of the cameras that are plugged in now, in order."""
        found = ctypes.POINTER(dc1394.CameraList)()
        if self.library.dc1394_camera_enumerate(self.context, ctypes.byref(found)) < 0:
            return []
        guids = {f"{camera.guid:016x}" for camera in found[0].ids[: found[0].num]}
        self.library.dc1394_camera_free_list(found)
        return sorted(guids)

    def close(self) -> None:
        self.library.dc1394_free(self.context)


class FirewireCamera:
    def __init__(self, bus: Bus, guid: str) -> None:
        self.guid = guid
        self._library = bus.library
        self._camera = bus.library.dc1394_camera_new(bus.context, int(guid, 16))
        if not self._camera:
            raise EddieError(f"the camera {guid} does not answer; plug it in again")
        self.model = (self._camera[0].model or b"").decode(errors="replace")
        self.can_use_1394b = bool(self._camera[0].bmode_capable)

    def __call__(self, name: str, *arguments: Any) -> Any:
        """Calls dc1394_<name>, and gives its one result, or a list of them."""
        results = [kind() for kind in dc1394.CAMERA_CALLS[name][1]]
        self._checked(name, *arguments, *map(ctypes.byref, results))
        values = [
            result.values[: result.num]
            if isinstance(result, dc1394.EnumList)
            else getattr(result, "value", result)
            for result in results
        ]
        return values[0] if len(values) == 1 else values

    def register(self, offset: int) -> int:
        value = ctypes.c_uint32()
        self._checked("get_control_registers", offset, ctypes.byref(value), 1)
        return value.value

    def fileno(self) -> int:
        """Readable when a frame waits."""
        return self._library.dc1394_capture_get_fileno(self._camera)

    def close(self) -> None:
        self._library.dc1394_camera_free(self._camera)

    def _checked(self, name: str, *arguments: Any) -> None:
        code = getattr(self._library, f"dc1394_{name}")(self._camera, *arguments)
        if code >= 0:
            return
        state = ctypes.c_int()
        if self._library.dc1394_video_get_transmission(self._camera, ctypes.byref(state)) < 0:
            cause = "was unplugged or has lost its power; plug it in again"
        else:
            cause = f"refused {name}: {self._library.dc1394_error_get_string(code).decode()}"
        raise FirewireError(f"the camera {self.guid} {cause}", code)


def why_no_camera(devices: Path = Path("/dev")) -> str:
    """The kernel makes a device for each card, and one for each camera."""
    nodes = sorted(devices.glob("fw[0-9]*"))
    if not nodes:
        cause = "there is no FireWire card, or no driver for it (sudo modprobe firewire-ohci)"
    elif len(nodes) > 1 and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        cause = f"no permission for {nodes[-1]}; run `sudo adduser $USER video` and log in again"
    else:
        cause = "check the cables, and that the card has its power lead"
    return f"no FireWire camera was found: {cause}"

"""Keeps shutter, gain and white balance the same on both cameras."""

from collections.abc import Mapping, Sequence

from eddie_vision.devices import dc1394
from eddie_vision.devices.dc1394 import FEATURES
from eddie_vision.devices.firewire import FirewireCamera
from eddie_vision.devices.flea2_settings import Control, Feature
from eddie_vision.errors import EddieError

_MODES = {
    Control.AUTO: dc1394.AUTO,
    Control.MANUAL: dc1394.MANUAL,
    Control.ONE_PUSH: dc1394.ONE_PUSH,
}


class SharedFeatures:
    """The left camera leads, automatically if asked. The right one is manual, and follows."""

    def __init__(self, cameras: Sequence[FirewireCamera], features: Mapping[str, Feature]) -> None:
        self._leader, *self._followers = cameras
        self.values: dict[str, list[int]] = {}
        for name, feature in features.items():
            if all(camera("feature_is_present", FEATURES[name]) for camera in cameras):
                self._lead(name, feature)
                on = self._leader("feature_get_power", FEATURES[name])
                for camera in self._followers:
                    _control(camera, name, Control.MANUAL if on else Control.OFF)
                if on:
                    self.values[name] = []
        self.follow()

    def follow(self) -> None:
        for name, before in self.values.items():
            self.values[name] = values = _read(self._leader, name)
            if values != before:
                for camera in self._followers:
                    _write(camera, name, values)

    def shutter_time(self) -> float | None:
        """In seconds, if the camera can tell."""
        if "shutter" in self.values and self._leader(
            "feature_has_absolute_control", FEATURES["shutter"]
        ):
            return self._leader("feature_get_absolute_value", FEATURES["shutter"])
        return None

    def _lead(self, name: str, feature: Feature) -> None:
        if feature.control != Control.QUERY:
            _control(self._leader, name, feature.control)
        if feature.values:
            low, high = self._leader("feature_get_boundaries", FEATURES[name])
            if not all(low <= value <= high for value in feature.values):
                raise EddieError(f"this camera's {name} goes from {low} to {high}")
            _write(self._leader, name, feature.values)


def _control(camera: FirewireCamera, name: str, control: Control) -> None:
    feature = FEATURES[name]
    if camera("feature_is_switchable", feature):
        camera("feature_set_power", feature, control != Control.OFF)
    if control != Control.OFF:
        if camera("feature_has_absolute_control", feature):  # while on, it ignores plain values
            camera("feature_set_absolute_control", feature, False)
        camera("feature_set_mode", feature, _MODES[control])


def _read(camera: FirewireCamera, name: str) -> list[int]:
    if name == "white_balance":
        return camera("feature_whitebalance_get_value")
    return [camera("feature_get_value", FEATURES[name])]


def _write(camera: FirewireCamera, name: str, values: Sequence[int]) -> None:
    if name == "white_balance":
        camera("feature_whitebalance_set_value", *values)
    else:
        camera("feature_set_value", FEATURES[name], *values)

"""The camera driver. Each kind of camera is one module of `nodes/cameras/`."""

import importlib
from contextlib import closing
from dataclasses import replace

from eddie_vision.devices.camera import CameraSource, Exposure
from eddie_vision.devices.encodings import image_size
from eddie_vision.nodes import cameras
from eddie_vision.nodes.camera_calibrations import StoredCalibrations
from eddie_vision.nodes.driver import Driver
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.stereo_publisher import StereoPublisher


class Camera(Driver):
    def __init__(self, name: str = "camera") -> None:
        super().__init__(name)
        self.publisher = StereoPublisher(self)
        self._stored = StoredCalibrations(self, self.health)
        self._exposures = 0
        self.source = self.create_source()

    def create_source(self) -> CameraSource:
        """Declares the source's parameters and makes it, without opening it."""
        kind = declare(self, "source", "flea2", "The kind of camera", choices=cameras.KINDS)
        return importlib.import_module(f"{cameras.__name__}.{kind}").create(self)

    def drive(self) -> None:
        with closing(self.source) as source:
            source.open()
            self.health.hardware_id = " ".join(source.names) or "none"
            self._stored.load(source.names)
            while not self.stopping.is_set():
                if exposure := source.read(0.2):
                    self._publish(exposure)

    def report(self, trouble: str) -> None:
        self.publisher.trouble = trouble
        super().report(trouble)

    def _publish(self, exposure: Exposure) -> None:
        if exposure.calibration is None or self._stored.calibration.left:
            exposure = replace(exposure, calibration=self._stored.calibration)
        self.publisher.publish(exposure)
        self._exposures += 1
        self.health.values.update(self.source.counts(), exposures=self._exposures)
        self.report("")
        warnings = {"cameras": self.source.warning, "calibration": _misfit(exposure)}
        for key, warning in warnings.items():
            if warning:
                self.health.warn(key, warning)
            else:
                self.health.clear(key)


def _misfit(exposure: Exposure) -> str:
    """What is wrong with the calibration, if anything."""
    pairs = list(zip(exposure.images, exposure.calibration or (), strict=False))
    cure = "run `eddie calibrate`"
    for pixels, calibration in pairs:
        width, height = image_size(pixels, exposure.encoding)
        if calibration and (calibration.width, calibration.height) != (width, height):
            made_for = f"{calibration.width} x {calibration.height}"
            return f"the calibration is for {made_for}, not {width} x {height}; {cure}"
    if len(pairs) == 2 and not (pairs[0][1] and pairs[1][1] and pairs[1][1].baseline):
        return f"the cameras are not calibrated as a pair, so distances are guesses; {cure}"
    return ""


NODE = Camera

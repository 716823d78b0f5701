"""Do 1024 x 768 pairs flow at 30 a second, with none lost and no growing delay?

    python -m benchmarks.camera_rate [--seconds 60] [--plain-dds]

The real Flea2 driver runs on the emulated cameras, and this process subscribes to both images.
"""

import argparse
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs.msg import Image
from skimage import data as photos

from eddie_vision.devices.camera import SIDES
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.environment import dds_profile, private_environment
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.runtime import client_node
from eddie_vision.sim.flea2_emulator import SENSOR_SIZE, Flea2Emulator

RATE = 30
CAMERA = {"frame_rate": RATE, "iso_speed": 800, "roi_width": 1024, "roi_height": 768}


def measure(seconds: int, reliability: ReliabilityPolicy, plain_dds: bool) -> str:
    arrivals: list[dict[int, int]] = [{}, {}]

    def receive(side: int, image: Image) -> None:
        assert len(image.data) == 1024 * 768
        arrivals[side][Time.from_msg(image.header.stamp).nanoseconds] = time.time_ns()

    with tempfile.TemporaryDirectory() as folder, private_environment() as private:
        cameras = Flea2Emulator(Path(folder))
        for device in cameras.bus.devices:
            device.show(cv2.resize(photos.astronaut(), SENSOR_SIZE))
        profile = dds_profile("plain" if plain_dds else "robot")
        environment = private | profile | cameras.environment | {"ROS_HOME": folder}
        camera = Processes([NodeSpec("camera", CAMERA)], environment=environment, log_level="error")
        with client_node("meter", environment=environment) as node, camera:
            qos = QoSProfile(depth=5, reliability=reliability)
            for index, side in enumerate(SIDES):
                topic = f"stereo/{side}/image_raw"
                node.create_subscription(Image, topic, partial(receive, index), qos)
            wait_until(lambda: all(arrivals), 60, "images")
            start = time.time_ns() + 10**9
            time.sleep(seconds + 2)
    left, right = arrivals
    delays = [
        (max(left[stamp], right[stamp]) - stamp) / 1e6
        for stamp in sorted(left.keys() & right.keys())
        if start <= stamp < start + seconds * 10**9
    ]
    if len(delays) < 6:
        return f"| {reliability.name.lower()} | {len(delays)} of {seconds * RATE} | | | |"
    sixth = len(delays) // 6
    first, last = statistics.median(delays[:sixth]), statistics.median(delays[-sixth:])
    counted = f"{len(delays)} of {seconds * RATE}"
    return (
        f"| {reliability.name.lower()} | {counted} | {first:.1f} | {last:.1f} | {max(delays):.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--plain-dds", action="store_true", help="without Eddie's DDS profile")
    args = parser.parse_args()
    print("| Subscriber | Pairs | Delay in the first sixth (ms) | In the last | Longest |")
    print("|---" * 5 + "|")
    for reliability in (ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT):
        print(measure(args.seconds, reliability, args.plain_dds), flush=True)


if __name__ == "__main__":
    main()

"""The environment variables that Eddie's processes run under."""

import fcntl
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from eddie_vision import paths
from eddie_vision.errors import EddieError

_PRIVATE_DOMAINS = range(215, 233)  # allowed by DDS, and above the 0 to 101 that people pick
_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")  # 2.x, 3.x
_SHARED_MEMORY = Path("/dev/shm")
_SEGMENT = 8 * 2**20  # the fewest bytes that a node takes under the profiles of config/
SHARED_MEMORY_NEEDED = 2**29


def node_environment() -> dict[str, str]:
    """What every graph adds to the user's environment. The user's own settings win."""
    wanted = {
        "MALLOC_MMAP_THRESHOLD_": "33554432",  # reuse the memory of large frames
        "MALLOC_TRIM_THRESHOLD_": "67108864",
        "MALLOC_ARENA_MAX": "2",  # or each thread would keep that much for itself
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
        "AMENT_PREFIX_PATH": sys.prefix,
        "OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT": "3",  # seconds to wait for a webcam; the default is 10
        "OPENCV_LOG_LEVEL": "ERROR",  # it would warn at every attempt to open a camera
    }
    own_profile = any(map(os.environ.get, _PROFILE_VARIABLES))
    if not own_profile and not Path("DEFAULT_FASTRTPS_PROFILES.xml").exists():
        wanted |= dds_profile("robot")
    return {name: value for name, value in wanted.items() if name not in os.environ}


@contextmanager
def private_environment() -> Iterator[dict[str, str]]:
    """Variables that keep a graph on this host, in a ROS domain of its own, while held."""
    domains = [d for d in _PRIVATE_DOMAINS if str(d) != os.environ.get("ROS_DOMAIN_ID")]
    for domain in random.sample(domains, len(domains)):
        with (Path(tempfile.gettempdir()) / f"eddie-{os.getuid()}-{domain}.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield node_environment() | {
                "ROS_DOMAIN_ID": str(domain),
                "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
                "ROS_STATIC_PEERS": "",
                "ROS_DISCOVERY_SERVER": "",
                **dds_profile("private"),
            }
            return
    raise EddieError(f"{len(domains)} private graphs are running already; end one of them")


def dds_profile(name: str) -> dict[str, str]:
    """The plain one instead if shared memory is scarce, as it is by default in a container."""
    file = paths.config(f"fastdds_{name if has_shared_memory() else 'plain'}.xml")
    return dict.fromkeys(_PROFILE_VARIABLES, str(file))


def small_profile() -> dict[str, str]:
    """For a node that sends no full-size images: the small twin, if the profile is Eddie's."""
    for name in ("robot", "private"):
        if os.environ.get(_PROFILE_VARIABLES[0]) == str(paths.config(f"fastdds_{name}.xml")):
            return dds_profile(f"{name}_small")
    return {}


def has_shared_memory() -> bool:
    return (
        _SHARED_MEMORY.is_dir() and shutil.disk_usage(_SHARED_MEMORY).total >= SHARED_MEMORY_NEEDED
    )


def release_shared_memory() -> None:
    """Frees the large segments of killed nodes, which would otherwise stay until a reboot.

    A living owner holds a lock on the segment's `_el` file.
    """
    for lock in _SHARED_MEMORY.glob(f"fast*_{'[0-9a-f]' * 16}_el"):
        segment = lock.with_name(lock.name.removesuffix("_el"))
        with suppress(OSError), lock.open() as file:
            found = segment.stat()
            if found.st_uid == os.getuid() and found.st_size >= _SEGMENT:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                segment.unlink()
                lock.unlink()


@contextmanager
def applied(variables: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)

"""The environment variables that Eddie's processes run under."""

import fcntl
import os
import random
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from eddie_vision import paths
from eddie_vision.errors import EddieError

_PRIVATE_DOMAINS = range(215, 233)  # allowed by DDS, and above the 0 to 101 that people pick


def node_environment() -> dict[str, str]:
    """What every graph adds to the user's environment. The user's own settings win."""
    wanted = {
        "MALLOC_MMAP_THRESHOLD_": "33554432",  # reuse the memory of large frames
        "MALLOC_TRIM_THRESHOLD_": "268435456",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
        "AMENT_PREFIX_PATH": sys.prefix,
    }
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
                "FASTRTPS_DEFAULT_PROFILES_FILE": str(paths.config("fastdds_private.xml")),
            }
            return
    raise EddieError(f"{len(domains)} private graphs are running already; end one of them")


@contextmanager
def applied(variables: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)

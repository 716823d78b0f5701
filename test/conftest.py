"""Fixtures that every test may use."""

import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import joblib
import pytest
from hypothesis import settings

from eddie_vision.nodes.environment import private_environment

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).resolve().parents[2] / "shared/data"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("EDDIE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the measurement data in ../shared/data")
    return DATA


@pytest.fixture(scope="session")
def ros_environment():
    """This host only, in a domain of the test run's own."""
    with private_environment() as environment:
        yield environment


@pytest.fixture
def dask_workers():
    """Within it, joblib's work goes to two worker processes."""
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}

    @contextmanager
    def running():
        cluster = distributed.LocalCluster(n_workers=2, **settings)
        with cluster, distributed.Client(cluster), joblib.parallel_backend("dask"):
            yield

    return running


class Ros:
    """Real node processes, and a node for the test, in a namespace of their own."""

    def __init__(self, stack, environment):
        from eddie_vision.nodes.runtime import client_node

        self.namespace = f"t{uuid.uuid4().hex[:8]}"
        self.environment = environment
        self.node = stack.enter_context(client_node("test", self.namespace, environment))
        self._stack = stack

    def start(self, *specs, environment=None):
        from eddie_vision.nodes.processes import Processes

        variables = self.environment | (environment or {})
        processes = Processes(specs, namespace=self.namespace, environment=variables)
        return self._stack.enter_context(processes)

    def collect(self, kind, topic, qos=100):
        """A list that grows with each message on the topic."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages


@pytest.fixture
def ros(ros_environment):
    with ExitStack() as stack:
        yield Ros(stack, ros_environment)

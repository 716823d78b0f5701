from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool, String

from eddie_vision.nodes import health
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.runtime import LATCHED, client_node


def test_a_silent_input_is_named_with_its_reason_until_it_speaks(ros, reported, monkeypatch):
    monkeypatch.setattr(health, "SILENCE", 0.2)
    watcher, heard = health.Health(ros.node), []
    watcher.subscribe(String, "words", heard.append, 1, steady=False)
    with client_node("other", ros.namespace, ros.environment) as other:
        other.create_publisher(String, "wordz", 1)
        topics = f"/{ros.namespace}/words: nothing publishes it; topics of its type are"
        assert f"/{ros.namespace}/wordz" in reported(f"waiting for {topics}").message
        publisher = other.create_publisher(String, "words", LATCHED)
        wait_until(lambda: publisher.publish(String()) or heard, 30, "a message")
        reported("OK")


def test_mismatches_of_type_and_quality_are_told_apart(ros):
    cases = {
        "kind": (Bool, 1, 1, "std_msgs/msg/Bool there, not std_msgs/msg/String"),
        "lossy": (
            String,
            qos_profile_sensor_data,
            1,
            "best-effort, and this node needs it reliable",
        ),
        "brief": (String, 1, LATCHED, "volatile, and this node needs it transient-local"),
        "mute": (String, 1, 1, "offers it but sends nothing"),
    }
    with client_node("other", ros.namespace, ros.environment) as other:
        for topic, (kind, offered, asked, reason) in cases.items():
            other.create_publisher(kind, topic, offered)
            waiting = ros.node.create_subscription(String, topic, print, asked)
            wait_until(lambda w=waiting: ros.node.count_publishers(w.topic_name), 30, "discovery")
            assert reason in health.why_silent(ros.node, waiting.topic_name, waiting)

from std_msgs.msg import String

from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.graph import NodeSpec


def test_without_sound_it_says_so_once_and_carries_on(ros, reported, capfd, tmp_path):
    node = ros.start(NodeSpec("speech"), environment={"PATH": str(tmp_path)}).running["speech"]
    speech = ros.node.create_publisher(String, "speech", 10)
    wait_until(speech.get_subscription_count, 60, "the speech node")
    ros.node.create_timer(0.1, lambda: speech.publish(String(data="hello")))
    reported("carries on in text")
    reported("carries on in text")
    assert capfd.readouterr().err.count("carries on in text") == 1
    assert node.poll() is None

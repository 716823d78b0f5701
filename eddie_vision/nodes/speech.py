"""Speaks each text on `speech`."""

from rclpy.node import Node
from std_msgs.msg import String

from eddie_vision.devices.speech import Speaker
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.parameters import declare


class Speech(Node):
    def __init__(self) -> None:
        super().__init__("speech")
        voice = declare(self, "voice", "en", "One of `espeak-ng --voices`")
        rate = declare(self, "rate", 175, "Words a minute", between=(80, 450))
        self._health = Health(self, "espeak-ng")
        self._speaker = Speaker(voice, rate, self._report)
        self.create_subscription(String, "speech", lambda text: self._speaker.say(text.data), 10)

    def destroy_node(self) -> None:
        self._speaker.close()
        super().destroy_node()

    def _report(self, trouble: str) -> None:
        if trouble:
            self._health.warn("sound", f"{trouble}; Eddie carries on in text")
        else:
            self._health.clear("sound")


NODE = Speech

"""Views and answers, to and from their messages."""

from collections.abc import Sequence

from eddie_msgs import msg

from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.recognizer import View
from eddie_vision.nodes.image_messages import from_image_msg, mono_from_image_msg, to_image_msg


def answer_msg(answer: Answer) -> msg.Answer:
    return msg.Answer(
        status=answer.status,
        label=answer.label or "",
        best=answer.best or "",
        confidence=float(answer.confidence),
    )


def answer_from_msg(message: msg.Answer) -> Answer:
    return Answer(message.status, message.best or None, message.confidence)


def view_msgs(views: Sequence[View]) -> list[msg.View]:
    messages = [msg.View(image=to_image_msg(view.image)) for view in views]
    for message, view in zip(messages, views, strict=True):
        if view.mask is not None:
            message.mask = to_image_msg(view.mask)
    return messages


def views_from_msgs(messages: Sequence[msg.View]) -> list[View]:
    views = [
        View(from_image_msg(m.image), mono_from_image_msg(m.mask) if m.mask.width else None)
        for m in messages
    ]
    if any(view.mask is not None and view.mask.shape != view.image.shape[:2] for view in views):
        raise EddieError("a mask must have the size of its image")
    return views

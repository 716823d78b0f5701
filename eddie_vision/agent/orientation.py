"""Getting one's bearings before a task: the head's calibration, and which room this is."""

from dataclasses import replace

from eddie_vision.agent.body import Body
from eddie_vision.agent.cycle import Cycle
from eddie_vision.agent.record import Record
from eddie_vision.attention.scan import level_path
from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.gaze.rig import Gaze
from eddie_vision.learning.answer import NOTHING_KNOWN, Answer
from eddie_vision.learning.recognizer import View

_ROOM_LOOKS = 3  # directions, at most
_LIKELY = 0.7  # as for objects. The recognizer itself bets at even odds, frame by frame
_SURE = 0.9  # the confidence that needs no further look
_FIXED_CAMERA_VIEWS = 3


class Orientation:
    def __init__(self, body: Body, cycle: Cycle, record: Record) -> None:
        self._body, self._cycle, self._record = body, cycle, record

    def prepare(self) -> None:
        """Before a search. A head that was never calibrated does that first."""
        if not self._body.eyes.limits().fixed and not self._body.eyes.calibrated():
            try:
                self._body.eyes.calibrate()
            except InterruptedWorkError:
                raise
            except EddieError as error:  # the nominal model is close for most heads
                self._record.note("fault", str(error))
        self.check_room()

    def note_room(self) -> None:
        """Without moving. One doubtful view, perhaps of a held object, changes nothing."""
        if self._body.places.labels():
            answer = self._body.places.recognize([View(self._body.eyes.glimpse())])
            if answer.label and answer.confidence > _SURE:
                self._body.map.enter(answer.label)

    def check_room(self) -> Answer:
        """Looks level, in more directions if need be, and tells the map."""
        if not self._body.places.labels():
            return NOTHING_KNOWN
        answer, views = NOTHING_KNOWN, []
        for gaze in self._level_gazes(nearest_first=True)[:_ROOM_LOOKS]:
            self._cycle.turn(gaze)
            views.append(View(self._body.eyes.glimpse()))
            answer = self._body.places.recognize(views)
            if answer.label and answer.confidence > _SURE:
                break
        if answer.label and answer.confidence < _LIKELY:
            return replace(answer, status="uncertain")
        if answer.status != "uncertain":
            self._body.map.enter(answer.label or "")
        return answer

    def learn_room(self, room: str) -> int:
        """Learns the view all round, turns back, and returns the lesson."""
        start, views = self._cycle.turn(Gaze(), relative=True), []
        gazes = self._level_gazes(nearest_first=False)
        for gaze in gazes * (_FIXED_CAMERA_VIEWS if len(gazes) == 1 else 1):
            self._cycle.turn(gaze)
            views.append(View(self._body.eyes.glimpse()))
        lesson = self._body.places.teach(room, views)
        self._record.note("lesson", f"room: {room}")
        if not self._body.map.room():
            self._body.map.rename_room("", room)
        self._body.map.enter(room)
        self._cycle.turn(start)
        return lesson

    def _level_gazes(self, nearest_first: bool) -> list[Gaze]:
        here = self._body.eyes.turn(Gaze(), relative=True)
        gazes = level_path(self._body.eyes.limits(), self._cycle.field(), here)
        return sorted(gazes, key=lambda g: abs(g.pan - here.pan)) if nearest_first else gazes

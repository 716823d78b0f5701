"""The agent with every real part, in one process, on simulated images."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from eddie_vision.agent.subject import this_region
from eddie_vision.gaze.rig import Gaze, Limits
from eddie_vision.sim.builtin import builtin_scene
from eddie_vision.sim.direct import DirectRig, direct_agent
from eddie_vision.sim.world import Stage, World

NARROW = Limits(Gaze(-1.2, -0.4), Gaze(0.5, 0.0))  # holds the scene, in three views


@pytest.fixture(scope="module")
def world():
    with closing(World(builtin_scene())) as world:
        yield world


class Story:
    def __init__(self, world, memory, preset="default", limits=NARROW, **cameras):
        self.world = world
        self.agent = direct_agent(DirectRig(world, limits, **cameras), memory, preset)

    def say(self, text):
        return self.agent.hear(text).text

    def show(self, name, text, pose=0):
        self.world.show_object(name, pose)
        self.say("look ahead")
        return self.say(text)

    def teach(self, *names):
        for name in names:
            for pose in range(3):
                assert name in self.show(name, f"this is a {name}", pose)

    def arrange(self, *props):
        self.world.stage = Stage("kitchen", list(props), self.world.scene.light)

    def current(self):
        return [entry for entry in self.agent.body.map.entries() if entry.current]

    def count(self, kind):
        return sum(event.kind == kind for event in self.agent.record.events)


@pytest.fixture
def story(world, tmp_path):
    return Story(world, tmp_path / "memory.sqlite")


def test_the_map_follows_objects_that_stay_move_and_go(story):
    coffee, cat_food, cereal, _ = story.world.scene.props
    story.teach("coffee", "cereal")
    story.arrange(coffee, cereal, cat_food)
    assert (
        story.say("look around")
        == "I found the coffee, the cereal and one thing that I do not know."
    )
    before = {entry.label: entry for entry in story.current()}
    assert np.linalg.norm(before["coffee"].shape.position - coffee.position) < 0.04

    saccades = story.count("saccade")
    story.say("look around")
    assert story.count("saccade") == saccades  # all is inhibited

    moved = replace(coffee, position=(0.5, -0.76, -0.1))
    story.arrange(moved, cat_food)
    assert story.say("find the coffee").startswith("Found it. The coffee is 0.9 metres to my right")
    assert story.say("look at the cereal").startswith(("I no longer see", "I cannot find"))
    assert story.say("where is the cereal").startswith("The cereal has gone")
    assert {e.label: e.id for e in story.current()} == {k: before[k].id for k in ("coffee", None)}


def test_the_head_moves_on_during_recognition_unless_it_may_have_found_the_thing(
    story, monkeypatch
):
    coffee, _, cereal, _ = story.world.scene.props
    story.teach("coffee")
    story.arrange(coffee, cereal)
    body, gazes = story.agent.body, []

    def after(call):
        def noting(*arguments):
            result = call(*arguments)
            gazes.append(body.eyes.turn(Gaze(), relative=True))
            return result

        return noting

    monkeypatch.setattr(body.eyes, "acquire", after(body.eyes.acquire))
    monkeypatch.setattr(body.objects, "recognize", after(body.objects.recognize))
    story.say("look around")
    assert gazes[0] != gazes[1]
    story.arrange(replace(coffee, position=(0.5, -0.76, -0.1)), cereal)
    assert story.say("find the coffee").startswith("Found it")
    assert gazes[-2] == gazes[-1]


def test_a_stranger_keeps_its_identity_until_it_is_named(story):
    story.teach("cereal")
    assert story.show("cat food", "what is this") == "I do not know what this is."
    (stranger,) = story.current()
    assert story.say("what is this").startswith("I have seen this before")
    assert story.say("this is a tin") == "I will remember the tin."
    assert [(entry.id, entry.label) for entry in story.current()] == [(stranger.id, "tin")]
    assert story.agent.body.objects.labels() == ["cereal", "tin"]
    story.show("stranger", "what is this")
    story.say("forget the strangers")
    assert story.agent.body.objects.labels() == ["cereal", "tin"]
    assert all(entry.label for entry in story.agent.body.map.entries())


def test_corrections_renaming_and_forgetting_hold_at_once_and_after_a_restart(story, tmp_path):
    story.show("coffee", "this is a mug")
    assert story.say("No, it is a cup.") == "Thank you. It is the cup."
    assert story.say("what is this") == "This is the cup."
    story.show("cereal", "this is a cup")
    story.say("no, it is a box")
    assert story.say("what do you see") == "I see the box."
    assert story.say("rename the CUP to =1+1") == "The cup is now the =1+1."
    assert story.say("forget the boxx") == "I do not know the boxx. Did you mean the box?"
    story.say("forget the box")

    again = Story(story.world, tmp_path / "memory.sqlite")
    assert again.say("what do you know") == "I know these objects: =1+1. I know no rooms yet."
    assert again.show("coffee", "what is this") == "This is the =1+1."


def test_rooms_are_taught_told_apart_and_corrected(story):
    story.world.show_room("kitchen")
    assert story.say("this is a mug").startswith("I see nothing close")
    story.say("This is the kitchen")
    story.world.show_room("workshop")
    assert story.say("where are we").startswith(("I do not know", "I am not sure"))  # a twin
    story.say("we are in the shed")
    story.say("no, this is the workshop")
    assert story.say("where are we") == "We are in the workshop."
    story.world.show_scene()
    assert story.say("where are we") == "We are in the kitchen."


def test_waking_in_another_room_does_not_count_the_last_rooms_things_as_gone(story, tmp_path):
    story.world.show_room("kitchen")
    story.say("this is the kitchen")
    story.show("cereal", "this is the cereal")
    again = Story(story.world, tmp_path / "memory.sqlite")
    story.world.show_room("workshop")
    again.say("where are we")
    assert [(e.label, e.gone) for e in again.agent.body.map.entries()] == [("cereal", False)]


def test_one_fixed_camera_learns_and_gives_bearings_without_range(world, tmp_path):
    story = Story(world, tmp_path / "m", limits=Limits(), stereo=False, metric=False)
    world.show_room("kitchen")
    story.say("look left")  # Eddie gets to see the wall, and its picture
    story.show("cereal", "this is my book")
    assert story.say("what is this") == "This is the book."
    assert story.say("where is my book") == "The book is straight ahead; I saw it just now."
    assert story.say("look left") == "I am looking left."
    assert story.agent.focus.bearing.pan > 0.1
    assert story.say("what do you see").startswith("I see the book")
    world.show_room("kitchen")
    assert "book" not in story.say("what do you see")
    assert story.say("where is my book").startswith("The book has gone")
    assert "book" not in story.say("what is this") + story.show("cat food", "what is this")


def test_an_uncalibrated_pair_gives_a_map_that_is_not_metric(world, tmp_path):
    story = Story(world, tmp_path / "m", metric=False)
    story.arrange(world.scene.props[2])
    story.say("look around")
    shapes = [
        e.shape for e in story.current() if e.shape.covers(np.array(world.scene.props[2].position))
    ]
    assert [(shape.ranged, shape.metric) for shape in shapes] == [(True, False)]


def test_the_papers_pipeline_finds_and_names_a_textured_object(world, tmp_path):
    story = Story(world, tmp_path / "m", "paper", Limits(Gaze(-0.3, -0.3), Gaze(0.1, 0.0)))
    story.teach("coffee", "cereal")
    cereal = world.scene.props[2]
    story.arrange(cereal)
    story.say("look around")
    gaps = [np.linalg.norm(entry.shape.position - cereal.position) for entry in story.current()]
    assert min(gaps) < 0.12
    story.world.show_object("cereal", 3)
    story.say("look ahead")
    assert story.agent.cycle.examine(this_region(story.agent)).answer.best == "cereal"

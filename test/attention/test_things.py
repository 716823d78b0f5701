"""Things are cut from what they stand on, here one table, which no scene file makes."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from skimage import data

from eddie_vision.attention.attend import attend
from eddie_vision.gaze.rig import Gaze
from eddie_vision.gaze.targets import segmented_target
from eddie_vision.memory.map_entry import Entry
from eddie_vision.sim.builtin import builtin_scene
from eddie_vision.sim.direct import DirectRig
from eddie_vision.sim.meshes import box
from eddie_vision.sim.scene import Prop
from eddie_vision.sim.world import World

TOP = -0.3


@pytest.fixture(scope="module", params=["open", "against a wall"])
def table(request):
    scene = builtin_scene()
    grain = np.dstack([data.grass() // 4 + level for level in (70, 110, 150)])
    furniture = [Prop("table", box((0.9, 1.4, 0.04), grain), (0.95, 0.0, TOP - 0.02))]
    if request.param != "open":
        furniture += [
            Prop(
                "wall",
                box((0.04, 1.8, 1.2), np.dstack([data.gravel() // 2 + 90] * 3)),
                (1.4, 0, 0.28),
            )
        ]
    places = [(0.85, 0.25), (0.8, 0.0), (1.1, -0.25)]
    things = [  # sunk a little, so that the table covers their own stands
        replace(prop, position=(x, y, TOP + prop.mesh.height / 2 - 0.003))
        for prop, (x, y) in zip(scene.props, places, strict=False)
    ]
    with closing(World(replace(scene, props=furniture + things))) as world:
        yield DirectRig(world), things


def view_at(rig, pan):
    rig.turn(Gaze(pan, -0.35))
    return rig.peripheral()


def test_each_thing_on_a_table_is_one_region(table):
    rig, things = table
    regions = attend(view_at(rig, 0.0), [], "default")[0].regions
    found = sorted((region.position for region in regions), key=lambda position: -position[1])
    assert len(found) == 3
    assert np.allclose(found, [thing.position for thing in things], atol=0.04)


def test_a_thing_that_is_hidden_from_the_right_eye_is_seen_by_the_left_alone(table):
    view = view_at(table[0], 0.0)
    for region in attend(view, [], "default")[0].regions:
        target, right = segmented_target(view, region), view.right.copy()
        x, y, width, height = target.box
        right[y : y + height, x + width // 2 - int(target.offset[0]) :] = (200, 40, 200)
        assert target.shows_in_both(view)
        assert not target.shows_in_both(replace(view, right=right))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_inhibition_stays_on_its_object_when_the_head_turns(table, preset):
    rig, things = table
    view = view_at(rig, 0.0)
    region = min(attend(view, [], "default")[0].regions, key=lambda r: abs(r.position[1]))
    entry = Entry(7, "cat food", 1.0, "", 0.0, segmented_target(view, region).shape)
    turned = view_at(rig, 0.25)
    glance, salience = attend(turned, [entry], preset)
    column, row = turned.left_eye.project(np.array(things[1].position)).astype(int)
    assert (glance.present, glance.absent, salience[row, column]) == ([7], [], 0)
    assert attend(turned, [entry], preset, inhibited=False)[1][row, column] > 0

"""Real photos as objects: each is a card, held before another background in each view."""

import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.learning.recognizer import View

PHOTOS = {
    "astronaut": data.astronaut,
    "cat": data.chelsea,
    "coffee": data.coffee,
    "rocket": data.rocket,
}


@pytest.fixture(scope="session")
def view_of():
    cards = {name: cv2.resize(read()[..., ::-1], (150, 150)) for name, read in PHOTOS.items()}
    grounds = [data.brick(), data.grass(), data.gravel()]

    def view_of(name, pose, masked=False):
        random = np.random.default_rng(pose)
        matrix = cv2.getRotationMatrix2D(
            (75, 75), random.uniform(-20, 20), random.uniform(0.9, 1.1)
        )
        matrix[:, 2] += 37 + random.uniform(-8, 8, 2)
        mask = cv2.warpAffine(np.full((150, 150), 255, np.uint8), matrix, (224, 224))
        card = cv2.warpAffine(cards[name], matrix, (224, 224)) * random.uniform(0.8, 1)
        image = np.where(mask[..., None] > 0, card, grounds[pose % 3][:224, :224, None])
        return View(image.astype(np.uint8), mask if masked else None)

    return view_of


@pytest.fixture(scope="session")
def make_folder(view_of):
    def make_folder(folder, names, poses):
        for name in names:
            (folder / name).mkdir(parents=True)
            for pose in poses:
                cv2.imwrite(str(folder / name / f"{pose}.png"), view_of(name, pose).image)
        return folder

    return make_folder

"""The manual's commands parse, those that need no hardware run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.cli.main import build_parser, main
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store, default_path

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# These need a device or a running graph; test/nodes and test/cli run them on stand-ins.
ELSEWHERE = {"calibrate", "console", "demo", "doctor", "run"}


def commands(page):
    blocks = re.findall(r"^ *```\w*\n(.*?)^ *```", page.read_text("utf-8"), re.S | re.M)
    lines = [line.strip() for block in blocks for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("eddie ")]


def pan(photo, frames, start=0):
    image = cv2.resize(getattr(data, photo)()[..., ::-1], (200, 120), interpolation=cv2.INTER_AREA)
    return [image[10:106, x : x + 128] for x in np.linspace(start, 70, frames, dtype=int)]


def write(folder, images):
    folder.mkdir(parents=True)
    for number, image in enumerate(images, 1):
        cv2.imwrite(str(folder / f"{number}.jpg"), image)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Small versions of the files that the manual names."""
    monkeypatch.chdir(tmp_path)
    rooms = {"kitchen": "coffee", "living room": "chelsea", "hall": "rocket"}
    for start, tour in enumerate(
        ["tour", "second_tour", "other_tour", "test_tour", "easy", "hard"]
    ):
        for room, photo in rooms.items():
            write(tmp_path / tour / room, pan(photo, 6, start))
    for start, folder in enumerate(["photos", "other_photos", "new_photos"]):
        for name, photo in {"mug": "coffee", "cat": "chelsea", "doll": "astronaut"}.items():
            write(tmp_path / folder / name, pan(photo, 3, 9 * start))
    video = cv2.VideoWriter("today.mp4", cv2.VideoWriter_fourcc(*"mp4v"), 5, (128, 96))
    for frame in pan("coffee", 4):
        video.write(frame)
    video.release()
    for name, image in zip(("left.png", "right.png"), data.stereo_motorcycle(), strict=False):
        cv2.imwrite(name, image)
    cv2.imwrite("photo.jpg", pan("coffee", 1)[0])
    Lessons(Store(default_path()), "objects").add("mug", [View(pan("coffee", 1)[0])])


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_of_a_page_work_in_order(page, files):
    for words in commands(page):
        assert build_parser().parse_args(words).run
        if words[0] not in ELSEWHERE:
            assert main(words) == 0, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]

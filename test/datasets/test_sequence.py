import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eddie_vision.datasets.labels import read_image_labels
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.errors import EddieError

COLD = ["t9.5_x1_y-2_a0.jpeg", "t10.25_x0_y0_a0.jpeg"]


def make(root, *names, **texts):
    """Each image is filled with its number among the names."""
    for number, name in enumerate(names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imencode(".png", np.full((8, 8), number, np.uint8))[1].tofile(root / name)
    for name, text in texts.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def seen(path, **options):
    frames = open_sequence(path, **options)
    return [(f.name, f.room, *(int(image[0, 0, 0]) for image in f.images)) for f in frames]


def test_cold(tmp_path):
    labels = {"localization/places.lst": f"{COLD[1]} CR-A\n{COLD[0]} PA\n"}
    make(tmp_path, *(f"{camera}/{n}" for camera in ("std_cam", "omni_cam") for n in COLD), **labels)
    assert (
        seen(tmp_path) == seen(tmp_path / "std_cam") == [(COLD[0], "PA", 0), (COLD[1], "CR-A", 1)]
    )
    assert [frame.stamp for frame in open_sequence(tmp_path)] == [9_500_000_000, 10_250_000_000]


def test_real_cold_and_idol_names(tmp_path, data):
    for file in (data / "formats").iterdir():
        lines = [line.split() for line in file.read_text().splitlines()]
        folder = make(tmp_path / file.stem, *(line[0] for line in lines[:255]))
        if file.suffix == ".lst":
            (folder / "places.lst").write_text("\n".join(map(" ".join, lines[:255])))
        rooms = [line[1] if line[1:] else line[0].split("_")[1][1:] for line in lines[:255]]
        assert [frame.room for frame in open_sequence(folder)] == rooms


def test_idol(tmp_path):
    make(tmp_path, "t2.5_rKT_x1_y1_a1.png", "t1.5_rPA_x-1_y1_a1.png")
    assert [frame.room for frame in open_sequence(tmp_path)] == ["PA", "KT"]


def test_robotvision(tmp_path):
    names = [f"std_cam/{kind}_{n}.jpg" for kind in ("rgb", "depth") for n in (10, 2)]
    make(tmp_path, *names, **{"training1.txt": "rgb_2.jpg: Hall\nrgb_10.jpg: Printer Area\n"})
    assert seen(tmp_path) == [("rgb_2.jpg", "Hall", 1), ("rgb_10.jpg", "Printer Area", 0)]


@pytest.mark.parametrize(
    "form", ["{room}/{side}/{n}.png", "{side}/{room}/{n}.png", "{room}/{n}_{side}.png"]
)
def test_left_and_right_in_a_folder_for_each_room(tmp_path, form):
    make(
        tmp_path,
        *(form.format(room="café 1", side=s, n=n) for n in (2, 10) for s in ("Left", "Right")),
    )
    make(tmp_path, **{"Thumbs.db": "x", ".DS_Store": "x", "._2.png": "x", "README.txt": "Rooms"})
    assert [item[1:] for item in seen(tmp_path)] == [("café 1", 0, 1), ("café 1", 2, 3)]


def test_a_folder_of_sequences_is_not_taken_for_rooms(tmp_path):
    make(tmp_path, "day/std_cam/1.png", **{"day/localization/places.lst": "1.png hall"})
    with pytest.raises(EddieError, match="day is a sequence itself"):
        open_sequence(tmp_path)


def test_broken_and_single_images_are_named_and_counted(tmp_path, caplog):
    make(tmp_path, "left/1.png", "right/1.png", "left/2.png", "left/3.png", **{"right/3.png": "x"})
    assert seen(tmp_path) == [("1.png", None, 0, 1)]
    assert all(part in caplog.text for part in ("left/2.png", "right/3.png", "2 of 3 frames"))


@pytest.mark.parametrize(
    "text",
    [
        "my 1.JPG Küche\n007.png big hall",
        "\ufeffmy 1.JPG\tKüche\r\n\r\n007.png\tbig hall \r\n",
        'Tour of May\n\nfile,room\n"my 1.jpg", Küche\n,\n007.png,"big hall"\n',
        "room;x;image\nKu\u0308che;1,5;my 1.JPG\nbig  hall;2;007.png\n",
        "# comment\nC:\\tour\\my 1.JPG: Küche\n./007.png   big hall\n007.png big hall\n",
        ",frame,label\n0,my 1,Küche\n1,7,big hall\n",
    ],
)
def test_label_files_as_people_save_them(tmp_path, text):
    make(tmp_path, "007.png", "my 1.JPG", **{"Labels.CSV": text})
    assert seen(tmp_path) == [("007.png", "big hall", 0), ("my 1.JPG", "Küche", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a/1.png x\n3.png y", "line 2: '3.png' is not among the frames"),
        ("3.png y\na/1.png x", "line 1: '3.png' is not among the frames"),
        ("a/1.png x\n\na/1.png y", "line 3: .* 'y' here, but in 'x' on line 1"),
        ("1.png x", "line 1: '1.png' fits several frames"),
        ("a/1.png hall\nb/1.png Hall", "line 2: .* spell a room one way"),
        ("a/1.png,x,y", "line 1: several columns"),
        ("a/1.png\nb/1.png", "line 1: no room"),
    ],
)
def test_an_ambiguous_label_file_names_its_line(tmp_path, text, message):
    make(tmp_path, "a/1.png", "b/1.png", **{"labels.txt": text})
    with pytest.raises(EddieError, match=f"labels.txt, {message}"):
        open_sequence(tmp_path)
    assert len(open_sequence(tmp_path, rooms=False)) == 2


@given(
    st.lists(st.sampled_from(["1.png", "2", "a", " ", ",", "\t", ":", '"', "\n", "#", "\0", "."]))
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
def test_any_label_file_gives_rooms_or_a_message(tmp_path, pieces):
    make(tmp_path, **{"labels.txt": "".join(pieces)})
    try:
        assert set(read_image_labels(tmp_path / "labels.txt", {"1.png": 0, "2.png": 1})) <= {0, 1}
    except EddieError as error:
        assert "labels.txt" in str(error)


@pytest.fixture
def video(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 4, (32, 32))
    for number in range(12):
        writer.write(np.full((32, 32, 3), 20 * number, np.uint8))
    writer.release()
    return tmp_path / "a.avi"


@pytest.mark.parametrize(
    "text",
    [
        "0 hall\n8 101",
        "0-7 hall\n8-11 101",
        "0:00 hall\n0:02 101",
        "start (s),end (s),room\n0,2,hall\n2,3,101",
        "room,end,start\nhall,7.0,0.0\n101,11.0,8.0",
        "0s\thall\n1.9s\t101",
        "room,frame,time\nhall,0,0.0\n101,8,2.0",
    ],
)
def test_a_video_is_labelled_by_frame_or_by_time(video, text):
    video.with_suffix(".csv").write_text(text)
    frames = list(open_sequence(video))
    assert [frame.room for frame in frames] == ["hall"] * 8 + ["101"] * 4
    assert set(np.diff([frame.stamp for frame in frames])) == {250_000_000}
    assert abs(int(frames[5].left[0, 0, 0]) - 100) < 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 a\n2 b", "frames or seconds"),
        ("0 7 a\n5 11 b", "overlaps 'a' of line 1"),
        ("0 a\n12 b", "after the end"),
        ("start,end,room\nn/a,3,a\n4,8,b", "not a frame number"),
        ("start,end\n0,7\n8,11", "no room"),
        ("0 a\nlater b", "not a frame number"),
    ],
)
def test_an_ambiguous_timeline_names_its_line(video, text, message):
    video.with_suffix(".txt").write_text(text)
    with pytest.raises(EddieError, match=f"a.txt, line 2: .*{message}"):
        open_sequence(video)

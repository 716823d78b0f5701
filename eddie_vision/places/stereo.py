"""The PicSOM paper's ways to use two cameras."""

# For each set of detectors, the cameras (0 is the left) whose images it learns from.
CAMERAS: dict[str, list[tuple[int, ...]]] = {
    "left": [(0,)],
    "right": [(1,)],
    "both": [(0, 1)],
    "separate": [(0,), (1,)],
}
COMBINATIONS = ("average", "max", "min", "left", "right")


def usual_combination(cameras: str) -> str:
    return cameras if cameras in COMBINATIONS else "average"

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.learning.answer import Answer
from eddie_vision.places.evaluation import Run
from eddie_vision.places.score import score
from eddie_vision.places.thresholds import GRID, Rule, fit_rule, grid_points

ROOMS = ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("scores", "status"),
    [
        ([0.5, 0.9, 0.5, 0.5], "known"),
        ([0.1, 0.2, 0.1, 0.1], "unknown"),
        ([0.1, 0.5, 0.1, 0.1], "known"),
        ([0.4, 0.5, 0.1, 0.1], "known"),
        ([0.4, 0.5, 0.4, 0.1], "uncertain"),
    ],
)
def test_the_papers_cases(scores, status):
    answer = Rule(0.8, 0.3, 1, 0).decide(np.array(scores), ROOMS)
    assert (answer.status, answer.best) == (status, "b")


@given(st.integers(0, 999), st.integers(2, 4), st.lists(st.integers(0, 98), min_size=2, max_size=2))
def test_the_grid_holds_the_score_of_each_rule(seed, count, thresholds):
    random, (low, high) = np.random.default_rng(seed), sorted(thresholds)
    scores, truth = random.random((30, count)), random.integers(-1, count, 30)
    answers = [Rule(GRID[high], GRID[low], 1, 0).decide(row, ROOMS) for row in scores]
    expected = score(answers, [[*ROOMS, "new"][room] for room in truth], ROOMS)
    assert grid_points(scores, truth, np.ones(30))[high, low] == expected.points


def test_the_low_threshold_lies_midway_between_known_and_unknown():
    scores = np.array([[0.8, 0.1], [0.1, 0.9], [0.2, 0.1], [0.1, 0.15]]).repeat(10, axis=0)
    rule = fit_rule(scores, np.repeat([0, 1, -1, -1], 10), np.ones(40))
    assert rule.low == pytest.approx(0.5, abs=0.02)
    assert (
        rule.decide(scores[0], ROOMS).confidence
        > 0.8
        > 0.2
        > rule.decide(scores[-1], ROOMS).confidence
    )


def test_a_runs_score_file_and_matrix():
    statuses = ["known", "known", "unknown", "unknown", "uncertain", "known"]
    run = Run(
        ["a|b", "c"], ["c", "a|b", "new", "c", "c", None], [Answer(s, "c", 1) for s in statuses]
    )
    assert (run.score.points, run.score.frames, run.score.declined) == (1, 5, 1)
    assert run.run_file() == "1 c\n2 c\n3 Unknown\n4 Unknown\n5\n6 c\n"
    assert run.confusion().replace(" ", "").splitlines()[2:] == [
        r"|1a\|b||1|||",
        "|2c||1|1|1|",
        "|new(nottaught)|||1||",
    ]

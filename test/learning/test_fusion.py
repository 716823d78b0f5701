import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from eddie_vision.learning.answer import Answer
from eddie_vision.learning.decision import believe
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.fusion import Fusion, Rehearsal, rehearse
from eddie_vision.learning.gallery import Example
from eddie_vision.learning.matching import agreeing_keypoints, agreeing_patches
from eddie_vision.learning.measures import Measures
from eddie_vision.learning.priors import stored

PRIOR = {name: np.ones(2) for name in ("weights", "spread", "likeness", "lead", "levels")}


class Nearest(Index):
    """Two cues, each the nearness of one number."""

    def compare(self, views, without=None):
        nearness = -abs(self.stacked("x") - views[0]["x"])
        scores = np.array([nearness[members].max(axis=0) for members in self.members])
        classes = self.shortlist(scores.sum(axis=1), 5, without)
        return self.evidence(classes, scores[classes], [])


def test_a_cue_that_is_noise_on_the_users_examples_loses_weight():
    random = np.random.default_rng(0)
    points = [(n % 5, [n % 5 + random.normal(0, 0.2), random.normal(0, 3)]) for n in range(30)]
    examples = [Example(str(c), i, {}, {"x": np.array(x)}) for i, (c, x) in enumerate(points)]
    useful, noise = Fusion.learn(rehearse(examples, Nearest, 100), PRIOR).weights
    assert useful > 1.2 > 0.8 > noise >= 0


def test_a_cue_that_the_prior_lacks_earns_its_weight():
    examples = [Example(str(n % 5), n, {}, {"x": np.array([n * 7 % 11, n % 5])}) for n in range(30)]
    first_only = {name: np.array([1.0, 0]) for name in PRIOR}
    old, new = Fusion.learn(rehearse(examples, Nearest, 100), first_only).weights
    assert new > old


def test_with_nothing_to_rehearse_the_prior_holds():
    examples = [Example("mug", 1, {}, {"x": np.zeros(2)})] * 4
    fusion = Fusion.learn(rehearse(examples, Nearest, 100), PRIOR)
    assert (fusion.weights.tolist(), fusion.levels.tolist()) == ([1, 1], [0, 0])


@given(st.lists(st.integers(1, 9), min_size=1, max_size=30))
def test_a_rehearsal_never_asks_about_a_lesson_that_it_knows(lessons):
    examples = [Example(str(n % 3), n, {}, {"x": np.full(2, n)}) for n in lessons]
    found = rehearse(examples, Nearest, 100)
    assert all(e.scores.max() < 0 for e in [*(e for e, _ in found.familiar), *found.strange])


@pytest.mark.parametrize(("name", "facts"), [("objects_default", 2), ("places_default", 1)])
@given(st.integers(0, 999), st.integers(1, 30), st.floats(-9, 9))
def test_a_better_match_never_lowers_the_confidence(name, facts, seed, known, level):
    fitted, random = stored(name), np.random.default_rng(seed)
    fusion = Fusion.learn(Rehearsal(), fitted)
    fusion.levels[1] = level
    labels = list("abcd")[:known]
    scores = random.normal(0, 1, (len(labels), len(fusion.weights))) * fitted["spread"]

    def confidence():
        evidence = Evidence(labels, scores, np.ones(len(labels)), known, np.zeros(facts))
        return believe(evidence, fusion, fitted).answer(0.5, 0.5).confidence

    before = confidence()
    scores[(scores @ fusion.weights).argmax()] += fitted["spread"]
    assert 0 <= before <= confidence() <= 1


def test_keypoints_agree_only_under_one_motion():
    random = np.random.default_rng(0)
    query = random.uniform((0, 0, 2, 0), (200, 200, 9, 6), (30, 4))
    moved = (query[:, 0] + 1j * query[:, 1]) * 1.5 * np.exp(0.7j) + 40
    turned = np.column_stack([moved.real, moved.imag, query[:, 2] * 1.5, query[:, 3] + 0.7])
    stored, partners = np.array([turned, random.permutation(turned)]), np.tile(range(30), (2, 1))
    same, shuffled = agreeing_keypoints(query, stored, partners, np.ones((2, 30)))
    assert same == 30 > 6 > shuffled


@given(st.integers(0, 999))
def test_patches_agree_as_a_search_over_all_shifts_finds(seed):
    random, cells = np.random.default_rng(seed), np.indices((4, 6)).reshape(2, -1).T
    partners, weights = random.integers(0, 24, (24, 1)), random.random((24, 1))
    shifts = cells - cells[partners[:, 0]]
    centres = np.indices((7, 11)).reshape(2, -1).T - (3, 5)
    most = max(weights[abs(shifts - centre).max(axis=1) <= 2].sum() for centre in centres)
    assert agreeing_patches((4, 6), partners, weights)[0] == pytest.approx(most)


@given(st.lists(st.tuples(st.integers(0, 10), st.sampled_from("abz")), max_size=30))
def test_the_auroc_is_scikit_learns(rows):
    rows = [(3, "a"), (6, "z"), *rows]
    answers = [Answer("uncertain", "a", tenths / 10) for tenths, _ in rows]
    measures = Measures(answers, [truth for _, truth in rows], "ab")
    assert measures.auroc() == pytest.approx(roc_auc_score(measures.known, measures.confidence))


def test_the_figures_of_a_worked_example():
    confidences, truths = [0.95, 0.95, 0.85, 0.75, 0.75, 0.15, 0.15], "aazaabz"
    answers = [Answer("known" if c > 0.8 else "unknown", "a", c) for c in confidences]
    figures = Measures(answers, list(truths), "ab").figures()
    assert (figures["accuracy"], figures["unknown_named_at_80"]) == (0.8, 0.5)
    assert figures["calibration_error"] == pytest.approx((0.1 + 0.85 + 0.5 + 0.3) / 7)
    assert (figures["known_named_rightly"], figures["unknown_named"]) == (0.4, 0.5)

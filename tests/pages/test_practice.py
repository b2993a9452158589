"""Exercises are solved here from what a student is shown, without the engine."""

import html
import json
import math
import re
from functools import cache

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics, preprocessing

import boundarylab
from boundarylab.locale import translating
from boundarylab.publishing.exercises import published
from boundarylab.topics.practice.kinds import KINDS, variant
from boundarylab.views.blocks import Practice
from tests.driver import address, numbers, open_page
from tests.test_messages import UNTRANSLATED, Blanked

COUNT = 25
NUMBER = r"−?\d+(?:\.\d+)?"


@cache
def variants(kind):
    return [variant(kind, number) for number in range(1, COUNT + 1)]


def text_of(markup):
    return html.unescape(re.sub("<[^>]+>", " ", markup))


def given(exercise):
    """The numbers in the question's words, and its table without the first column."""
    words, _, table = exercise["question"].partition("</p>")
    rows = [re.findall("<td[^>]*>(.*?)</td>", row)[1:] for row in table.split("<tr>")[2:]]
    return numbers(re.findall(NUMBER, text_of(words))), rows


def gini(counts):
    """The chance that two rows drawn with replacement differ."""
    return 2 * counts[0] * counts[1] / sum(counts) ** 2


# Each solver yields its steps, and is sent back the value that the student carries on with.


def solve_entropy(stated, rows, base=2):
    counts = np.array(rows, float)
    before, each = (yield stats.entropy(counts.sum(axis=0), base=base)), []
    for branch in counts:
        each.append((yield stats.entropy(branch, base=base)))
    after = yield np.average(each, weights=counts.sum(axis=1))
    gain = yield before - after
    information = yield stats.entropy(counts.sum(axis=1), base=base)
    yield gain / information


def solve_gini(stated, rows, weighted=True):
    counts = np.array(rows, float)
    before = yield gini(counts.sum(axis=0))
    each = [(yield gini(counts[0])), (yield gini(counts[1]))]
    after = yield np.average(each, weights=counts.sum(axis=1) if weighted else None)
    yield before - after


def solve_pruning(stated, rows):
    (leaves, alpha), counts = stated, np.array(rows, float)
    node, each = (yield gini(counts.sum(axis=0))), []
    for branch in counts:
        each.append((yield gini(branch)))
    one = yield counts.sum() * node
    many = yield counts.sum(axis=1) @ each
    pruned = yield one + alpha
    kept = yield many + leaves * alpha
    yield (one - many) / (leaves - 1)
    yield float(pruned < kept)


def solve_gradient(stated, rows, combine=np.mean, sign=-1):
    *old, rate = stated
    table = np.array([numbers(row) for row in rows])
    X, y = np.column_stack([np.ones(len(table)), table[:, :-1]]), table[:, -1]
    p, gradient = [], []
    for x in X:
        z = yield x @ old
        p.append((yield 1 / (1 + math.exp(-z))))
    for column in X.T:
        gradient.append((yield combine((p - y) * column)))
    for weight, slope in zip(old, gradient, strict=True):
        yield weight + sign * rate * slope


def solve_scaling(stated, rows, ddof=0):
    column = np.array(rows, float)
    both = np.array([column[0], stated])
    mean = yield preprocessing.StandardScaler().fit(column).mean_[0]
    deviation = yield stats.tstd(column.ravel(), ddof=ddof)
    for value in both.ravel():
        yield (value - mean) / deviation
    for value in preprocessing.MinMaxScaler().fit(column).transform(both).ravel():
        yield value


def solve_threshold(stated, rows, swapped=False, flags=np.greater_equal):
    threshold, miss, alarm = stated
    truth = [row[1] == "ill" for row in rows]
    flagged = flags([float(row[0]) for row in rows], threshold)
    if swapped:
        truth, flagged = flagged, truth
    _, fp, fn, tp = metrics.confusion_matrix(truth, flagged).ravel()
    yield tp
    yield fp
    yield fn
    yield metrics.precision_score(truth, flagged, zero_division=0)
    yield metrics.recall_score(truth, flagged)
    yield miss * fn + alarm * fp


def worked(kind, exercise, more_digits=12, **habits):
    """Each step with its value, for a student who carries on with this many more digits."""
    solver, carried = globals()[f"solve_{kind}"](*given(exercise), **habits), None
    for step in exercise["steps"]:
        value = float(solver.send(carried))
        carried = round(value, step["places"] + more_digits)
        yield step, round(value, step["places"])
    assert next(solver, None) is None


@pytest.mark.parametrize("kind", KINDS)
def test_answers_are_right_and_the_solution_prints_them(kind):
    for exercise in variants(kind):
        printed = numbers(re.findall(NUMBER, text_of(exercise["solution"])))
        for step, value in worked(kind, exercise):
            assert step["accepted"][0] == value, (exercise["number"], step["label"])
            if not step["choices"]:
                assert numbers([step["answer"]]) == [value]
                assert min(abs(each - value) for each in printed) < 0.51 * 10 ** -step["places"]


@pytest.mark.parametrize("more_digits", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_rounded_steps_may_be_carried_forward(kind, more_digits):
    for exercise in variants(kind):
        for step, value in worked(kind, exercise, more_digits):
            assert value in step["accepted"], (exercise["number"], step["label"])


@pytest.mark.parametrize(
    ("kind", "habits", "named"),
    [
        ("entropy", {"base": math.e}, "uses ln"),
        ("entropy", {"base": 10}, "uses log₁₀"),
        ("gini", {"weighted": False}, "unweighted"),
        ("gradient", {"combine": np.sum}, "a sum for a mean"),
        ("gradient", {"sign": 1}, "sign is wrong"),
        ("scaling", {"ddof": 1}, "n − 1"),
        ("threshold", {"swapped": True}, "the misses"),
        ("threshold", {"flags": np.greater}, "equal to the threshold"),
    ],
)
def test_a_slip_always_shows_and_is_named_where_it_first_does(kind, habits, named):
    for exercise in variants(kind):
        steps = worked(kind, exercise, 0, **habits)
        step, value = next((s, value) for s, value in steps if value not in s["accepted"])
        [slip] = [each for each in step["slips"] if value in each["values"]]
        assert named in slip["words"]


@pytest.mark.parametrize("kind", KINDS)
def test_exercises_differ_and_suit_paper(kind):
    assert len({each["question"] for each in variants(kind)}) == COUNT
    for exercise in variants(kind):
        assert max(map(abs, numbers(re.findall(NUMBER, text_of(exercise["question"]))))) < 30
        for step in exercise["steps"]:
            assert np.ptp(step["accepted"]) < 3.5 * 10 ** -step["places"]
            assert abs(step["accepted"][0]) < 1000  # so that a comma can only be a decimal mark


def test_pruning_is_sometimes_right_and_sometimes_wrong():
    pruned = sum(each["steps"][-1]["answer"] == "Prune" for each in variants("pruning"))
    assert COUNT / 4 < pruned < 3 * COUNT / 4


def test_numbers_keep_their_exercises_since_sheets_are_printed():
    last = {kind: [each["steps"][-2]["answer"] for each in variants(kind)[:2]] for kind in KINDS}
    assert last == {
        "entropy": ["1.441", "1.549"],
        "gini": ["0.373", "0.329"],
        "gradient": ["0.342", "−0.410"],
        "scaling": ["0.733", "0.917"],
        "threshold": ["0.714", "0.714"],
        "pruning": ["1.42", "1.72"],
    }


def test_the_page_the_sheet_and_a_published_course_agree():
    app = open_page("practice", "exercise=gini&number=2").press("Another one")
    assert (address(app)["exercise"], address(app)["number"]) == ("gini", "3")
    [block], course = app.all(Practice), json.loads(json.dumps(published(3), allow_nan=False))
    assert [each["name"] for each in course] == list(KINDS)
    assert (block.exercise, block.words) == (course[1]["variants"][2], course[1]["words"])
    assert "data-exercise" in boundarylab.view("/practice").html

    sheet = app.set("variants", 2).set("every_kind", True).download("Variants and key (HTML)")
    questions, key = sheet.split("<h1>Key</h1>")
    assert re.findall(r"Variant (\d+)", questions) == ["3", "4"]
    expected = [variants(kind)[number - 1] for number in (3, 4) for kind in KINDS]
    assert all(each["question"] in questions for each in expected)
    answers = [step["answer"] for each in expected for step in each["steps"]]
    assert re.findall("<b>(.*?)</b>", key) == answers
    assert "<b>" not in questions


def test_no_word_bypasses_the_catalogue():
    with translating(Blanked()):
        course = published(1)
    texts = []
    for kind in course:
        [exercise] = kind["variants"]
        texts += [kind["title"], *kind["words"].values(), exercise["heading"]]
        texts += [text_of(exercise["question"]), text_of(exercise["solution"])]
        for step in exercise["steps"]:
            texts += [step["label"], step["digits"], *step["choices"]]
            texts += [slip["words"] for slip in step["slips"]]
    plain = UNTRANSLATED.sub("", re.sub(r"\{\w+\}", "", " ".join(texts)))
    assert re.findall("[A-Za-z]{3,}", plain) == []

"""Each claim of the lesson, checked on the page that it opens."""

from tests.driver import open_page, scenes


def by_frame(texts):
    return [text for (text,) in texts]


def noise_kept(scene):
    """Under L1 and under L2, from the strongest λ to the weakest."""
    l1, l2 = (by_frame(scene["scores"][-1][part]) for part in ("value", "detail"))
    return [(int(a), int(b.split()[-1])) for a, b in zip(l1, l2, strict=True)]


def bars(scene, panel, frame):
    names, values = (mark["text"][frame] for mark in scene["panels"][panel]["marks"][1:])
    return {name: float(v.replace("−", "-")) for name, v in zip(names, values, strict=True)}


def test_only_l1_drops_the_noise_and_the_real_columns_go_last():
    scene = scenes(open_page("regularization", "lesson=lasso"))[0]
    kept = noise_kept(scene)
    assert scene["frame"] == len(kept) - 1
    assert kept[-1] == (20, 20)
    assert {l2 for _, l2 in kept} == {20}

    clean = max(frame for frame, (l1, _) in enumerate(kept) if l1 == 0)
    assert {name for name, weight in bars(scene, 1, clean).items() if weight} == {"x₁", "x₂"}
    largest_noise = [
        max(abs(weight) for name, weight in bars(scene, 3, frame).items() if "noise" in name)
        for frame in (0, clean, -1)
    ]
    assert 0 < largest_noise[0] < largest_noise[1] < largest_noise[2]


def test_the_same_holds_with_more_noise_columns():
    app = open_page("regularization", "lesson=lasso")
    scene = scenes(app.set("junk", 200))[0]
    kept = noise_kept(scene)
    assert {l2 for _, l2 in kept} == {200}
    clean = max(frame for frame, (l1, _) in enumerate(kept) if l1 == 0)
    assert {name for name, weight in bars(scene, 1, clean).items() if weight} == {"x₁", "x₂"}

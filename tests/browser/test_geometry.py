"""Reads the canvas's pixels, and checks them against the axes' own tick labels."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

from benchmarks.driving import Lab
from boundarylab.figures import axes, offline
from boundarylab.figures.marks import Contours, Points, Regions
from boundarylab.figures.palette import INK, SHADES
from boundarylab.figures.scene import Axis, Chart, Scene

EXTENT = (-3.0, 5.0, 10.0, 30.0)
# Each tick's label, and the pixel of the canvas at which Plotly put it.
TICKS = """(panel, axis) => {
  const canvas = panel.querySelector("canvas.lab-marks").getBoundingClientRect();
  return [...panel.querySelectorAll(`.${axis}tick text`)].map((text) => {
    const { e, f } = text.getScreenCTM();
    const pixel = axis === "x" ? e - canvas.left : f - canvas.top;
    return [Number(text.textContent.replace("−", "-")), pixel];
  });
}"""


class Picture:
    """A panel's canvas, with `x` and `y` the values at each pixel's centre."""

    def __init__(self, panel, log_x=False):
        address = panel.locator("canvas.lab-marks").evaluate("(canvas) => canvas.toDataURL()")
        image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
        self.rgb, self.opacity = np.asarray(image)[..., :3], np.asarray(image)[..., 3] / 255
        along = []
        for axis, length in zip("xy", image.size, strict=True):
            values, pixels = np.array(panel.evaluate(TICKS, axis)).T
            line = np.polyfit(pixels, np.log10(values) if log_x and axis == "x" else values, 1)
            along.append(np.polyval(line, np.arange(length) + 0.5))
        self.x, self.y = np.meshgrid(*along)
        self.pixel = np.abs([along[0][1] - along[0][0], along[1][1] - along[1][0]])

    def colored(self, code, opacity=0.0):
        color = list(bytes.fromhex(SHADES[code][0][1:]))
        return (np.abs(self.rgb - color).max(axis=-1) <= 12) & (self.opacity > opacity)

    def pixels_from_zero(self, function):
        """Each pixel's signed distance from the curve on which `function(x, y)` is 0."""
        values = function(self.x, self.y)
        return values / np.hypot(*np.gradient(values))

    def assert_line(self, function):
        """Ink lies on the curve, along all of it."""
        distance, ink = self.pixels_from_zero(function), self.colored(INK, 0.5)
        assert np.abs(distance[ink]).max() < 1.6
        assert abs(distance[ink].mean()) < 0.3
        assert ink[(np.abs(distance) < 0.3) & self.inside(EXTENT)].mean() > 0.98

    def inside(self, extent):
        (left, right, bottom, top), (dx, dy) = extent, 3 * self.pixel
        across = (self.x > left + dx) & (self.x < right - dx)
        return across & (self.y > bottom + dy) & (self.y < top - dy)

    def assert_marker(self, code, x, y):
        dx, dy = (self.x - x) / self.pixel[0], (self.y - y) / self.pixel[1]
        marker = self.colored(code, 0.9) & (np.hypot(dx, dy) < 8)
        assert marker.sum() > 15
        assert np.hypot(dx[marker].mean(), dy[marker].mean()) < 1


def grid(columns, rows):
    return np.meshgrid(np.linspace(*EXTENT[:2], columns), np.linspace(*EXTENT[2:], rows))


def chart(*marks, x_axis=None):
    """The axes are wider than the fields, and not around the same centre."""
    figure = axes.figure(x_axis or axes.axis("x", (-4, 5.5)), axes.axis("y", (9, 33)))
    return Chart("", figure, marks, "", span=4)


def regions(layers, colors=(0, 1), **more):
    return Regions(np.asarray(layers), EXTENT, colors=colors, ramp=(0.4, 0.4), reach=1, **more)


def slope(x, y):
    return 1.5 * x - y + 17


def ellipse(x, y):
    return np.hypot((x - 2) / 2, (y - 18) / 6) - 1


def nearness(x, y):
    return np.array([-((x - a) ** 2) - (y - b) ** 2 / 9 for a, b in ((-2, 13), (4, 17), (0, 27))])


def fading(x, y):
    return (x + 3) / 8 * (30 - y) / 20


SPOTS = ((-2.5, 12, 0), (0.3, 29, 1), (4.2, 21, 2))
x, y, color = np.array(SPOTS).T
CHARTS = {
    "line": chart(regions([slope(*grid(3, 5))])),
    "zoomed": chart(regions([slope(*grid(3, 5))])),
    "curve": chart(regions([ellipse(*grid(60, 40))])),
    "moving": chart(regions([[slope(*grid(2, 2)) + shift] for shift in (-4, 3, 5)])),
    "threshold": chart(regions([slope(*grid(2, 2))], levels=np.array([[0.0], [-2.0], [4.0]]))),
    "three": chart(regions(nearness(*grid(9, 7)), colors=(2, 0, 1))),
    "faded": chart(regions([slope(*grid(2, 2))], fade=fading(*grid(4, 3)))),
    "contour": chart(
        Contours(ellipse(*grid(60, 40))[None], EXTENT, levels=np.array([0.2]), color=INK, width=2)
    ),
    "points": chart(Points(np.array([x + 1, x, x - 1]), y, color=color.astype(int))),
    "log": chart(
        Points(np.array([3, 400]), 20, color=0), x_axis=axes.axis("x", (1, 900), log=True)
    ),
}


@pytest.fixture(scope="module")
def panels(browser, tmp_path_factory):
    """All the charts, at the second of three frames."""
    scene = Scene(list(CHARTS.values()), Axis("", np.arange(3.0), ["a", "b", "c"]))
    path = tmp_path_factory.mktemp("geometry") / "charts.html"
    path.write_text(offline.page("", [(scene, 1)]), encoding="utf-8")
    lab = Lab(browser, path.as_uri())
    lab.page.goto(lab.address)
    lab.wait_for_new_scene(None)
    yield dict(zip(CHARTS, lab.page.locator(".lab-panel").all(), strict=True))
    assert lab.faults() == []
    lab.close()


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("line", slope),
        ("curve", ellipse),
        ("moving", lambda x, y: slope(x, y) + 3),
        ("threshold", lambda x, y: slope(x, y) + 2),
    ],
)
def test_a_boundary_lies_where_the_score_is_zero_with_a_class_on_each_side(panels, name, score):
    picture = Picture(panels[name])
    picture.assert_line(score)
    distance, inside = picture.pixels_from_zero(score), picture.inside(EXTENT)
    # The two tints blend across one cell of the grid.
    assert picture.colored(0)[inside & (distance < -7)].all()
    assert picture.colored(1)[inside & (distance > 7)].all()
    assert not picture.opacity[(picture.x < -3.1) | (picture.y > 30.3)].any()


def test_each_region_has_the_colour_of_its_highest_layer(panels):
    picture = Picture(panels["three"])
    layers = nearness(picture.x, picture.y)
    _, second, best = np.sort(layers, axis=0)
    clear = picture.inside(EXTENT) & (best - second > 2)
    for layer, code in enumerate((2, 0, 1)):
        assert picture.colored(code)[clear & (layers.argmax(axis=0) == layer)].all()
    assert (best - second)[picture.colored(INK, 0.5)].max() < 1


def test_a_fade_multiplies_the_opacity_of_the_tint_and_of_the_border(panels):
    picture = Picture(panels["faded"])
    distance, inside = np.abs(picture.pixels_from_zero(slope)), picture.inside(EXTENT)
    fade = fading(picture.x, picture.y)
    tint, border = inside & (distance > 3), inside & (distance < 0.2)
    assert picture.opacity[tint] == pytest.approx(0.4 * fade[tint], abs=0.015)
    both = 1 - (1 - 0.4 * fade) * (1 - fade)
    assert picture.opacity[border] == pytest.approx(both[border], abs=0.05)


def test_a_contour_lies_at_its_level(panels):
    Picture(panels["contour"]).assert_line(lambda x, y: ellipse(x, y) - 0.2)


def test_points_lie_at_their_values_on_linear_and_log_axes(panels):
    picture = Picture(panels["points"])
    for x, y, code in SPOTS:
        picture.assert_marker(code, x, y)
    for x in (3, 400):
        Picture(panels["log"], log_x=True).assert_marker(0, np.log10(x), 20)


def test_marks_keep_their_values_when_the_axes_are_zoomed(panels):
    panel = panels["zoomed"]
    before, mouse = Picture(panel), panel.page.mouse
    panel.hover()
    box = panel.bounding_box()
    mouse.down()
    mouse.move(box["x"] + 80, box["y"] + box["height"] - 120, steps=5)
    mouse.up()
    expect(panel.locator(".xtick").last).not_to_have_text("4")
    panel.page.wait_for_timeout(300)
    zoomed = Picture(panel)
    assert (zoomed.pixel < 0.7 * before.pixel).all()
    ink = zoomed.pixels_from_zero(slope)[zoomed.colored(INK, 0.5)]
    assert len(ink) > 100 and np.abs(ink).max() < 1.6


def test_the_logistic_page_paints_the_boundary_that_scikit_learn_finds(lab):
    rng = np.random.default_rng(0)
    X = rng.uniform(EXTENT[::2], EXTENT[1::2], size=(60, 2)).round(2)
    labels = (slope(*X.T) + rng.logistic(scale=2, size=60) > 0).astype(int)
    rows = [f"{a},{b},{'ab'[label]}" for (a, b), label in zip(X, labels, strict=True)]
    lab.open("/?solver=newton")
    with lab.new_scene():
        lab.upload("rows.csv", "\n".join(["u,v,kind", *rows]).encode())
    with lab.new_scene():
        lab.nudge("Test rows", "Home")
    lab.settle()
    picture = Picture(lab.player().locator(".lab-panel").first)
    model = LogisticRegression(C=np.inf, tol=1e-10, max_iter=10_000).fit(X, labels)
    (a, b), (c,) = model.coef_[0], model.intercept_
    distance = picture.pixels_from_zero(lambda x, y: a * x + b * y + c)
    ink = distance[picture.colored(INK, 0.9)]
    assert len(ink) > 300 and np.abs(ink).max() < 1.6
    for code, side in enumerate((distance < -40, distance > 40)):
        assert picture.colored(code)[side & picture.inside(EXTENT)].mean() > 0.9
    apart = np.linalg.norm((X[:, None] - X) / picture.pixel, axis=-1) + 99 * np.eye(len(X))
    clear = (apart.min(axis=1) > 20) & (np.abs(X @ (a, b) + c) > 0.5)
    assert clear.sum() > 15
    for row, code in zip(X[clear], labels[clear], strict=True):
        picture.assert_marker(code, *row)

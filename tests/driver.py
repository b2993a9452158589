"""Calls the views directly, as a visitor would work them, and reads back what they show."""

import json
import struct
import zlib
from functools import cached_property

from boundarylab.lessons import BUILT_IN
from boundarylab.locale import _
from boundarylab.views import blocks as b
from boundarylab.views.memory import Runner
from boundarylab.views.settings import Choice
from boundarylab.visit.visit import Visit, new_work


class Visitor:
    """Each action shows the page again, and gives the visitor back."""

    def __init__(self, link, course=BUILT_IN):
        self.visit = Visit(new_work(course=course))
        self.visit.open(link)
        self.show()

    def show(self):
        with self.visit.speaking():
            self.screen = screen = self.visit.show()
            self.main = [each for block in screen.blocks for each in block.walk()]
        side = [each for block in screen.sidebar for each in block.walk()]
        tabs = [each.control for each in self.main if isinstance(each, b.Tabs)]
        self.blocks = [*side, *self.main, *tabs, *screen.lesson_controls]
        vars(self).pop("scenes", None)
        return self

    def all(self, kind):
        return [each for each in self.blocks if isinstance(each, kind)]

    def control(self, name):
        return next(each for each in self.all(b.Control) if each.setting.name == name)

    def field(self, title):
        return next(each for each in self.all(b.Control) if each.title == title)

    def type(self, title, value):
        """Into the row form. A category is given by its name."""
        setting = self.field(title).setting
        codes = {name: code for code, name in getattr(setting, "names", {}).items()}
        return self.set(setting.name, codes.get(value, value))

    def options(self, name):
        setting = self.control(name).setting
        return list(
            map(_, setting.options.values())
            if isinstance(setting, Choice)
            else setting.names.values()
        )

    def set(self, name, value):
        self.visit.operate(self.control(name), value)
        return self.show()

    def press(self, label):
        next(each for each in self.all(b.Button) if each.label == label).change(self.visit.work)
        return self.show()

    def click(self, panel, mark, picture=0):
        self.all(b.Picture)[picture].on_pick(panel, mark)(self.visit.work)
        return self.show()

    def rest(self, frame, picture=0):
        self.visit.rest(self.all(b.Picture)[picture], frame)
        return self.show()

    def go_to(self, page):
        self.visit.go_to(page, {})
        return self.show()

    def upload(self, data, name="mine.csv", place="sidebar"):
        box = next(each for each in self.all(b.FileInput) if each.place == place)
        box.slot.receive(
            self.visit.work.store, name, data.encode() if isinstance(data, str) else data
        )
        return self.show()

    def download(self, label):
        return next(each for each in self.all(b.Download) if each.label == label).build()

    @cached_property
    def scenes(self):
        return [_unpacked(each.packed) | {"frame": each.frame} for each in self.all(b.Picture)]


def open_page(page="logistic", link=""):
    return Visitor(f"/{page}?{link}")


class Overdue(Runner):
    is_overdue = True


def staged_scenes(link, count):
    """The main scene at each of a slow page's first stages."""
    visit = Visit()
    visit.open(link)
    for _stage in range(count):
        shown = visit.show(Overdue()).finish().shown
        yield next(each.scene for each in shown if isinstance(each, b.Picture))


def _unpacked(packed):
    packet = zlib.decompress(packed)
    return json.loads(packet[8 : 8 + struct.unpack_from("<Q", packet)[0]])


def words(app):
    """The page's text outside the pictures."""
    parts = list(app.screen.notices)
    for block in app.blocks:
        match block:
            case b.Paragraph(text) | b.Heading(text) | b.Title(text):
                parts.append(text)
            case b.TextTable(header, rows):
                parts += [block.caption, *header, *(cell for row in rows for cell in row)]
    return " ".join(" ".join(parts).split())


def scenes(app):
    """Each scene as the player gets it, with `frame` for where it rests."""
    return app.scenes


def at_rest(scene, text):
    """One of a scene's texts, as it reads in the resting frame."""
    return text if isinstance(text, str) else text[scene["frame"]][0]


def headline(app):
    """The main scene's scores and caption, at rest."""
    scene = scenes(app)[0]
    parts = [score[part] for score in scene["scores"] for part in ("value", "label", "detail")]
    return " ".join(at_rest(scene, text) for text in [*parts, scene["caption"]])


def script(app):
    return app.all(b.Code)[0].python


def address(app):
    return app.screen.address


def tables(app):
    """Each table outside the pictures, as its columns by their headings."""
    return [
        {
            " ".join(name.split()): [" ".join(row[j].split()) for row in table.rows]
            for j, name in enumerate(table.header)
        }
        for table in app.all(b.TextTable)
    ]


def numbers(cells):
    return [float(cell.replace("−", "-").replace(",", "").rstrip("%")) for cell in cells]

"""Any link's page as a document that plays offline: inline in a notebook, or saved as a file."""

import html
import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from boundarylab.errors import DataError
from boundarylab.figures import offline
from boundarylab.figures.scene import Scene
from boundarylab.locale import _
from boundarylab.locale.languages import speaking
from boundarylab.views.blocks import Block, Control, Paragraph, Picture, Title, notes
from boundarylab.views.data_settings import DATA, UPLOAD
from boundarylab.views.markup import page_of

from .visit import Visit

Source = str | os.PathLike[str] | pd.DataFrame
FRAME_HEIGHT = 760  # pixels, in a notebook


@dataclass(frozen=True)
class Document:
    title: str
    link: str  # with every setting spelt out
    blocks: list[Block] = field(repr=False)
    origin: offline.Origin = field(repr=False)
    language: str = field(repr=False)

    @property
    def scenes(self) -> list[Scene]:
        """The main picture, then the open tab's."""
        return [each.scene for each in self.blocks if isinstance(each, Picture)]

    @property
    def controls(self) -> dict[str, object]:
        """The values of the page's controls, by their names in links."""
        return {each.setting.name: each.value for each in self.blocks if isinstance(each, Control)}

    @property
    def html(self) -> str:
        with speaking(self.language):
            return page_of(self.title, self.blocks, self.origin)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="{html.escape(self.title)}" srcdoc="{html.escape(self.html)}" '
            f'style="width: 100%; height: {FRAME_HEIGHT}px; border: 0"></iframe>'
        )


def open_link(link: str, table: Source | None, test_table: Source | None) -> Document:
    visit = Visit()
    visit.open(link)
    with visit.speaking():
        return _document(visit, table, test_table)


def _document(visit: Visit, table: Source | None, test_table: Source | None) -> Document:
    work = visit.work
    for slot, source in ((work.table, table), (work.test, test_table)):
        if source is not None:
            work.store.write(DATA, UPLOAD)
            if isinstance(source, pd.DataFrame):  # it has no file to take a fingerprint of
                work.store.write(slot.overrides.fingerprint, None)
            slot.receive(work.store, *_as_file(source))
    screen = visit.show()
    blocks = [each for block in screen.blocks for each in block.walk()]
    errors = [each.text for each in blocks if isinstance(each, Paragraph) and each.tone == "error"]
    if reason := next(filter(None, [work.table.refusal, work.test.refusal, *errors]), ""):
        raise DataError(reason)
    page, lesson = visit.page, visit.lesson
    if lesson:
        words = lesson.wording
        question = [Title(words.title, ""), Paragraph(words.predict, "info")]
        blocks = [*question, *screen.lesson_controls, *blocks, Paragraph(words.explanation)]
    about_data = [each for block in screen.sidebar for each in block.walk()]
    subject = Paragraph(screen.origin.subject, "small")
    blocks = [notes(screen.notices, "warning"), subject, *blocks, *about_data]
    title = f"{_(page.title)} · Boundary Lab"
    return Document(title, f"{visit.path}?{screen.query}", blocks, screen.origin, visit.language)


def _as_file(source: Source) -> tuple[str, bytes]:
    if isinstance(source, pd.DataFrame):
        # Parquet keeps the names as names. It takes only one type in a column.
        mixed = dict.fromkeys(source.columns[source.dtypes.eq("object")], "string")
        return "table.parquet", source.astype(mixed).rename(columns=str).to_parquet(index=False)
    return Path(source).name, Path(source).read_bytes()

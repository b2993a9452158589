"""The top of the Lessons page: the room's address, and a lecturer's own course."""

from collections.abc import Callable
from functools import partial
from html import escape
from threading import Lock
from urllib.parse import urlencode

import streamlit as st

from boundarylab.errors import DataError
from boundarylab.lessons import editing
from boundarylab.lessons.folders import unzip_course, zip_course, zip_files
from boundarylab.locale import _, catalogue
from boundarylab.locale.formats import quoted
from boundarylab.publishing.folder import with_list
from boundarylab.publishing.site import disclosure, published
from boundarylab.server.network import classroom_addresses
from boundarylab.server.runs import Run
from boundarylab.views.blocks import Paragraph
from boundarylab.views.course import Course
from boundarylab.views.markup import html_of
from boundarylab.visit.authoring import sketch_of_lesson
from boundarylab.visit.visit import Visit

from .files import download_button, file_input, open_file
from .lesson_editor import LONGEST_TITLE, add_to_course, open_editor, say

PUBLISHED = ("course", "published", "")  # its name among the visitor's results
_PUBLISHING = Lock()  # one at a time, as all of a course's files are in memory


def show_course_tools(visit: Visit) -> None:
    work = visit.work
    if (addresses := classroom_addresses()) and st.context.ip_address is None:  # on this machine
        _invitation(addresses[0])
    for name, lesson in work.preview.lessons.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            say(_("{title} is not in your course yet.", title=quoted(lesson.title)), "warning")
            show_preview_buttons(name, visit)
    is_begun = bool(work.draft.texts)
    label = _("For lecturers: make and publish a course")
    fold = st.expander(
        label, is_begun, key=f"fold-course-{is_begun}", type="compact", on_change="rerun"
    )
    if fold.open:
        with fold, st.container(key="course-tools"):
            _tools(visit)


def show_preview_buttons(name: str, visit: Visit) -> None:
    if st.button(_("Add to my course"), key="add-preview", type="primary", icon=":material/add:"):
        add_to_course(sketch_of_lesson(name, visit), visit)
    if st.button(_("Edit"), key="edit-preview", icon=":material/edit:"):
        open_editor(sketch_of_lesson(name, visit), visit)


def _invitation(address: str) -> None:
    query, alt = urlencode({"link": address}), escape(_("QR code of the link"))
    code = f'<img src="lab-qr?{query}" alt="{alt}">'
    invitation = _("Join on this network:")
    words = f"<p>{escape(invitation)}<b>{escape(address)}</b></p>"
    st.html(f'<div class="lab-invitation">{code}{words}</div>')


def _tools(visit: Visit) -> None:
    work = visit.work
    left, right = st.columns([3, 2], gap="large")
    with left:
        if work.draft.texts:
            _contents(visit)
        else:
            say(
                _(
                    "Set up any page as you want students to find it, on any data, and press "
                    "“Save as a lesson”. Your lessons gather here, and only you see them."
                )
            )
            file_input(
                _("Or open a course's zip, to go on with it"), "course", partial(_open, visit)
            )
    with right:
        if work.draft.texts:
            download_button(_("Download the course"), "course.zip", partial(zip_course, work.draft))
            say(_("Serve it to a class with: boundarylab --course course.zip --classroom"), "small")
        _publishing(work.draft if work.draft.texts else work.course, visit)


def _contents(visit: Visit) -> None:
    work = visit.work

    def change(edit: Callable[[Course, str], Course], name: str) -> None:
        work.draft = edit(work.draft, name)

    title = st.text_input(
        _("The course's title"), work.draft.title, max_chars=LONGEST_TITLE
    ).strip()
    if title != work.draft.title:
        change(editing.with_title, title)
        st.rerun()
    for place, (name, lesson) in enumerate(work.draft.lessons.items(), start=1):
        button = partial(st.button, type="tertiary")
        with st.container(horizontal=True, vertical_alignment="center", key=f"entry-{place}"):
            say(f"{place}. {lesson.title}")
            up, remove = (editing.moved_up, name), (editing.without_lesson, name)
            button(_("Move up"), f"up-{place}", on_click=change, args=up, disabled=place == 1)
            if button(_("Edit"), f"edit-{place}"):
                open_editor(sketch_of_lesson(name, visit), visit)
            with st.popover(_("Remove"), type="tertiary", key=f"removing-{name}"):
                st.button(_("Remove this lesson"), f"remove-{place}", on_click=change, args=remove)
    with st.popover(_("Start another course"), type="tertiary"):
        say(_("This one is then gone, unless you have downloaded it."))
        st.button(_("Discard this course"), on_click=change, args=(lambda *given: Course(), ""))


def _open(visit: Visit, name: str, data: bytes) -> None:
    def take_up(run: Run) -> None:
        visit.work.draft = editing.renumbered(unzip_course(data, run.reserve))

    open_file(visit, name, take_up)


def _publishing(course: Course, visit: Visit) -> None:
    slot, key = st.container(), (course, catalogue())
    say(disclosure(course), "small")
    with slot:
        help = _("Makes plain files that work from a learning platform, a web host or a USB stick.")
        if visit.memory.holds(PUBLISHED, key):
            zipped, label = visit.memory.results[PUBLISHED][1], _("Download the published course")
            download_button(label, "published-course.zip", lambda: zipped)
            say(_("Unpack it, and open index.html."), "small")
        elif st.button(_("Publish, to use with no server"), help=help, icon=":material/public:"):
            _publish(course, visit)


def _publish(course: Course, visit: Visit) -> None:
    bar = st.empty()

    def progress(share: float, lesson: str) -> None:
        bar.progress(share, _("Computing every picture that the controls can reach…"))

    while not _PUBLISHING.acquire(timeout=1):
        bar.progress(0.0, _("Waiting for another course to be published…"))
    try:
        zipped = zip_files(with_list(published(course, visit, Run, progress)))
    except DataError as error:
        bar.html(html_of(Paragraph(str(error), "error")))
        return
    finally:
        _PUBLISHING.release()
    visit.memory.results[PUBLISHED] = (course, catalogue()), zipped
    st.rerun()

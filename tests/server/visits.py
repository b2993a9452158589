"""Pages shown as the server shows them."""

from boundarylab.server import runs
from boundarylab.views.blocks import Picture
from boundarylab.visit.stages import finished
from boundarylab.visit.visit import Visit


def shown(link, table=None, visit=None):
    if visit is None:
        visit = Visit()
        visit.open(link)
    if table:
        visit.work.table.receive(visit.work.store, "mine.csv", table)
    return visit, finished(visit, runs.Run)


def picture(screen):
    return next(each for each in screen.shown if isinstance(each, Picture))

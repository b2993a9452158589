"""The pages, in the menu's order. Each topic holds a page's settings and its view."""

from boundarylab.views import data_settings, reading_settings
from boundarylab.views.page import declared_in

from .compare.views import PAGE as COMPARE
from .data.views import PAGE as DATA
from .forest.views import PAGE as FOREST
from .lessons import PAGE as LESSONS
from .logistic.views import PAGE as LOGISTIC
from .normalization.views import PAGE as NORMALIZATION
from .overfitting.views import PAGE as OVERFITTING
from .practice.views import PAGE as PRACTICE
from .regularization.views import PAGE as REGULARIZATION
from .threshold.views import PAGE as THRESHOLD
from .tree.views import PAGE as TREE

_IN_ORDER = (
    LOGISTIC,
    THRESHOLD,
    NORMALIZATION,
    REGULARIZATION,
    TREE,
    FOREST,
    OVERFITTING,
    COMPARE,
    DATA,
    LESSONS,
    PRACTICE,
)
PAGES = {page.name: page for page in _IN_ORDER}
FIRST_PAGE = LOGISTIC.name  # served at /

SHARED_SETTINGS = declared_in(data_settings, reading_settings)
DATA_BOUND = frozenset(
    setting.name
    for settings in (SHARED_SETTINGS, *(page.settings for page in _IN_ORDER))
    for setting in settings
    if setting.data_bound
)

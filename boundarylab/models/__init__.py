"""Models behind one interface. A new one is a file here, and a line in `LEARNERS`."""

from . import boosting, forest, logistic, tree

LEARNERS = {
    each.code: each for each in (logistic.LEARNER, tree.LEARNER, forest.LEARNER, boosting.LEARNER)
}

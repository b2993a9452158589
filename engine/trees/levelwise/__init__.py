"""The level-wise search: how the grower is fast in numpy. It changes the time, never the tree.

A numpy call costs as much as a thousand additions, so one node at a time would be slow. Instead,
all the nodes of a level, in many trees, form a batch, and each call works on the whole batch.

    ranks.py       replace every value by its rank in its column, once
    batch.py       the rows of a batch's nodes, laid end to end
    histograms.py  for each node and column, the class counts in order of value
    sorting.py     the same, for columns with many values
    thresholds.py  from those, the best cut of a number
    categories.py  and the best split of categories
    search.py      run these over a batch, in blocks that fit the processor's cache
    questions.py   what the splits ask
    frontier.py    hand the rows down to the children, which form the next batch
"""

from .batch import Batch
from .frontier import Frontier, Nodes
from .questions import CellQuestions, Questions
from .ranks import RankedTable, rank_columns
from .search import best_of_each_column

__all__ = [
    "Batch",
    "CellQuestions",
    "Frontier",
    "Nodes",
    "Questions",
    "RankedTable",
    "best_of_each_column",
    "rank_columns",
]

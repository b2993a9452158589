"""The level-wise search: how the grower is fast in numpy. It changes the time, never the tree.

A numpy call costs as much as a thousand additions, so one node at a time would be slow. Instead,
all the nodes of a level, in many trees, form a batch, and each call works on the whole batch.

    ranks.py         replace every value by its rank in its column, once
    batch.py         the rows of a batch's nodes, laid end to end
    search.py        score every column in every node, a block at a time:
    histograms.py      count the classes in order of value
    sorting.py         the same, for columns with many values
    thresholds.py      find the best cut of a number
    many_classes.py    with many classes, shortlist its cuts first
    categories.py      find the best split of categories
    questions.py     what the splits ask
    frontier.py      hand the rows down to the children, which form the next batch
"""

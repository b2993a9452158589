"""CART, forests, boosting, vote maps and pruning beside scikit-learn and rpart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.datasets import load_digits
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import (
    PeerAbsent,
    Result,
    Table,
    best_time,
    make_table,
    run_r,
    standard_tables,
)
from engine.arrays import Bools, Floats, Ints
from engine.trees import (
    boost_trees,
    grow_forest,
    grow_tree,
    out_of_bag_errors,
    pruning_path,
    vote_grids,
)

# Grown in full, without the cross-validation and the five surrogate splits that rpart adds by
# default. A table with gaps needs one surrogate: with none, rpart drops each row at its first gap.
# rpart cannot grow deeper than 30 levels, so the trees' sizes are reported too.
RPART = """
table <- as.data.frame(X)
for (j in which(categorical > 0)) table[[j]] <- factor(table[[j]])
table$label <- factor(y)
control <- rpart.control(minsplit = 2, minbucket = 1, cp = 0, xval = 0, maxcompete = 0,
                         maxsurrogate = as.integer(anyNA(X)), maxdepth = 30)
grow <- function(rows) rpart(label ~ ., rows, method = "class", control = control)
report("seconds", best_time(function() grow(table)))
predicted <- predict(grow(table[held == 0, ]), table[held == 1, ], type = "class")
report("accuracy", mean(predicted == table$label[held == 1]))
report("nodes", nrow(grow(table)$frame))
"""


def measure(quick: bool) -> Iterator[Result]:
    """Each table is timed on all of its rows; accuracy is on a fifth held out of a second fit."""
    tables = list(standard_tables(10_000 if quick else 100_000))
    rows = 2_000 if quick else 10_000
    others = [
        make_table(300, 2),
        make_table(rows, 20, classes=3),
        make_table(rows, 20, categories=8),
        make_table(rows, 20, missing=0.05),
        make_table(rows, 20, categories=8, missing=0.05),
        make_table(rows // 2, 20, categories=16),
        _digits(),
        _sparse(rows // 2, 100),
    ]
    for table in tables + others:
        yield from _cart(table)
        if not quick or len(table.y) <= rows:
            yield from _forest(table)
        if not np.isnan(table.X).any():  # scikit-learn's AdaBoost takes no gaps
            yield _boosting(table)
    yield _pruning(tables[0])


def _digits() -> Table:
    X, y = load_digits(return_X_y=True)
    return Table("1,797 x 64 (digits), 10 classes", X, y.astype(np.intp), np.zeros(64, bool))


def _sparse(rows: int, columns: int) -> Table:
    """Yes-or-no columns that are rarely yes. Splits peel off few rows, so trees grow deep."""
    rng = np.random.default_rng(0)
    X = (rng.random((rows, columns)) < 0.05).astype(float)
    y = (X @ rng.normal(size=columns) + 0.3 * rng.normal(size=rows) > 0).astype(np.intp)
    return Table(f"{rows:,} x {columns}, sparse binary", X, y, np.zeros(columns, bool))


def _held_out(table: Table) -> Bools:
    return np.arange(len(table.y)) % 5 == 0


def _split(table: Table) -> tuple[Table, Floats, Ints]:
    held = _held_out(table)
    return replace(table, X=table.X[~held], y=table.y[~held]), table.X[held], table.y[held]


def _beside(ours: float, theirs: float) -> str:
    return f"{ours:.1%} against {theirs:.1%}"


def _cart(table: Table) -> Iterator[Result]:
    """scikit-learn takes category codes as numbers, which is its quickest way."""
    categorical, peer = np.flatnonzero(table.categorical), DecisionTreeClassifier(random_state=0)
    train, X_test, y_test = _split(table)
    ours = (grow_tree(train.X, train.y, "cart", categorical).predict(X_test) == y_test).mean()
    accuracy = _beside(ours, peer.fit(train.X, train.y).score(X_test, y_test))
    seconds = best_time(lambda: grow_tree(table.X, table.y, "cart", categorical))
    peer_seconds = best_time(lambda: peer.fit(table.X, table.y))
    nodes = grow_tree(table.X, table.y, "cart", categorical).nodes
    accuracy += f"; {nodes:,} nodes against {peer.tree_.node_count:,}"
    yield Result("CART", table.name, seconds, "scikit-learn", peer_seconds, 2, accuracy)

    arrays = {
        "X": table.X,
        "y": table.y,
        "categorical": table.categorical,
        "held": _held_out(table),
    }
    try:
        rpart = run_r(RPART, arrays, ["rpart"])
    except PeerAbsent as absent:
        yield Result("CART", table.name, seconds, "rpart", None, 2, skipped=str(absent))
    else:
        accuracy = _beside(ours, rpart["accuracy"][0])
        accuracy += f"; {nodes:,} nodes against {rpart['nodes'][0]:,.0f}"
        yield Result("CART", table.name, seconds, "rpart", rpart["seconds"][0], 2, accuracy)


def _forest(table: Table) -> Iterator[Result]:
    """The timed forests are scored out of bag, as a second fit would take minutes."""
    categorical, forests = np.flatnonzero(table.categorical), []
    trees = 100 if len(table.y) <= 10_000 else 10
    peer = RandomForestClassifier(trees, random_state=0)
    seconds = best_time(
        lambda: forests.append(grow_forest(table.X, table.y, trees, categorical=categorical))
    )
    peer_seconds = best_time(lambda: peer.fit(table.X, table.y))
    forest, tally = forests[-1], np.zeros((len(table.y), peer.n_classes_))
    for tree, drawn in zip(peer.estimators_, peer.estimators_samples_, strict=True):
        out = np.bincount(drawn, minlength=len(table.y)) == 0
        tally[out] += tree.predict_proba(table.X[out])
    ours = 1 - out_of_bag_errors(forest, table.X, table.y).forest[-1]
    accuracy = _beside(ours, (tally.argmax(axis=1) == table.y).mean())
    job = f"Forest of {trees}"
    yield Result(job, table.name, seconds, "scikit-learn", peer_seconds, 2, accuracy)

    # The two most important numbers, whose map is the most finely divided.
    first, second = np.argsort(-forest.importances * ~table.categorical)[:2].tolist()
    reference = np.nanquantile(table.X, 0.5, axis=0, method="nearest")
    xs, ys = (np.linspace(np.nanmin(x), np.nanmax(x), 200) for x in table.X.T[[first, second]])
    grid = np.tile(reference.astype(np.float32), (200 * 200, 1))
    grid[:, [first, second]] = np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)
    seconds = best_time(lambda: vote_grids(forest, (first, second), reference, xs, ys))
    peer_seconds = best_time(lambda: peer.predict_proba(grid))
    yield Result("Forest's 200 x 200 map", table.name, seconds, "predict_proba", peer_seconds, 10)


def _boosting(table: Table) -> Result:
    categorical = np.flatnonzero(table.categorical)
    rounds = 50 if len(table.y) <= 10_000 else 10
    (train, X_test, y_test), peer = _split(table), AdaBoostClassifier(n_estimators=rounds)
    ours = boost_trees(train.X, train.y, rounds, categorical=categorical).predict(X_test)
    accuracy = _beside((ours == y_test).mean(), peer.fit(train.X, train.y).score(X_test, y_test))
    seconds = best_time(lambda: boost_trees(table.X, table.y, rounds, categorical=categorical))
    peer_seconds = best_time(lambda: peer.fit(table.X, table.y))
    job = f"AdaBoost, {rounds} stumps"
    return Result(job, table.name, seconds, "scikit-learn", peer_seconds, 2, accuracy)


def _pruning(table: Table) -> Result:
    """From the data to the held-out accuracy at every α, the first fit included."""
    train, X_test, y_test = _split(table)

    def in_one_pass() -> Floats:
        return pruning_path(grow_tree(train.X, train.y)).accuracy(X_test, y_test)

    def by_refitting() -> list[float]:
        path = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(train.X, train.y)
        trees = (DecisionTreeClassifier(random_state=0, ccp_alpha=a) for a in path.ccp_alphas)
        return [tree.fit(train.X, train.y).score(X_test, y_test) for tree in trees]

    accuracy = "best " + _beside(in_one_pass().max(), max(by_refitting()))
    seconds, peer_seconds = best_time(in_one_pass), best_time(by_refitting)
    job, peer = "Every pruning α, validated", "scikit-learn, refitting"
    return Result(job, table.name, seconds, peer, peer_seconds, 15, accuracy)

"""A logistic model in scikit-learn: impute, lift, encode and scale as the page does, then fit."""

from typing import TYPE_CHECKING

import numpy as np

from boundarylab.locale import N_, _
from engine.prepare import MISSING

from .script import Recipe, as_filed, call, listing, unused

if TYPE_CHECKING:
    from .logistic import Logistic

WIDEST_HESSIAN = 2000  # coefficients
SCALERS = {
    "minmax": "MinMaxScaler()",
    "std": "StandardScaler(with_mean=False)",
    "standard": "StandardScaler()",
    "robust": "RobustScaler()",
}
RANGE_FOR_IQR = '''\
class Scaler(RobustScaler):
    """Where the middle half of a column is one value, divide by the range."""

    def fit(self, X, y=None):
        low, high = np.percentile(X, [25, 75], axis=0)
        flat = (low == high) & (np.ptp(X, axis=0) > 0)
        super().fit(X).scale_[flat] = np.ptp(X, axis=0)[flat]
        return self

'''
NOT_THE_OPTIMUM = N_(
    "These weights are not a converged optimum, and scikit-learn cannot retrace the page's steps. "
    "So the script fits its own model for comparison, then predicts with the page's weights."
)


def logistic_recipe(model: "Logistic") -> Recipe:
    imports = [
        "from sklearn.compose import make_column_transformer",
        "from sklearn.linear_model import LogisticRegression",
        "from sklearn.pipeline import make_pipeline",
    ]
    body = [*_preparation(model, imports), "", *_fit(model, imports)]
    if model.optimum:
        body.append("probabilities = model.predict_proba(X[scored])")
    else:
        body += _with_page_weights(model, imports)
    differences = () if model.optimum else (_(NOT_THE_OPTIMUM),)
    return Recipe(imports, body, differences, 0.5 if model.problem.classes == 2 else None)


def _preparation(model: "Logistic", imports: list[str]) -> list[str]:
    design, lines, parts, tools = model.design, [], [], []
    if design.numbers:
        imports.append("from sklearn.impute import SimpleImputer")
        lines.append("numbers = SimpleImputer(strategy='median', keep_empty_features=True)")
        parts.append("(numbers, NUMBERS)")
    if design.numbers and design.degree > 1:
        tools.append("PolynomialFeatures")
        lift = f"PolynomialFeatures({design.degree}, include_bias=False)"
        lines.append(f"numbers = make_pipeline(numbers, {lift})")
    if any(encoding.width for encoding in design.encodings):
        tools.append("OneHotEncoder")
        lines += _encoding(model)
        parts.append("(one_hot, list(LEVELS))")
    lines.append(f"prepare = make_column_transformer({', '.join(parts)})")
    if scaler := SCALERS.get(design.scaling):
        tools.append(scaler.partition("(")[0])
        if design.scaling == "robust":
            lines, scaler = ["", RANGE_FOR_IQR, *lines], "Scaler()"
        lines.append(f"prepare = make_pipeline(prepare, {scaler})")
    if tools:
        imports.append(f"from sklearn.preprocessing import {', '.join(sorted(tools))}")
    return lines


def _encoding(model: "Logistic") -> list[str]:
    dataset = model.problem.dataset
    columns = as_filed(dataset.names)
    rare = unused("(rare)", {name for each in dataset.features for name in each.categories or ()})
    lines = ["# Each level but the first, the reference, gets a 0/1 column.", "LEVELS = {"]
    pools = False
    for encoding in model.design.encodings:
        if encoding.reference is None or not encoding.width:
            continue
        names = dataset.features[encoding.column].categories or ()
        codes = (encoding.reference, *encoding.kept)
        levels = as_filed("" if code == MISSING else names[code] for code in codes)
        levels += [rare] * bool(encoding.pooled)
        lines.append(listing(f"{columns[encoding.column]!r}: ", levels, ",", indent="    "))
        pools |= bool(encoding.pooled)
    lines += [
        "}",
        "for name, levels in LEVELS.items():",
        *[f"    other = {rare!r} if {rare!r} in levels else levels[0]"] * pools,
        f"    X[name] = X[name].where(X[name].isin(levels), {'other' if pools else 'levels[0]'})",
        "one_hot = OneHotEncoder(",
        "    categories=list(LEVELS.values()), drop='first', sparse_output=False",
        ")",
    ]
    return lines


def _fit(model: "Logistic", imports: list[str]) -> list[str]:
    strength, lines = float(model.l1 + model.l2), []
    arguments: dict[str, object] = {"C": "np.inf"}
    if strength:
        lines.append("# The page adds λ times the penalty to the mean loss, so C = 1 / (rows · λ).")
        arguments["C"] = f"1 / (train.sum() * {strength:.12g})"
    if model.l1:
        ratio = f"{model.l1 / strength:.12g}"
        arguments |= {"l1_ratio": ratio, "solver": "'saga'", "random_state": 0}
    else:
        wide = model.coefficients.size > WIDEST_HESSIAN
        arguments["solver"] = "'newton-cg'" if wide else "'newton-cholesky'"
    arguments |= {"tol": "1e-8", "max_iter": "100_000" if model.l1 else 200}
    lines.append(call("classifier = LogisticRegression", arguments))
    if model.problem.classes > 2 and model.multiclass == "ovr":
        imports.append("from sklearn.multiclass import OneVsRestClassifier")
        lines.append("classifier = OneVsRestClassifier(classifier)")
    return [*lines, "model = make_pipeline(prepare, classifier).fit(X[train], y[train])"]


def _with_page_weights(model: "Logistic", imports: list[str]) -> list[str]:
    # The page scales a constant term to 0, which scikit-learn does not, so its weight must go.
    coefficients = model.coefficients * np.append(1, model.design.factor != 0)
    if model.problem.classes == 2:
        tools, formula = "expit", "expit(np.hstack([-scores, scores]))"
    elif model.multiclass == "ovr":
        tools, formula = "log_expit, softmax", "softmax(log_expit(scores), axis=1)"
    else:
        tools, formula = "softmax", "softmax(scores, axis=1)"
    imports.append(f"from scipy.special import {tools}")
    return [
        "print(f'with scikit-learn weights: {model.score(X[scored], y[scored]):.1%}')",
        "",
        "# The page's weights, intercept first.",
        "W = np.array([",
        *(listing("", row, ",", indent="    ") for row in coefficients.tolist()),
        "])",
        "scores = W[:, 0] + prepare.transform(X[scored]) @ W[:, 1:].T",
        f"probabilities = {formula}",
    ]

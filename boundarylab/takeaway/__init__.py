"""The "Take away" tab: predictions and a scikit-learn script, for the model as a page shows it.

    show_takeaway(ShownLogistic(prepared, coefficients, multiclass, l1, l2, optimum=converged))
    show_takeaway(ShownLogistic(prepared, coefficients, l2=l2, threshold=0.2))
    show_takeaway(ShownTree(problem, tree, alpha=2.5))  # or splits=3, or pessimistic=True
    show_takeaway(ShownForest(problem, forest.first(20)))

Each model takes `about`, words such as "at step 40". For one class against the rest, pass a problem
with those two classes. Get a tree or a forest from `remember`, so that it is the same object on
each rerun. `show_takeaway(model, added=["ID"])` names columns that the page made up, which a
visitor's file need not have.

    row = row_form(problem, "route", start)  # a typed row as the model's input, shaped (features,)
"""

from .models import Shown, ShownForest, ShownLogistic, ShownTree
from .row_form import row_form
from .views import show_takeaway

__all__ = ["Shown", "ShownForest", "ShownLogistic", "ShownTree", "row_form", "show_takeaway"]

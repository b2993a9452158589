from boundarylab.datasets.builtin import SAMPLES
from tests.driver import address, open_page, words


def test_the_map_starts_on_the_column_that_the_root_asks_about():
    app = open_page("tree", "data=cancer")
    across = SAMPLES["cancer"].table().frame.columns[int(address(app)["x"]) - 1]
    assert f"“{across}” wins" in words(app)

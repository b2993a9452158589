import pytest

from benchmarks.uploads import messy_csv

LESSON = """title = "Depth"
page = "tree"
table = "Churn.csv"
link = "depth=2"
controls = ["depth"]
predict = "What is asked first?"
attempt = "Raise the depth."
explanation = "It overfits."
"""


@pytest.fixture
def write_course(tmp_path):
    """A folder with one good lesson and its table. Each keyword adds a changed copy of it."""

    def write(**changed):
        folder = tmp_path / "course"
        folder.mkdir(exist_ok=True)
        (folder / "Churn.csv").write_bytes(messy_csv(120))
        (folder / "1-good.toml").write_text(LESSON)
        for name, (old, new) in changed.items():
            (folder / f"{name}.toml").write_text(LESSON.replace(old, new), encoding="utf-8")
        return folder

    return write

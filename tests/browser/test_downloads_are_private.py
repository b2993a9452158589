import numpy as np
import pandas as pd


def test_two_visitors_whose_large_tables_differ_in_one_cell_each_get_their_own(visitor):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(100, 999, (70_000, 3)) + 0.5, columns=list("abc"))
    frame["label"] = np.where(frame.a > frame.b, "yes", "no")
    found = []
    for secret in (111.5, 222.5):
        frame.loc[20_000, "c"] = secret
        lab = visitor()
        lab.open("/tree?data=upload&view=takeaway&depth=1")
        lab.upload("mine.csv", frame.to_csv(index=False).encode())
        with lab.page.expect_download() as started:
            lab.page.get_by_role("button", name="Its rows (CSV)").click()
        download = started.value
        assert download.suggested_filename == "boundary-lab-rows.csv"
        found.append((download.url, pd.read_csv(download.path()).c[20_000]))
    assert [cell for _, cell in found] == [111.5, 222.5]
    assert found[0][0] != found[1][0]

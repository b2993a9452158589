"""The Take away tab's downloads, as a visitor gets them."""

import subprocess
import sys

import pandas as pd

PREDICT_BOX = '[class*="st-key-file-predict"]'


def download(lab, label, folder):
    with lab.page.expect_download() as started:
        lab.page.get_by_role("button", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_the_script_runs_beside_its_rows_and_prints_the_pages_accuracy(lab, tmp_path):
    lab.open("/?data=colic&view=takeaway&step=10")
    shown = lab.player().locator(".lab-score b").first.inner_text()
    download(lab, "Its rows (CSV)", tmp_path)
    script = download(lab, "Script (Python)", tmp_path)
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert printed.splitlines()[-1] == f"test accuracy: {shown}"


def test_each_visitor_gets_the_predictions_for_their_own_rows(visitor, tmp_path):
    labs = {"=1+1": visitor(), "private": visitor()}
    name = "![x](y.png) $a$"
    training = f"{name},kind\n" + "".join(
        f"{x}.5,{'low' if x < 15 else 'high'}\n" for x in range(30)
    )
    for note, lab in labs.items():
        lab.open("/forest?data=upload&view=takeaway")
        lab.upload("training.csv", training.encode())
        lab.upload("new.csv", f"note,{name}\n{note},1\nb,29\n".encode(), PREDICT_BOX)
    for (note, lab), saved in zip(labs.items(), ("'=1+1", "private"), strict=True):
        found = pd.read_csv(download(lab, "Predictions (CSV)", tmp_path))
        assert found["note"].tolist() == [saved, "b"]
        assert found["predicted kind"].tolist() == ["low", "high"]
        assert ("private" in lab.text()) == (note == "private")

    form = lab.page.locator('[class*="st-key-row-form-"]')
    assert form.locator("label").inner_text().strip() == name
    form.locator("input").fill("28")
    form.locator("input").press("Enter")
    lab.settle()
    typed = pd.read_csv(download(lab, "This row (CSV)", tmp_path))
    assert typed.iloc[0, :2].tolist() == [28, "high"]

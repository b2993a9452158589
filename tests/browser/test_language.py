"""A Chinese browser gets Chinese, and the switch loses nothing."""

from playwright.sync_api import expect

from tests.test_languages import TABLE

COVER = "(element) => getComputedStyle(element, '::after').content"


def test_the_language_follows_the_browser_until_it_is_switched(visitor):
    lab, other = visitor(locale="zh-CN"), visitor()
    page = lab.page
    lab.open("/tree")
    other.open("/tree")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    expect(page.get_by_role("link", name="随机森林")).to_be_visible()
    expect(other.page.locator(".lab-title h1")).to_have_text("Decision tree")
    upload = page.locator('[data-testid="stFileUploaderDropzone"] button p')
    assert upload.evaluate(COVER) == '"上传"'

    with lab.new_scene():
        lab.upload("mine.csv", TABLE.encode())
    with lab.new_scene():
        lab.nudge("测试集比例", "ArrowLeft")
    lab.settle()
    lab.drag_axis(0.4)
    frame, share = lab.frame(), lab.slider("测试集比例").input_value()
    assert frame > 0

    def is_as_left_in_english():
        expect(page.locator("html")).to_have_attribute("lang", "en")
        expect(page.get_by_role("link", name="Forest")).to_be_visible()
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Yours: mine.csv")
        expect(lab.slider("Test rows")).to_have_value(share)
        lab.settle()
        assert lab.frame() == frame

    page.get_by_role("button", name="English").click()
    is_as_left_in_english()
    page.reload()
    is_as_left_in_english()

"""The forest page under the pointer."""


def click_panel(lab, player, panel, across=0.5, down=0.5):
    body = lab.player(player).locator(".lab-body").nth(panel)
    box = body.bounding_box()
    body.click(position={"x": across * box["width"], "y": down * box["height"]})
    lab.settle()


def test_a_vote_opens_its_tree_and_a_small_map_opens_another(lab):
    lab.open("/forest?trees=25")
    click_panel(lab, 1, 1, across=0.49, down=0.505)
    assert "view=gallery&tree=13" in lab.page.url
    click_panel(lab, 1, 3)
    assert "Tree 16 has" in lab.text()


def test_the_tabs_follow_the_trees_that_have_joined(lab):
    lab.open("/forest?view=takeaway")
    lab.drag_axis(0)
    assert "a forest of 1 tree." in lab.text()


def test_a_large_forest_shows_progress_and_gives_way(visitor):
    busy, other = visitor(), visitor()
    busy.page.goto(f"{busy.address}/forest?data=overlap&rows=100000&noise=1&trees=100")
    busy.page.get_by_text("move any control to interrupt").wait_for()
    other.open("/forest?trees=3")
    assert "Vote of 3 trees" in other.text()
    busy.nudge("Trees", "Home")
    busy.page.get_by_text("Vote of 1 tree").wait_for()

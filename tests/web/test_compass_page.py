from playwright.sync_api import expect

from tests.support.tables import TO_THE_ROSE
from tests.web.test_browser import tap


def tap_twice(page, selector):
    """The second tap lands wherever the first did, once the page has changed."""
    expect(page.locator(selector)).not_to_have_attribute("aria-disabled", "true")
    box = page.locator(selector).bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*place)
    page.locator(selector).wait_for(state="detached")
    page.mouse.click(*place)


def test_a_wrong_wind_leads_to_north_which_asks_tells_and_is_all_in_view(served, phone):
    served.rig.compass.field.magnet_slip = 90
    served.begin(TO_THE_ROSE)
    page = phone(served.url)
    while len(served.state["inputs"]) == len(TO_THE_ROSE):
        served.flick()
    expect(page.locator("#source")).to_contain_text("Is the arrow really on")
    expect(page.locator("#wrong-wind")).to_be_in_viewport(ratio=1)
    tap(page, "#wrong-wind")
    page.wait_for_url(f"{served.url}/compass")
    expect(page.locator("#set-north")).to_be_in_viewport(ratio=1)
    served.do("point", direction="N")
    tap_twice(page, "#set-north")
    expect(page.locator("#north_first")).to_contain_text("turns every wind by")
    assert served.state["wind"]["reason"] == "needs-north"
    tap(page, "#really-north")
    expect(page.locator("#undo-north")).to_be_in_viewport(ratio=1)
    assert (served.state["inputs"], served.state["wind_source"]) == (TO_THE_ROSE, "compass")


def test_a_double_tap_on_flicked_enough_does_not_stop_the_calibration(served, phone):
    page = phone(served.url)
    page.goto(f"{served.url}/compass")
    served.act("calibrate")
    for _ in range(2):
        served.flick(6)
        served.run(0.6)
    tap_twice(page, "#flicked")
    expect(page.locator("#mark")).to_have_text("It is on N")
    assert served.state["calibrating"]["next_mark"] == "N"

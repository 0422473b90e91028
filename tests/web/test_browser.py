"""The page, in Chromium at phone size."""

import re
from itertools import cycle

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from polar_race.compass.geometry import direction_at
from polar_race.rules.winds import DIRECTIONS
from tests.support.processes import TableProcess
from tests.support.tables import FOUR, TO_THE_ROSE
from tests.web.conftest import ServedTable
from tests.web.test_api import PAGES

SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, select, summary, input")]
    .filter((element) => element.checkVisibility())
    .map((element) => element.closest("label") ?? element)
    .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
    .map((element) => element.outerHTML)"""


def shows(page, table):
    expect(page.locator("#balloons > g")).to_have_attribute("data-version", str(table.state["version"]))


def spy(page, kind, method):
    """Keeps the object and the first argument of each call in `calls`."""
    page.evaluate(f"""() => {{
        const real = {kind}.prototype.{method};
        window.calls = [];
        {kind}.prototype.{method} = function (...given) {{
            calls.push([this, given[0]]);
            return real.apply(this, given);
        }};
    }}""")


def click_until_sent(page, selector):
    """Clicks once more if the page sent nothing, as a player would.

    A page drops a tap on purpose if the button has just begun its rest, or if the table has been silent for a while.
    Either can happen on a busy computer, between Playwright's look at the button and its click.
    """
    page.wait_for_load_state()
    sent = []

    def note(request):
        if request.method != "GET" or request.is_navigation_request():
            sent.append(request)

    page.on("request", note)
    page.click(selector)
    for _ in range(100):
        if sent:
            break
        page.wait_for_timeout(50)
    else:
        page.click(selector)
    page.remove_listener("request", note)


def tap(page, selector):
    with page.expect_response(re.compile("/api/(actions|virtual)")) as answer:
        click_until_sent(page, selector)
    assert answer.value.ok, answer.value.text()


def test_two_phones_play_a_whole_game(served, phone):
    first = phone(served.url, reduced_motion="reduce")
    second = phone(served.url, joined=False, locale="ru")
    served.act("settings", values={"speed": 2})
    second.click(".to-join")
    second.wait_for_url(f"{served.url}/join")
    second.click("#knock")
    expect(second.locator("#answer")).to_contain_text("нажмите")
    first.click("#let-in")
    second.wait_for_url(f"{served.url}/")

    first.click("#controls a")
    first.wait_for_url(f"{served.url}/setup")
    for seat, name in enumerate(["Ada", "<b>Бен</b>", "🎈"]):
        first.locator("[name=player]").nth(seat).fill(name)
    first.locator("[name=colour]").first.select_option("white")
    first.click("#start")
    expect(second.locator("#players b")).to_have_text(["Ada", "<b>Бен</b>", "🎈", "Синий"])

    rolls = [*TO_THE_ROSE]
    winds = 0
    for page in cycle([first, second]):
        game = served.view.game
        if game.state.prompt is None:
            break
        shows(page, served)
        if game.state.awaits_wind:
            tap(page, "#flick")
            angle = served.settle()
            if served.view.game is not game:
                assert served.view.game.given == direction_at(angle)
                winds += 1
        else:
            to_pole = 14 - game.state.positions[game.state.prompt.seat]
            tap(page, f"#roll-{rolls.pop(0) if rolls else min(to_pole, 5 + len(game.inputs()) % 2)}")
    assert winds
    expect(first.locator("#prompt h1")).to_contain_text("wins!")
    expect(second.locator("#prompt h1")).to_contain_text("побеждает!")
    expect(second.locator("#players .out")).to_have_count(3)
    tap(second, "#play-again")
    expect(first.locator("#prompt h1")).to_have_text("Ada: roll to see who starts")


def test_the_wizard_passes_and_fails(served, phone):
    page = phone(served.url)
    page.click(".source")
    page.wait_for_url(f"{served.url}/compass")
    tap(page, "#calibrate")
    while served.view.calibration_wizard.progress.next_mark is None:
        tap(page, "#flick")
        served.settle()
        served.run(0.6)
    assert page.locator(".dot").count() > 20
    for direction in DIRECTIONS:
        expect(page.locator("#mark")).to_have_text(f"It is on {direction}")
        tap(page, "#aim")
        tap(page, "#mark")
    expect(page.locator("#wizard")).to_contain_text("The calibration is excellent")

    tap(page, "[data-part=magnet]")
    tap(page, "#calibrate")
    tap(page, "#flick")
    served.settle()
    tap(page, "#flicked")
    expect(page.locator("#wizard")).to_contain_text("No magnet was found")
    page.get_by_text("Play with the die").click()
    expect(page.locator(".source")).to_have_text("Wind by die: calibration failed")


def test_the_page_survives_a_restart_of_the_real_process(tmp_path, phone):
    with TableProcess(tmp_path) as table:
        table.act("new_game", players=FOUR)
        page = phone(table.url)
        page.evaluate("window.neverReloaded = true")
        tap(page, "#roll-3")
    expect(page.locator("#offline")).to_be_visible()
    with TableProcess(tmp_path, port=table.port) as table:
        table.act("roll", value=5)
        expect(page.locator("#prompt h1")).to_have_text("Cy: roll to see who starts")
        expect(page.locator("#offline")).to_be_hidden()
        tap(page, "#roll-1")
        assert table.state["inputs"] == [3, 5, 1]
        assert page.evaluate("window.neverReloaded") is True


def test_a_stream_that_dies_in_silence_is_replaced_and_a_refused_one_polls(served, phone):
    served.begin()
    page = phone(served.url)
    page.add_init_script(
        "const Real = EventSource; EventSource = function (url) { return window.last = new Real(url); }"
    )
    page.reload()
    shows(page, served)
    page.evaluate("last.close()")
    served.act("roll", value=1)
    shows(page, served)

    late = phone(served.url, joined=False)
    late.route("**/api/events*", lambda route: route.fulfill(status=503))
    late.reload()
    served.act("roll", value=2)
    shows(late, served)
    expect(late.locator("#offline")).to_be_hidden()


def test_a_click_that_spans_the_streams_first_message_counts(served, phone):
    served.begin()
    page = phone(served.url)
    page.route("**/api/**", lambda route: route.abort())
    page.reload()
    page.hover("#roll-4")
    page.mouse.down()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator(".tiny .needle.known")).to_be_attached()
    page.mouse.up()
    expect(page.locator("#story li")).to_have_text("Ada rolls 4.")


def test_a_double_tap_or_a_second_phone_counts_once(served, phone):
    served.begin()
    first = phone(served.url)
    second = phone(served.url)
    for page in (first, second):
        page.evaluate("() => { const wait = setTimeout; setTimeout = (then, ms) => ms === 1000 || wait(then, ms); }")
    first.evaluate("() => { for (const _ of [1, 2]) document.getElementById('roll-4').click(); }")
    expect(second.locator("#prompt h1")).to_contain_text("Ben")
    for page in (first, second):  # still within the button's rest, which this test has stopped from ending
        expect(page.locator("#prompt h1")).to_contain_text("Ben")
        page.dispatch_event("#roll-4", "click")
    tap(second, "#roll-2")
    assert served.state["inputs"] == [4, 2]


def test_on_a_rose(served, phone):
    served.begin(TO_THE_ROSE)
    page = phone(served.url)
    expect(page.locator("#gusts .gust")).to_have_count(7)
    served.do("point", direction="E")
    expect(page.locator("#gusts .gust.pointed text")).to_have_text("E")
    for degrees, wind in ((70, "E"), (160, "S"), (340, "N")):  # each just past a line
        with served.rig.compass.spinner() as spinner:
            spinner.point(degrees, 0.5)
        served.settle()
        expect(page.locator("#gusts .gust.pointed")).to_have_attribute("data-winds", re.compile(rf"\b{wind}\b"))
    served.act("undo")
    served.act("roll", value=TO_THE_ROSE[-1])
    shows(page, served)
    expect(page.locator("#roll-4")).to_be_hidden()
    page.click("#use-die")
    tap(page, "#roll-4")
    assert served.state["inputs"][-1] == 4
    served.act("undo")
    served.act("settings", values={"wind_by_die": True})
    expect(page.locator("#gusts .gust")).to_have_count(4)
    assert page.locator("#gusts [data-face]").evaluate_all("all => all.map((tag) => tag.dataset.face)") == list(
        "123546"
    )


def test_balloons_hop_unless_motion_is_reduced_and_the_keyboard_plays(served, phone):
    served.begin([1, 2, 3, 4])
    page = phone(served.url, reduced_motion="no-preference")
    calm = phone(served.url, reduced_motion="reduce")
    spy(page, "Element", "animate")
    calm.focus("#roll-2")
    calm.keyboard.press("Enter")
    for each in (page, calm):
        expect(each.locator("#prompt h1")).to_contain_text("Ben")
    flight = page.evaluate("calls.find(([on]) => on.dataset.seat === '0')[1]")
    assert len({frame["transform"] for frame in flight}) == 5
    assert calm.evaluate("[document.getAnimations().length, document.activeElement.id]") == [0, "roll-2"]
    calm.focus("#chart")
    for _ in range(4):
        calm.keyboard.press("ArrowRight")
    expect(calm.locator("#says")).to_have_text("3: Hazard. Go 1 space ahead.")
    page.locator(".space.pole").click(force=True)
    expect(page.locator("#says")).to_contain_text("The Pole")


def test_the_virtual_table_shows_its_pixels_takes_its_buttons_and_plays_its_sounds(served, phone, monkeypatch):
    monkeypatch.setattr("polar_race_web.stream._FAST_TICK", 0.04)
    served.begin()
    page = phone(served.url, size=(1366, 768))
    spy(page, "AudioParam", "setValueAtTime")
    page.click("#hardware h2")
    hardware = served.get("/api/virtual").json
    x, y, radius = hardware["places"][hardware["spots"].index(hardware["spaces"][0])]
    across, down = (round(280 * (1 + each / 1.04)) for each in (x, y - 0.75 * radius))
    launch_field = f"document.querySelector('#leds').getContext('2d').getImageData({across}, {down}, 1, 1).data"
    served.run_until(lambda: (rgb := page.evaluate(f"[...{launch_field}]"))[2] > 150 > 2 * rgb[0], limit=200)  # Ada's
    page.click("[data-button='5']")
    expect(page.locator("#story li")).to_have_text("Ada rolls 5.")
    served.run_until(
        lambda: tap(page, "#find-0") or page.evaluate("calls.some(([, hertz]) => hertz === 880)"), limit=200
    )


def test_the_virtual_table_offers_to_break_only_lights_that_are_simulated(tmp_path, phone, monkeypatch):
    monkeypatch.setattr("polar_race.devices.usb.find_pico", lambda: None)
    with ServedTable(tmp_path, "arctic", all_virtual=False) as table:
        switches = phone(table.url).locator("[data-part]:visible")
        expect(switches).to_have_count(6)
        table.command("choose_lights", driver="pico")
        expect(switches).to_have_count(4)
        expect(switches.filter(has_text="lights")).to_have_count(0)
        table.command("choose_lights", driver="simulated")
        expect(switches).to_have_count(6)


@pytest.mark.parametrize("locale", ["en", "ru"])
def test_every_screen_is_accessible_and_the_first_fits_a_small_phone(served, phone, locale):
    served.begin([1, 2, 3, 4, 5, 6, 1, 5], ["a", "W" * 40, *"cdef"])
    page = phone(served.url, locale=locale, reduced_motion="reduce")
    for part in ("#prompt", "#chart", "#flick", "#undo", ".source"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 640, part
    words, board = (page.locator(part).bounding_box() for part in ("#prompt > div", "#chart"))
    assert 44 <= words["y"] <= board["y"] - words["height"], "the whole prompt shows, between header and board"
    assert len(set(page.locator("#balloons .envelope").evaluate_all("all => all.map(e => e.getAttribute('d'))"))) == 6
    for path in PAGES:
        page.goto(served.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate(SMALL_TARGETS) == [], path
        ids = page.locator("[id]").evaluate_all("all => all.map((element) => element.id)")
        assert len(ids) == len(set(ids)), path
        if locale == "en":
            assert (results := Axe().run(page)).violations_count == 0, results.generate_report()

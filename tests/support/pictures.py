"""`make pictures`: remakes the pictures in the docs from the real product."""

import subprocess
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from polar_race.lights.beats import beats
from tests.support.processes import COMMAND, TableProcess
from tests.support.programs import PROJECT, chromium
from tests.support.scenes import played
from tests.support.table_top import table_top
from tests.support.tables import FOUR, KEY

ROLLS = next(
    game.inputs()
    for seed in range(99)
    for game in played(seed)
    if beats(game)[-1].kind == "hazard"
    and min(game.state.positions) > 8
    and not game.state.out
    and not game.state.awaits_wind
)


def save(picture, path):
    picture.save(PROJECT / path, optimize=True)


def game(scratch):
    """The box as its plans have it, with the lights of a moment of play, and a phone that shows the same moment."""
    with TableProcess(scratch / "data") as table, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-background-networking"])
        table.act("new_game", players=FOUR, daemons=["Rusty", "Pip", "Hoot", "Bo"])
        table.act("point", "/api/virtual", direction="N")
        for value in ROLLS:
            table.act("roll", value=value)
        phone = browser.new_page(viewport={"width": 360, "height": 640}, device_scale_factor=2)
        phone.goto(f"{table.url}/join?key={KEY}")
        phone.wait_for_timeout(8000)
        phone.screenshot(path=scratch / "phone.png")
        pixels = table.ask("/api/virtual")[1]["pixels"]
        sheet(scratch, "poster", 0, 4).crop((40, 40, 1640, 1640)).save(scratch / "overlay.png")
        compass = rendered(scratch, "all", "0,0,0,0,0,0,400", "--projection=o", size="900,900")
        compass.crop(
            ImageChops.difference(compass, Image.new("RGB", compass.size, compass.getpixel((0, 0)))).getbbox()
        ).save(scratch / "compass.png")
        (scratch / "table.html").write_text(table_top(pixels))
        page = browser.new_page(viewport={"width": 1400, "height": 700})
        page.goto((scratch / "table.html").as_uri())
        page.screenshot(path=scratch / "game.png")
    save(Image.open(scratch / "game.png").convert("RGB"), "docs/game.png")


def sheet(scratch, part, number, pixels_a_mm):
    subprocess.run([*COMMAND, "print", part, "--out", scratch], check=True)
    return pypdfium2.PdfDocument(scratch / f"{part}.pdf")[number].render(scale=pixels_a_mm * 25.4 / 72).to_pil()


def side_by_side(*pictures):
    whole = Image.new("RGB", (sum(each.width for each in pictures), max(each.height for each in pictures)), "white")
    for place, picture in enumerate(pictures):
        whole.paste(picture, (sum(each.width for each in pictures[:place]), 0))
    return whole


def board(scratch):
    save(sheet(scratch, "poster", 0, 2.5).crop((25, 25, 1025, 1025)), "hardware/board.png")


def box(scratch):
    plans = sheet(scratch, "box", 0, 3.6)
    save(side_by_side(plans.crop((30, 20, 740, 475)), plans.crop((20, 478, 730, 945))), "hardware/box.png")


def card(scratch):
    save(side_by_side(*(sheet(scratch, "compass", n, 3).crop((20, 70, 610, 820)) for n in (0, 1))), "hardware/card.png")


def rendered(scratch, part, camera, *more, size="840,900"):
    options = ["--imgsize", size, "--camera", camera, "--colorscheme", "Tomorrow", "-o", scratch / "view.png", *more]
    model = ["-D", f'part="{part}"', PROJECT / "hardware/compass.scad"]
    subprocess.run(["xvfb-run", "--auto-servernum", "openscad", "--quiet", *options, *model], check=True)
    return Image.open(scratch / "view.png").convert("RGB")


def compass(scratch):
    cameras = {"all": "0,0,0,45,0,25,440", "exploded": "0,0,78,62,0,25,600", "section": "0,0,8,86,0,90,125"}
    save(side_by_side(*(rendered(scratch, *each).reduce(2) for each in cameras.items())), "hardware/compass.png")


if __name__ == "__main__":
    for draw in (game, board, box, card, compass):
        with tempfile.TemporaryDirectory() as folder:
            draw(Path(folder))

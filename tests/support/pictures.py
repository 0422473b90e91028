"""`make pictures`: remakes the pictures in the docs from the real product."""

import subprocess
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.processes import COMMAND, TableProcess
from tests.support.programs import PROJECT, chromium
from tests.support.tables import FOUR, KEY

ROLLS = [1, 2, 3, 4, 5, 5, 1, 4, 2, 6, 2, 6, 5, 5, 3, 6, 1, 3, 2]


def save(picture, path):
    picture.convert("RGB").save(PROJECT / path, optimize=True)


def game(scratch):
    with TableProcess(scratch / "data") as table, sync_playwright() as playwright:
        table.act("new_game", players=FOUR, daemons=["Stoat", "Wren", "Hare", "Moth"])
        for value in ROLLS:
            table.act("roll", value=value)
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-background-networking"])
        page = browser.new_page(viewport={"width": 1366, "height": 720})
        page.goto(f"{table.url}/join?key={KEY}")
        page.wait_for_timeout(4000)
        page.screenshot(path=scratch / "game.png")
    save(Image.open(scratch / "game.png"), "docs/game.png")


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


def compass(scratch):
    def view(part, camera):
        options = ["--imgsize", "840,900", "--camera", camera, "--colorscheme", "Tomorrow", "-o", scratch / "view.png"]
        model = ["-D", f'part="{part}"', PROJECT / "hardware/compass.scad"]
        subprocess.run(["xvfb-run", "--auto-servernum", "openscad", "--quiet", *options, *model], check=True)
        return Image.open(scratch / "view.png").reduce(2)

    cameras = {"all": "0,0,0,45,0,25,440", "exploded": "0,0,78,62,0,25,600", "section": "0,0,8,86,0,90,125"}
    save(side_by_side(*(view(*each) for each in cameras.items())), "hardware/compass.png")


if __name__ == "__main__":
    for draw in (game, board, box, card, compass):
        with tempfile.TemporaryDirectory() as folder:
            draw(Path(folder))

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


def board(scratch):
    """The six tiles, put together as a builder would, at two pixels a millimetre."""
    subprocess.run([*COMMAND, "print", "board", "--out", scratch], check=True)
    whole = Image.new("RGB", (800, 800))
    for number, page in enumerate(pypdfium2.PdfDocument(scratch / "board.pdf")):
        tile = page.render(scale=2 * 25.4 / 72).to_pil().crop((20, 20, 300, 430))
        whole.paste(tile, (260 * (number % 3), 390 * (number // 3)))
    save(whole, "hardware/board.png")


def compass(scratch):
    whole = Image.new("RGB", (1000, 380))
    for x, part, camera in ((0, "all", "0,0,-8,50,0,25,340"), (500, "section", "0,0,8,85,0,90,85")):
        view = ["--imgsize", "1000,760", "--camera", camera, "--colorscheme", "Tomorrow", "-o", scratch / "view.png"]
        model = ["-D", f'part="{part}"', PROJECT / "hardware/compass.scad"]
        subprocess.run(["xvfb-run", "--auto-servernum", "openscad", "--quiet", *view, *model], check=True)
        whole.paste(Image.open(scratch / "view.png").reduce(2), (x, 0))
    save(whole, "hardware/compass.png")


if __name__ == "__main__":
    for draw in (game, board, compass):
        with tempfile.TemporaryDirectory() as folder:
            draw(Path(folder))

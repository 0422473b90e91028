import re
from pathlib import Path

import pypdfium2
import pytest

from polar_race.files.key import Key

MM = 72 / 25.4
pytestmark = pytest.mark.usefixtures("font")


def pages(name):
    return list(pypdfium2.PdfDocument(name))


def words(page):
    return page.get_textpage().get_text_range()


def picture(page):
    """At five pixels a millimetre."""
    return page.render(scale=5 / MM).to_numpy().astype(int)


@pytest.mark.parametrize(("paper", "code", "size"), [("a4", "en", (210, 297)), ("letter", "ru", (215.9, 279.4))])
def test_every_sheet_has_the_papers_size_and_a_true_ruler(run, paper, code, size):
    key = Key(Path("data/virtual/key.json"), print)
    key.save()
    assert run("print", "--paper", paper, "--language", code).exit_code == 0
    sheets = {name: pages(f"{name}.pdf") for name in ("board", "compass", "rules", "join")}
    assert [len(found) for found in sheets.values()] == [6, 2, 2, 1]
    for page in (page for found in sheets.values() for page in found):
        assert [side / MM for side in page.get_size()] == pytest.approx(size, abs=0.1)
        ruler = (picture(page)[round((size[1] - 14.4) * 5), : 115 * 5].sum(axis=1) < 600).nonzero()[0]
        assert (ruler[-1] - ruler[0]) / 5 == pytest.approx(100, abs=0.4)
    assert ("Пурга" if code == "ru" else "Blizzard") in words(sheets["rules"][1])
    assert "http://127.0.0.1:8080/" in words(sheets["join"][0])
    assert key.value not in words(sheets["join"][0]), "only the code carries the key"


def test_neighbouring_tiles_show_the_same_in_their_overlap_and_add_up_to_true_size(run):
    run("print", "board")
    left, middle, right = (picture(page) for page in pages("board.pdf")[:3])
    rows = slice(60, 1000)
    for before, after in ((left, middle), (middle, right)):  # they step by 130 mm, and overlap by 10
        assert abs(before[rows, 705:745] - after[rows, 55:95]).mean() < 6
    edge = (right[100].sum(axis=1) < 500).nonzero()[0][-1] / 5
    assert 2 * 130 + edge - 10 == pytest.approx(400, abs=0.4)


def test_the_holes_follow_the_layout(run):
    Path("own-settings.toml").write_text('[table]\ndata = "data"\n[lights]\nlayout = "disc"')
    run("print", "board")
    (page,) = pages("board.pdf")
    assert set(range(61, 93)) <= set(map(int, re.findall(r"\d+", words(page))))


def test_any_board_prints_and_its_words_stay_text(run):
    Path("long.toml").write_text('format = 1\nname = "(a) Tj \\\\ <b>"\npole = 90\nvortex = 4')
    result = run("print", "board", "rules", "--board", "long.toml")
    assert (result.exit_code, "no LED holes" in result.stderr) == (0, True)
    assert "(a) Tj \\ <b>" in words(pages("board.pdf")[0])
    assert "cannot be read as a TrueType font" in run("print", "--font", "long.toml").stderr

"""The cardboard Wind Compass. Its sizes are those of hardware/compass.scad."""

import math

from polar_race.errors import N_
from polar_race.rules.geometry import polar
from polar_race.rules.winds import DIRECTIONS
from polar_race.sheets.paper import BRASS, CREAM, MARGIN, RED, WIND, Paper
from polar_race.text.catalog import Language

# mm
DIAL, ARROW, ARROW_WIDTH, PEG_RADIUS, HEIGHT = 150.0, 60.0, 18.0, 30.0, 15.0

_STEPS = (
    N_("Glue the dial and arrows to stiff card, and cut them out. Pierce the crosses. Glue the arrows together."),
    N_("Push a brass pin up through the dial. Add a bead, then the arrow. No steel: test the pin with the magnet."),
    N_("Glue the discs into a hub: pierced ones over the pin, slotted ones round the magnet on its side, then a lid."),
    N_("Tape the sensor under the pin, with its chip 15 mm below the middle of the magnet. Nothing may rattle."),
    N_("To calibrate, put a toothpick through the arrow's front hole into the hole of each mark in turn."),
)


def draw_compass(paper: Paper, _: Language) -> None:
    middle = paper.width / 2
    with paper.sheet(_("The dial")), paper.moved((middle, MARGIN + 10 + DIAL / 2)):
        _dial(paper, _)
    with paper.sheet(_("The arrow")):
        for x in (MARGIN + 14, MARGIN + 40):
            with paper.moved((x, MARGIN + ARROW + 4)):
                _arrow(paper)
        for disc in range(9):
            with paper.moved((MARGIN + 68 + 19 * (disc % 3), MARGIN + 14 + 19 * (disc // 3))):
                _disc(paper, disc)
        with paper.moved((middle, MARGIN + 148)):
            _side_view(paper, _)
        y, width = MARGIN + 160, paper.width - 2 * MARGIN
        warning = _("A swallowed magnet can kill a child. Seal it in with epoxy, and check it before every game.")
        y = paper.paragraph((MARGIN, y), warning, 4.6, width, RED) + 3
        for number, step in enumerate(_STEPS, 1):
            y = paper.paragraph((MARGIN, y), f"{number}. {_(step)}", 4, width) + 2


def _dial(paper: Paper, _: Language) -> None:
    radius = DIAL / 2
    paper.circle((0, 0), radius, CREAM)
    for sector, direction in enumerate(DIRECTIONS):
        degrees = 45 * sector
        if sector % 2 == 0:
            edge = [polar(degrees + step * 1.5, radius) for step in range(-15, 16)]
            paper.shape([(0, 0), *edge], "#f6d9a0" if direction == "N" else "#dcebe6", None)
    for sector, direction in enumerate(DIRECTIONS):
        with paper.moved(degrees=45 * sector):
            paper.line([polar(22.5, 8), polar(22.5, radius)], 0.4)
            paper.text((0, 7 - radius), _(direction), 9, RED if direction == "N" else WIND)
            paper.line([(0, -ARROW - 2), (0, 5 - ARROW)], 0.25)  # the mark, under the arrow's tip
            paper.cross((0, -PEG_RADIUS), 2)
    paper.circle((0, 0), radius, None, width=0.6)
    paper.cross((0, 0), 3)


def _arrow(paper: Paper) -> None:
    """A triangle of length L balances a rectangle of the same width and length L/√3."""
    half, tail = ARROW_WIDTH / 2, ARROW / math.sqrt(3)
    paper.shape([(0, -ARROW), (half, 0), (-half, 0)], "#e58a7f")
    paper.box(-half, 0, ARROW_WIDTH, tail, "#bfe3dc")
    for y in (-PEG_RADIUS, 0, PEG_RADIUS):
        paper.cross((0, y), 2)


def _disc(paper: Paper, number: int) -> None:
    paper.circle((0, 0), 7, CREAM)
    if number < 3:
        paper.cross((0, 0), 2)
    elif number < 7:
        paper.box(-2, -1, 4, 2, "#ffffff")


def _side_view(paper: Paper, _: Language) -> None:
    with paper.moved(scale=2):
        paper.box(-12.7, 1, 25.4, 1.6, "#2c6e49")
        paper.box(-1, 0, 2, 1, "#22303a")
        paper.box(-24, -5, 48, 2, "#d9c79a")
        paper.box(-1.8, -6.5, 3.6, 1.5, "#ffffff")
        paper.box(-17, -8.5, 41, 2, "#e58a7f")
        paper.box(-7, -19, 14, 10.5, CREAM)
        paper.box(-0.5, -11, 1, 8.5, BRASS)
        paper.box(-1, -HEIGHT - 2, 2, 4, "#777777")
        paper.line([(-2, -HEIGHT), (-27, -HEIGHT), (-27, 0), (-2, 0)], 0.1)
    paper.text((-56, -HEIGHT), _("15 mm"), 3.4, align=1)
    for y, label in ((-30, _("magnet")), (-15, _("arrow")), (-8, _("dial")), (3, _("sensor"))):
        paper.text((50, y), label, 3.4, align=0, within=22)

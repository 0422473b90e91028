"""What to mend in a build, in words."""

from polar_race.compass.friction import Friction
from polar_race.compass.geometry import direction_at
from polar_race.compass.tuneup import Advice, Flaw, favoured
from polar_race.errors import N_
from polar_race.text.catalog import Language

_FLAWS = {
    Flaw.LOPSIDED: (
        N_("The arrow is heavy on one side, and tries to point {direction}."),
        N_("Level the board and stand the pin upright. Then trim the heavy end, or add a scrap of card to the other."),
    ),
    Flaw.RUBS: (
        N_("The arrow rubs near {direction}."),
        N_("Point it there, and see what its tip or tail touches. Flatten the dial, or raise the arrow a little."),
    ),
    Flaw.STIFF: (N_("The pivot is stiff."), N_("Clear away any glue, and see that nothing presses on the hub.")),
    Flaw.LOOSE: (
        N_("The pivot is loose, so the magnet wanders."),
        N_("Make the hub fit its pin more closely, fix the sensor firmly, and calibrate again."),
    ),
}
MENDED = {
    Flaw.LOPSIDED: N_("Mended: the arrow is in balance now."),
    Flaw.RUBS: N_("Mended: the arrow no longer rubs."),
    Flaw.STIFF: N_("Mended: the pivot runs freely now."),
    Flaw.LOOSE: N_("Mended: the magnet no longer wanders."),
}


def in_words(_: Language, advice: Advice, friction: Friction) -> tuple[str, str]:
    """What is wrong and what that does to the winds, and then the remedy."""
    flaw, remedy = _FLAWS[advice.flaw]
    if advice.degrees is None:
        return _(flaw), _(remedy)
    return f"{_(flaw, direction=_(direction_at(advice.degrees)))} {_favours(_, advice, friction)}".strip(), _(remedy)


def _favours(_: Language, advice: Advice, friction: Friction) -> str:
    either, clockwise, back = (", ".join(map(_, favoured(friction, *ways))) for ways in ((1, -1), (1,), (-1,)))
    if advice.flaw is Flaw.LOPSIDED and clockwise and back and clockwise != back:
        return _("Flicked clockwise it will favour {winds}, and the other way {others}.", winds=clockwise, others=back)
    return _("It will favour {winds}.", winds=either) if either else ""

"""The rules, for the page and the printed card."""

from polar_race.errors import N_

# A heading and its text.
RULES = (
    (N_("The aim"), N_("The Pole crushes every balloon that reaches it. Be the last one in the air.")),
    (
        N_("The start"),
        N_("Everyone rolls, and the lowest roll starts; those who tie roll again. That first move counts double."),
    ),
    (N_("A turn"), N_("Take turns clockwise. Roll the die, and fly that many spaces toward the Pole.")),
    (N_("Hazards"), N_("Land on one, and you must do what it says: go ahead or back, miss turns, or roll again.")),
    (
        N_("Wind Roses"),
        N_("Land on one, and spin the Wind Compass. Go one step the way it points: north is toward the Pole."),
    ),
    (
        N_("Pushing"),
        N_("Land on a balloon, and it is pushed ahead as far as you just moved. It faces whatever it lands on."),
    ),
    (
        N_("The Vortex"),
        N_(
            "The red spaces before the Pole are safe. Nobody can push you there or land on you, "
            "and only the exact roll takes you to the Pole."
        ),
    ),
    (N_("With no compass"), N_("A die gives the wind: 1, 2 or 3 is north, 4 south, 5 east and 6 west.")),
)

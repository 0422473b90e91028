"""The rules, for the page and the printed card."""

from polar_race.errors import N_

# A heading and its text.
RULES = (
    (N_("The aim"), N_("The Pole crushes every balloon that reaches it. Be the last one in the air.")),
    (
        N_("The start"),
        N_("Everyone rolls, and the lowest roll starts; those who tie roll again. That first move counts double."),
    ),
    (
        N_("A turn"),
        N_("Take turns clockwise. Roll, and fly that many spaces. If that would be past the Pole, stay where you are."),
    ),
    (
        N_("Hazards"),
        N_(
            "Land on one, and you must do what it says. If you come back to a Hazard or a Rose in the same turn, "
            "just rest there."
        ),
    ),
    (
        N_("Wind Roses"),
        N_(
            "Land on one, and spin the Wind Compass. Go one step the way it points: north is toward the Pole, "
            "east is the way that the race runs, and west is against it."
        ),
    ),
    (
        N_("Pushing"),
        N_(
            "Land on a balloon, and it is pushed ahead as far as you just moved, or 1 after a wind. It faces whatever "
            "it lands on. If it cannot land there, it takes the nearest free space before that, even one behind you."
        ),
    ),
    (
        N_("The Vortex"),
        N_(
            "You can fly or be pushed into the red spaces before the Pole. Once you are there, nobody can land on you "
            "or push you, and only the exact roll takes you to the Pole."
        ),
    ),
    (N_("With no compass"), N_("A die gives the wind: 1, 2 or 3 is north, 4 south, 5 east and 6 west.")),
)

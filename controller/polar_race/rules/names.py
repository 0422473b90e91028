"""Which players their names do not tell apart."""

import unicodedata
from collections.abc import Sequence

_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def as_seen(name: str) -> str:
    """The same for names that differ only in case, or in what cannot be seen. Empty for an invisible one."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "CZM" and c not in _BLANK_LETTERS)


def needs_its_colour(players: Sequence[str], seat: int) -> bool:
    seen = [as_seen(name) for name in players]
    return not seen[seat] or seen.count(seen[seat]) > 1

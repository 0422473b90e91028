"""What is known of a game beyond its row. The table `extras` is made when the first game needs it."""

import sqlite3

import msgspec

from polar_race.art.daemons import Animal


class Extras(msgspec.Struct, frozen=True, omit_defaults=True):
    """A game from the first release has none of them."""

    animals: tuple[Animal, ...] = ()  # the dæmons'
    board: str = ""  # the name under which set-up offered it
    clock_was_set: bool | None = None  # when it began. A Pi with no network does not know the date.


def store_extras(sql: sqlite3.Connection, game_id: int, extras: Extras) -> None:
    sql.execute("CREATE TABLE IF NOT EXISTS extras (game INTEGER PRIMARY KEY, extras TEXT NOT NULL)")
    sql.execute("INSERT OR REPLACE INTO extras VALUES (?, ?)", (game_id, msgspec.json.encode(extras).decode()))


def extras_of(sql: sqlite3.Connection, game_id: int) -> Extras:
    """The game is whole without them, so damage to them is passed over."""
    try:
        row = sql.execute("SELECT extras FROM extras WHERE game = ?", (game_id,)).fetchone()
        return msgspec.json.decode(row[0], type=Extras)
    except (sqlite3.DatabaseError, ValueError, TypeError):  # also no such table, or no such row
        return Extras()

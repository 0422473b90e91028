"""Every game, input and spin, in the order in which they happened."""

import json
import sqlite3
import zlib
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from polar_race.compass.fairness import Tally
from polar_race.errors import NewerFormat, PolarRaceError
from polar_race.files.journal.database import Damaged, Database
from polar_race.rules.board import parse_board
from polar_race.rules.game import Game, new_game, replay
from polar_race.rules.state import Input

Kind = Literal["start", "input", "undo"]


class Sitting(NamedTuple):
    """A game, with what the table knows of its players beyond the rules."""

    id: int
    game: Game
    daemons: tuple[str, ...]
    handed: frozenset[int]  # seats for which the table rolls


class PastGame(NamedTuple):
    id: int
    started: str
    players: list[str]
    winner: int | None


class Journal(Database):
    def begin(self, version: int, sitting: Sitting) -> int:
        """Store a game, with any inputs that it has so far, as the versions up to this one. Returns its id."""
        game = sitting.game
        setup = msgspec.json.encode(game.to_object() | {"inputs": []})
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        texts = map(json.dumps, (game.players, sitting.daemons, sorted(sitting.handed)))
        with self.transaction() as sql:
            row = (started, *texts, setup, zlib.crc32(setup))
            game_id = sql.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
            for back, moment in enumerate(game.backward()):
                _add_step(sql, version - back, game_id, "input" if moment.previous else "start", moment)
        return game_id

    def append(self, version: int, game_id: int, kind: Kind, game: Game) -> None:
        with self.transaction() as sql:
            _add_step(sql, version, game_id, kind, game)

    def hand_over(self, game_id: int, seats: frozenset[int]) -> None:
        with self.transaction() as sql:
            sql.execute("UPDATE games SET handed = ? WHERE id = ?", (json.dumps(sorted(seats)), game_id))

    def latest(self) -> tuple[int, Sitting] | None:
        """The last version and its game."""
        with self.transaction() as sql:
            row = sql.execute("SELECT version, game FROM steps ORDER BY version DESC LIMIT 1").fetchone()
        if row is None:
            return None
        if sitting := self.sitting(row[1], ends_at=row[0]):
            return row[0], sitting
        raise Damaged(f"{self.path}: its last game is missing")

    def sitting(self, game_id: int, ends_at: int | None = None) -> Sitting | None:
        with self.transaction() as sql:
            query = "SELECT setup, checksum, daemons, handed FROM games WHERE id = ?"
            row = sql.execute(query, (game_id,)).fetchone()
            query = "SELECT version, kind, input, result FROM steps WHERE game = ? ORDER BY version"
            steps = sql.execute(query, (game_id,)).fetchall()
        if row is None:
            return None
        try:
            game = _replayed(row[0], row[1], steps, ends_at)
            daemons = msgspec.json.decode(row[2], type=tuple[str, ...])
            return Sitting(game_id, game, daemons, msgspec.json.decode(row[3], type=frozenset[int]))
        except NewerFormat:
            raise
        except (PolarRaceError, ValueError, TypeError, LookupError):
            raise Damaged(f"{self.path}: game {game_id} is damaged") from None

    def past_games(self, before: int, most: int) -> list[PastGame]:
        """The latest first."""
        query = """SELECT id, started, players,
            (SELECT result FROM steps WHERE game = games.id ORDER BY version DESC LIMIT 1)
            FROM games WHERE id < ? ORDER BY id DESC LIMIT ?"""
        with self.transaction() as sql:
            rows = sql.execute(query, (before, most)).fetchall()
        games = []
        for game_id, started, players, result in rows:
            try:
                names = msgspec.json.decode(players, type=list[str])
                games.append(PastGame(game_id, str(started), names, json.loads(result)["winner"]))
            except (ValueError, TypeError, LookupError):
                games.append(PastGame(game_id, "", [], None))
        return games

    def add_spin(self, calibration: str, outcome: str, angle: float | None) -> None:
        with self.transaction() as sql:
            sql.execute("INSERT INTO spins VALUES (NULL, ?, ?, ?)", (calibration, outcome, angle))

    def tally(self, calibration: str) -> Tally:
        query = """SELECT CAST(angle / 45 + 0.5 AS INTEGER) % 8, count(*) FROM spins
            WHERE calibration = ? AND angle IS NOT NULL GROUP BY 1"""
        with self.transaction() as sql:
            counts = dict(sql.execute(query, (calibration,)))
        return Tally(tuple(counts.get(sector, 0) for sector in range(8)))


def _add_step(sql: sqlite3.Connection, version: int, game_id: int, kind: Kind, game: Game) -> None:
    given, events = (game.given, game.events) if kind == "input" else (None, ())
    texts = (msgspec.json.encode(value).decode() for value in (events, game.state.result()))
    sql.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", (version, game_id, kind, given, *texts))


def _replayed(setup: bytes, checksum: int, steps: list[tuple[int, Kind, Input, str]], ends_at: int | None) -> Game:
    """SQLite's quick check sees neither our values nor an index that has lost rows. So no step may be missing,
    and each must give the result stored with it."""
    versions = [step[0] for step in steps]
    last = versions[-1] if ends_at is None else ends_at
    if zlib.crc32(setup) != checksum or steps[0][1] != "start" or versions != [*range(last + 1 - len(steps), last + 1)]:
        raise ValueError
    keys = json.loads(setup)
    game = replay(new_game(parse_board(keys["board"]), keys["players"], keys["colours"]), [], keys["rules"])
    for _, kind, given, result in steps:
        if kind != "start":
            game = game.play(given) if kind == "input" else game.previous or game
        if game.state.result() != json.loads(result):
            raise ValueError
    return game

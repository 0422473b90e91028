"""`polar-race board`"""

import sys

import click

from polar_race.cli import options
from polar_race.cli.terminal import complain, say, say_json
from polar_race.files.boards import DEFAULT_BOARD, built_in, load_board
from polar_race.rules.analysis import possible_trap
from polar_race.rules.board import Board
from polar_race.rules.state import MAX_PLAYERS, MIN_PLAYERS
from polar_race.workshop.trials import MOST_EVENTS, Figures, try_board


@click.group("board")
def command() -> None:
    """Check a board, or copy a built-in one."""


@command.command()
@click.argument("name", default=DEFAULT_BOARD, metavar="[BOARD]")
@click.option("--players", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), default=4, show_default=True)
@click.option("--games", type=click.IntRange(1), default=2000, show_default=True)
@click.option("--seed", type=int, help="Give the same figures every time.")
@options.as_json
def check(name: str, players: int, games: int, seed: int | None, as_json: bool) -> None:
    """Validate a board, and play it by simulation."""
    board = load_board(name)
    warn_of_trap(board)
    hidden = not sys.stderr.isatty()
    with click.progressbar(range(games), label="Playing", file=sys.stderr, hidden=hidden) as rounds:
        figures = try_board(board, players, rounds, seed)
    if figures.unfinished:
        complain(f"warning: {figures.unfinished} of {figures.games} games had not ended after {MOST_EVENTS:,} events")
    if as_json:
        say_json(figures._asdict())
    else:
        _describe(board, players, figures)


@command.command()
@click.argument("name", type=click.Choice(list(built_in("board"))), default=DEFAULT_BOARD)
def show(name: str) -> None:
    """Print a built-in board's file, to save and edit."""
    click.echo(built_in("board")[name].read_bytes(), nl=False)


def warn_of_trap(board: Board) -> None:
    if (space := possible_trap(board)) is not None:
        complain(f"warning: a game on this board may never end: too few plain spaces lie ahead of space {space}")


def _describe(board: Board, players: int, figures: Figures) -> None:
    roses = sum(space.winds is not None for space in board.space)
    say(f"{board.name} is valid: spaces 0 to {board.pole}, Wind Roses {roses}, Hazards {len(board.space) - roses}.")
    if figures.rolls_median is None:
        say("No simulated game ended.")
        return
    say(f"In {figures.games:,} games of {players} players:")
    say(f"  rolls           median {figures.rolls_median:g}, at most {figures.rolls_most}")
    say(f"  spins           median {figures.spins_median:g}")
    say(f"  wins by place   {'  '.join(f'{share:.1%}' for share in figures.wins)}  (the starter first)")
    say(f"  rarely reached  {', '.join(map(str, figures.rare_spaces)) or 'no space'}")

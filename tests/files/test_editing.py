"""The editor changes one space of a file, and leaves the rest as it was written."""

from random import Random

import pytest

from polar_race.art.hazards import PICTURES, pictures_name
from polar_race.files.boards import board_from, built_in
from polar_race.files.disk import comments_in
from polar_race.files.editing import Rename, SetSpace, edited
from polar_race.rules.board import Words
from polar_race.rules.game import new_game

BY_HAND = """# Gran's board
format = 1
name   = 'Ours'   # by Gran
pole = 20
vortex = 2

# the first trap
[[space]]  # header
number = 3  # three
move = -2   # back
text = \"\"\"
# not a comment
\"\"\"
[space.ru]  # for Sasha
name = "Яма"  # a pit

# the second
[[space]]
number = 5
[space.winds]  # all north
N = 6
NE = 6
E = 6  # east too
SE = 6
S = 6
SW = 6
W = 6
NW = 6
# the end"""
IN_ONE_LIST = """format = 1  # one
name = "Short"
pole = 20
vortex = 2
space = [  # few
  {number = 3, move = 1},  # a step
  # a rest
  {number = 5, skip = 1, ru.name = "Привал"},
]
"""
FILES = [
    BY_HAND,
    IN_ONE_LIST,
    'format = 1\nname = "Bare"\npole = 20\nvortex = 2 # no end of line',
    built_in("board")["dash"].read_text("utf-8"),
]
WORDS = [
    "",
    "Tailwind",
    "Growl like a bear!",
    "a \"quote\" \\ # and ''' more",
    "две\nстроки",
    "\x1b[2J\x7f",
    "[[space]]",
]


def edit(text, change):
    return edited(text, board_from(text.encode()), change)


@pytest.mark.parametrize("text", FILES, ids=["by hand", "in one list", "bare", "built in"])
def test_any_run_of_edits_does_what_it_says_and_keeps_every_comment(text):
    rng, comments = Random(1), set(comments_in(text).values())
    for _ in range(40):
        effect = rng.choice(["plain", "plain", "story", "ahead", "back", "skip", "again", "rose"])
        name, line, russian = rng.choice(WORDS), rng.choice(WORDS[1:]), Words(rng.choice(["", "Имя"]))
        change = SetSpace(
            rng.choice([3, 5, 7, 9]), effect, rng.randint(1, 3), name, line, russian, rng.choice([*PICTURES])
        )
        before, text = board_from(text.encode()), edit(text, change)
        after = board_from(text.encode())
        space = after.effects.get(change.number)
        assert {**before.effects, change.number: space} == {**after.effects, change.number: space}
        assert comments <= set(comments_in(text).values())
        if effect == "plain":
            assert space is None
            continue
        assert (space.name, space.text, space.ru or Words()) == (name, line, russian)
        assert effect == "rose" or pictures_name(space) == change.picture
        found = {"story": space.only_a_story, "ahead": space.move == change.steps, "back": space.move == -change.steps}
        assert (found | {"skip": space.skip == change.steps, "again": space.again, "rose": space.winds})[effect]


def test_only_the_lines_that_change_are_touched():
    changed = edit(BY_HAND, SetSpace(3, "back", 4, text="# not a comment\n", ru=Words("Яма")))
    assert "move = -4   # back" in changed
    assert changed.partition("# the second")[2].strip() == BY_HAND.partition("# the second")[2].strip()
    assert edit(BY_HAND, Rename("Mine")).strip() == BY_HAND.replace("Ours", "Mine")
    assert board_from(edit(BY_HAND, SetSpace(5, "rose", name="Gale")).encode()).effects[5].winds["S"] == 6


def test_stories_change_nothing_in_the_race():
    text = built_in("board")["dash"].read_text("utf-8")
    plain = board_from(text.encode())
    text += "".join(f'[[space]]\nnumber = {n}\ntext = "Growl"\n' for n in range(1, 32) if n not in plain.effects)
    with_stories, rng = board_from(text.encode()), Random(2)
    assert (plain.format, with_stories.format) == (1, 2)
    for _ in range(30):
        games = [new_game(board, "abcd") for board in (plain, with_stories)]
        while games[0].state.prompt:
            roll = rng.randint(1, 6)
            games = [game.play(roll) for game in games]
            assert games[0].state.result() == games[1].state.result()

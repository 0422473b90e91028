import re

import polib
import pytest

from polar_race.compass.calibration import Grade
from polar_race.compass.decisions import Why
from polar_race.compass.failures import Cause
from polar_race.compass.health import Trouble
from polar_race.compass.reasons import Reason
from polar_race.files.boards import DATA
from polar_race.files.games import load_game
from polar_race.files.notices import Code, Notice
from polar_race.text import narrate, prompts, status
from polar_race.text.catalog import LANGUAGES, language
from tests.rules.test_cases import CASES
from tests.support.messages import messages


@pytest.mark.parametrize("code", LANGUAGES.keys() - {"en"})
def test_every_message_is_translated_with_the_same_fields(code):
    catalog = polib.pofile(str(DATA / "translations" / f"{code}.po"))
    assert {tuple(filter(None, (entry.msgid, entry.msgid_plural))) for entry in catalog} == messages()
    for entry in catalog:
        assert entry.translated(), entry.msgid
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(re.findall(r"{\w*}", text)) == set(re.findall(r"{\w*}", entry.msgid)), text


def test_russian_has_three_plurals():
    said = [language("ru").plural("{n} space", "{n} spaces", n) for n in (1, 2, 5, 11, 21, 22)]
    assert said == ["1 стоянка", "2 стоянки", "5 стоянок", "11 стоянок", "21 стоянка", "22 стоянки"]


def test_a_push_in_plain_sentences():
    assert narrate.story(language("en"), load_game(CASES / "push-four.json"))[-1] == (
        "Ben rolls 4. Ben flies to 4. Ben lands on Ada, who is pushed 4 ahead. Ada flies to 8."
    )


def test_no_english_is_left_in_a_russian_story():
    for path in CASES.glob("*.json"):
        game = load_game(path)
        assert set(re.findall("[A-Za-z]+", " ".join(narrate.story(language("ru"), game)))) <= set(game.players)


WORDS = {
    Code: lambda _, code: status.notice(_, Notice(code, "?")),
    Reason: lambda _, reason: status.wind_source(_, reason) + status.wind_remedy(_, reason, None),
    Trouble: lambda _, trouble: status.wind_source(_, Reason(trouble)),
    Cause: status.failure,
    Why: lambda _, why: _(prompts.REFUSALS[why]),
    Grade: lambda _, grade: _(status._GRADES[grade]),
}


@pytest.mark.parametrize("kind", WORDS)
def test_every_state_has_words_of_its_own_in_each_language(kind):
    said = [WORDS[kind](language(code), value) for value in kind for code in LANGUAGES]
    assert len(set(said)) == len(said)

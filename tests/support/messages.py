"""Finds every message that a page or a printed sheet can show."""

import ast
from pathlib import Path

import jinja2
from jinja2 import nodes

import polar_race
import polar_race_web
from polar_race.compass.failures import CAUSES
from polar_race.rules.winds import DIRECTIONS

ROOTS = [Path(polar_race.__file__).parent, Path(polar_race_web.__file__).parent]
MARKERS = {"_", "N_", "NotNow", "AlreadyDone", "Changed", "BadAction", "plural"}


def messages():
    """Each is (singular,) or (singular, plural)."""
    found = {(text,) for texts in CAUSES.values() for text in texts} | {(name,) for name in DIRECTIONS}
    for path in (path for root in ROOTS for path in root.rglob("*")):
        if path.suffix == ".py":
            calls = (n for n in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(n, ast.Call))
            named = ((getattr(call.func, "id", getattr(call.func, "attr", "")), call.args) for call in calls)
        elif "templates" in path.parts and path.is_file():
            calls = jinja2.Environment().parse(path.read_text("utf-8")).find_all(nodes.Call)
            named = ((getattr(call.node, "name", getattr(call.node, "attr", "")), call.args) for call in calls)
        else:
            continue
        for name, args in named:
            texts = args[: 2 if name == "plural" else 1]
            if name in MARKERS and texts and all(isinstance(t, ast.Constant | nodes.Const) for t in texts):
                found.add(tuple(text.value for text in texts))
    return found

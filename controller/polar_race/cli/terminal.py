"""Prints text so that it stays text: no name in a file can send the terminal a control code."""

import json
import re

import click

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]")


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(_CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text), err=err)


def complain(message: str) -> None:
    say(f"polar-race: {message}", err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))

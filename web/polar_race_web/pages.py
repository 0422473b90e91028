"""The routes that give a page."""

import json
import re

from flask import Blueprint, Response, abort, request

from polar_race.devices.network import is_loopback, join_link
from polar_race.files.journal.games import Sitting
from polar_race.text.catalog import LANGUAGES
from polar_race_web.context import Context, readers_language
from polar_race_web.guard import YEAR, admit, has_joined
from polar_race_web.rendering import SCREENS, render
from polar_race_web.stream import Streams

_GAMES_A_PAGE = 30
_LAST_ID = 2**62


def page(context: Context, streams: Streams, name: str, status: int = 200, **values: object) -> Response:
    _, view, simulator = readers_language(), context.table.feed.view, context.simulator
    screen = name if name in SCREENS else "other"
    html = render(
        f"{name}.html",
        _,
        view=view,
        name=name,
        screen=screen,
        parts=streams.parts(view, screen, _),
        joined=has_joined(context.key),
        leds=simulator and simulator.layout.places,
        here=request.path,
        **values,
    )
    return Response(html, status)


def pages(context: Context, streams: Streams) -> Blueprint:
    routes, table = Blueprint("pages", __name__), context.table

    def sitting(number: int) -> Sitting:
        return (table.journal.sitting(number) if number < _LAST_ID else None) or abort(404)

    @routes.get("/", defaults={"name": "game"})
    @routes.get("/<any(setup, compass, settings, rules):name>")
    def plain(name: str) -> Response:
        return page(context, streams, name, boards=table.boards)

    @routes.get("/games")
    def games() -> Response:
        before = min(max(request.args.get("before", _LAST_ID, type=int), 0), _LAST_ID)
        found = table.journal.past_games(before, _GAMES_A_PAGE + 1)
        return page(context, streams, "games", games=found[:_GAMES_A_PAGE], more=len(found) > _GAMES_A_PAGE)

    @routes.get("/games/<int:number>")
    def story(number: int) -> Response:
        return page(context, streams, "story", sitting=sitting(number))

    @routes.get("/games/<int:number>.json")
    def download(number: int) -> Response:
        text = json.dumps(sitting(number).game.to_object(), ensure_ascii=False)
        attached = {"Content-Disposition": f'attachment; filename="polar-race-{number}.json"'}
        return Response(text + "\n", headers=attached, mimetype="application/json")

    @routes.get("/join")
    def join() -> Response:
        offered = request.args.get("key")
        if offered is not None and context.key.opens(offered):
            return admit(_redirect("/"), context.key)
        base = context.address()
        # A table that serves on its own computer alone has no address for other phones.
        link = join_link(base, context.key.value) if has_joined(context.key) else None
        wrong = offered is not None
        return page(context, streams, "join", 401 if wrong else 200, link=link, wrong=wrong, alone=is_loopback(base))

    @routes.get(f"/language/<any({', '.join(LANGUAGES)}):code>")
    def switch_language(code: str) -> Response:
        back = request.args.get("back", "")
        response = _redirect(back if re.fullmatch(r"(/[a-z0-9]+)+", back) else "/")
        response.set_cookie("language", code, max_age=YEAR, samesite="Lax")
        return response

    return routes


def _redirect(path: str) -> Response:
    return Response(status=303, headers={"Location": path})

"""The routes under /api."""

import secrets

import msgspec
from flask import Blueprint, Response, abort, request

from polar_race import schema
from polar_race.table.commands import Command, Knock, parse_action
from polar_race.table.view import View
from polar_race_web.context import Context, readers_language
from polar_race_web.guard import admit
from polar_race_web.rendering import SCREENS
from polar_race_web.state import state_of
from polar_race_web.stream import Streams


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def api(context: Context, streams: Streams) -> Blueprint:
    routes, table = Blueprint("api", __name__, url_prefix="/api"), context.table

    def obey(command: Command) -> View:
        return table.inbox.submit(command).result()

    def screen() -> str | None:
        name = request.args.get("screen")
        return name if name is None or name in SCREENS else abort(400, "there is no such screen")

    @routes.get("/state")
    def state() -> Response:
        return as_json(state_of(table.feed.view))

    @routes.post("/actions")
    def actions() -> Response:
        return as_json(state_of(obey(parse_action(request.get_data()))))

    @routes.get("/events")
    def events() -> Response:
        gone = request.environ.get("waitress.client_disconnected", lambda: False)
        body = streams.events(screen(), readers_language(), "hardware" in request.args, gone)
        if not streams.free.acquire(blocking=False):
            abort(503, "too many streams are open; poll /api/state instead")
        response = Response(body, mimetype="text/event-stream")
        response.call_on_close(streams.free.release)
        return response

    @routes.get("/page")
    def page() -> Response:
        """What a page polls when it cannot have a stream."""
        view = table.feed.view
        return as_json({"version": view.version, "parts": streams.parts(view, screen() or "game", readers_language())})

    @routes.put("/knock")
    def knock() -> Response:
        """The one change that needs no key, so it is no POST."""
        ticket = secrets.token_urlsafe(16)
        obey(Knock(ticket))
        return as_json({"ticket": ticket})

    @routes.get("/knock/<ticket>")
    def door(ticket: str) -> Response:
        door = table.feed.view.door
        mine = secrets.compare_digest(ticket.encode(), door.ticket.encode())
        response = as_json({"state": door.state if mine else "refused"})
        return admit(response, context.key) if mine and door.state == "admitted" else response

    @routes.post("/key")
    def change_key() -> Response:
        context.key.change()
        return admit(as_json({}), context.key)

    if simulator := context.simulator:

        @routes.route("/virtual", methods=["GET", "POST"])
        def virtual() -> Response:
            if request.method == "POST":
                simulator.act(schema.parse_json(request.get_data()))
            return as_json(simulator.snapshot())

    return routes

"""The routes for the family's own boards, and the editor's pages."""

from typing import NamedTuple

import msgspec
from flask import Blueprint, Response, abort, request

from polar_race import schema
from polar_race.errors import Missing, NotNow, about
from polar_race.files import disk
from polar_race.files.boards import board_from, locate, text_of
from polar_race.files.editing import Edit, Rename, SetSpace, edited, parse_edit
from polar_race.files.own_boards import MOST_BOARDS, MOST_DELETED, NO_SUCH_BOARD, OwnBoards, stamp_of
from polar_race.rules.board import Board
from polar_race.table import commands as do
from polar_race_web.access import Who, allow
from polar_race_web.api import as_json
from polar_race_web.context import Context
from polar_race_web.pages import page
from polar_race_web.stream import Streams


class _Copy(msgspec.Struct, forbid_unknown_fields=True):
    board: str
    name: str


class _Opened(NamedTuple):
    """A board as its file has it now."""

    board: Board
    data: bytes
    stamp: str | None  # None for one that a phone cannot change


def boards(context: Context, streams: Streams) -> Blueprint:
    routes, files = Blueprint("boards", __name__), OwnBoards(context.host.plan.folder.boards)

    def read(name: str) -> bytes:
        if (data := files.read(name)) is None:
            raise Missing(NO_SUCH_BOARD)
        return data

    def opened(key: str) -> _Opened:
        offered, own = context.table.feed.view.boards, context.host.plan.settings.table.board
        if key not in offered:
            raise Missing(NO_SUCH_BOARD)
        path = locate("board", own if key == next(iter(offered)) else str(files.path(key)) if "." in key else key)
        with disk.reading(path) as file:
            data = file.read(disk.MAX_FILE_BYTES + 1)
            is_ours = path.parent.resolve() == context.host.plan.folder.boards.resolve()
            return _Opened(board_from(data), data, stamp_of(data) if is_ours else None)

    def put(name: str, data: bytes, expected: frozenset[str] | None) -> Response:
        with about(name):
            board = board_from(data)
        context.obey(do.PutBoard(name, expected, data, board))
        return _stamped(as_json({"board": name}), data)

    @routes.get("/api/boards/<name>")
    @allow(Who.JOINED)
    def download(name: str) -> Response:
        data = read(name)
        return _stamped(Response(data, content_type="application/toml"), data)

    @routes.put("/api/boards/<name>")
    @allow(Who.JOINED, disk.MAX_FILE_BYTES)
    def upload(name: str) -> Response:
        return put(name, request.get_data(), _expected())

    @routes.delete("/api/boards/<name>")
    @allow(Who.JOINED)
    def delete(name: str) -> Response:
        context.obey(do.DeleteBoard(name, _expected()))
        return as_json({})

    @routes.patch("/api/boards/<name>")
    @allow(Who.JOINED)
    def change(name: str) -> Response:
        """What is written is made from the file as it is now, so that must also be the one that it replaces."""
        edit, data = parse_edit(request.get_data()), read(name)
        now, expected = frozenset([stamp_of(data)]), _expected()
        return put(name, _edited(data, edit), now if expected is None or "*" in expected else now & expected)

    @routes.post("/api/boards")
    @allow(Who.JOINED)
    def copy() -> Response:
        wanted = schema.convert(schema.parse_json(request.get_data()), _Copy)
        rename = schema.convert({"type": "rename", "name": wanted.name}, Rename)
        return put(files.free_name(wanted.name), _edited(opened(wanted.board).data, rename), frozenset([""]))

    @routes.get("/boards")
    @allow(Who.JOINED)
    def shelf() -> Response:
        limits = {"boards": MOST_BOARDS, "deleted": MOST_DELETED, "bytes": disk.MAX_FILE_BYTES}
        return page(context, streams, "boards/shelf", deleted=files.deleted(), own=files.names(), limits=limits)

    @routes.get("/boards/<key>")
    @allow(Who.JOINED)
    def editor(key: str) -> Response:
        return page(context, streams, "boards/board", key=key, opened=opened(key))

    @routes.get("/boards/<key>/<int:number>")
    @allow(Who.JOINED)
    def space(key: str, number: int) -> Response:
        found = opened(key)
        if found.stamp is None or not 1 <= number < found.board.pole - found.board.vortex:
            abort(404)
        return page(context, streams, "boards/space", key=key, opened=found, number=number)

    return routes


def _edited(data: bytes, edit: Edit) -> bytes:
    if isinstance(edit, SetSpace) and edit.effect == "story" and not (edit.text + edit.ru.text).strip():
        raise do.BadAction("a space with only a story needs its line")
    changed = edited(text_of(data), board_from(data), edit).encode()
    if len(changed) > disk.MAX_FILE_BYTES:
        raise NotNow("this board's file has no room for more")
    return changed


def _expected() -> frozenset[str] | None:
    if request.if_none_match.star_tag:
        return frozenset([""])
    if "If-Match" not in request.headers:
        return None
    return frozenset(["*"] if request.if_match.star_tag else request.if_match.as_set() - {""} or ["no stamp"])


def _stamped(response: Response, data: bytes) -> Response:
    response.set_etag(stamp_of(data))
    return response

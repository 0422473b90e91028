"""The routes under /api that look after the table: health, report, backup, restore and printing."""

import tempfile
import threading
from contextlib import ExitStack
from datetime import date

from flask import Blueprint, Response, abort, g, request, send_file

from polar_race.files import disk
from polar_race.files.backup.packing import pack, scratch_for
from polar_race.files.settings import load_layout
from polar_race.schema import suggestion
from polar_race.table import chores
from polar_race.table import commands as do
from polar_race.table.wind.recorder import Take
from polar_race.text.catalog import LANGUAGES, language
from polar_race.workshop.printing import PARTS, Printer
from polar_race.workshop.report import fault_report, health_of
from polar_race_web.access import Who, allow
from polar_race_web.api import as_json
from polar_race_web.context import Context, readers_language
from polar_race_web.phones import give_key

LARGEST_BACKUP = 64_000_000  # bytes. An installed table holds the upload in memory.


def upkeep(context: Context) -> Blueprint:
    routes, host = Blueprint("upkeep", __name__, url_prefix="/api"), context.host
    packing, printing = threading.Lock(), threading.Lock()  # one at a time, for the Pi's memory

    @routes.post("/workshop")
    @allow(Who.JOINED)
    def chore() -> Response:
        context.obey(chores.parse_chore(request.get_data()))
        return as_json({})

    @routes.get("/health")
    @allow(Who.JOINED)
    def health() -> Response:
        return as_json(health_of(readers_language(), context.obey(chores.Examine()).health))

    @routes.get("/report")
    @allow(Who.JOINED)
    def report() -> Response:
        context.obey(do.Recall(takes := list[Take]()))
        view = context.obey(chores.Examine())
        with packing:
            data = fault_report(view, takes, host.log.text(), [str(host.plan.folder.own)])
        return _attached(data, "polar-race-report.zip", "application/zip")

    @routes.get("/backup")
    @allow(Who.JOINED)
    def backup() -> Response:
        folder = host.plan.folder
        with packing, host.steady(), ExitStack() as if_it_fails:
            with disk.writing(scratch := scratch_for(folder)):
                file = if_it_fails.enter_context(tempfile.TemporaryFile(dir=scratch))
                pack(folder, context.table.journal.database, file)
                size = file.tell()
                file.seek(0)
            if_it_fails.pop_all()
        name = f"polar-race-backup-{date.today()}.zip"
        response = send_file(file, "application/zip", as_attachment=True, download_name=name, conditional=False)
        response.content_length, response.headers["Cache-Control"] = size, "no-store"
        return response

    @routes.post("/restore")
    @allow(Who.JOINED, LARGEST_BACKUP)
    def restore() -> Response:
        if (request.content_length or 0) > LARGEST_BACKUP:
            abort(413)
        restored = host.restore(request.input_stream)  # the server has put all of it into a file
        if g.phone.ticket:  # in case this answer never arrives
            context.obey(do.Admit(g.phone.ticket))
        return give_key(as_json(restored._asdict()), context.table.key)

    @routes.get(f"/print/<any({', '.join(PARTS)}):part>.pdf")
    @allow(Who.JOINED)
    def print_part(part: str) -> Response:
        table = context.table
        view = table.feed.view
        board = view.boards[_one_of("board", [*view.boards])]
        code = _one_of("language", [*dict.fromkeys((readers_language().code, *LANGUAGES))])
        layout, paper = load_layout(view.lights_setup.settings), _one_of("paper", ["a4", "letter"])
        joining = (lambda: (context.address(), table.key.value)), lambda: table.hotspot
        with printing:
            printed = Printer(language(code), paper, None, board, layout, *joining).print(part)
        return _attached(printed.pdf, f"{part}.pdf", "application/pdf")

    return routes


def _one_of(name: str, choices: list[str]) -> str:
    """A value of the query. The first choice is the default."""
    value = request.args.get(name) or choices[0]
    if value not in choices:
        abort(400, f"{name}: this table offers {', '.join(choices)}{suggestion(value[:60], choices)}")
    return value


def _attached(data: bytes, name: str, kind: str) -> Response:
    return Response(data, headers={"Content-Disposition": f'attachment; filename="{name}"'}, mimetype=kind)

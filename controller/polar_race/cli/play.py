"""`polar-race play`"""

import logging
import signal
import sys
import time
from contextlib import ExitStack, suppress
from random import SystemRandom

import click
import msgspec

from polar_race.cli import options, service
from polar_race.cli.board import warn_of_trap
from polar_race.cli.join import show_join_code, warn_if_out_of_reach
from polar_race.cli.terminal import complain, say
from polar_race.devices.network import address, default_host, is_everywhere, listen
from polar_race.errors import PolarRaceError
from polar_race.files.settings import load_settings
from polar_race.table.threads import Threads
from polar_race.table.view import View
from polar_race.text import status
from polar_race.text.catalog import language
from polar_race.workshop import hardware, wiring
from polar_race_web.app import create_app
from polar_race_web.context import Context
from polar_race_web.server import serving


@click.command("play")
@click.option("--host", metavar="H", help="Serve on this address. 0.0.0.0, the default on a Pi, lets phones in.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="8080 by default; 0 takes any free one.")
@click.option("--board", metavar="BOARD", help="A built-in board's name, or a board file.")
@click.option("--key", "given_key", metavar="KEY", help="Use this key instead of the stored one.")
@click.option("--show-key", is_flag=True, help="Print the link that joins, even if this is not a terminal.")
@options.at_a_table
def command(
    place: options.Place, host: str | None, port: int | None, board: str | None, given_key: str | None, show_key: bool
) -> None:
    """Run the table. On a computer that is not a Pi, it is the virtual table."""
    settings, folder = place.settings, place.folder
    if board is not None:
        settings = msgspec.structs.replace(settings, table=msgspec.structs.replace(settings.table, board=board))
    host = host or settings.table.host or default_host(options.on_a_pi())
    logging.basicConfig(format="polar-race: %(message)s")
    sys.setswitchinterval(0.001)  # or one busy thread starves the sampler
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _interrupt)

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(folder.locked())
        listener = stack.enter_context(listen(host, settings.table.port if port is None else port))
        devices = hardware.connect(folder, settings.lights, time.monotonic, time.sleep)
        table = stack.enter_context(
            wiring.assemble(folder, settings, devices, time.monotonic, SystemRandom(), given_key)
        )
        port = listener.getsockname()[1]
        app = create_app(Context(table, devices.rig, lambda: address(host, port), (host, *settings.table.names)))

        if hasattr(signal, "SIGUSR1"):  # which `systemctl reload` sends
            signal.signal(signal.SIGUSR1, lambda *_: _reload_lights(place, table, devices))
        threads = Threads([*table.loops.values()], time.monotonic, table.notify)
        threads.start()
        stack.callback(threads.join, 1.0)
        answers = stack.enter_context(serving(app, listener))
        for close in (table.jobs.close, table.inbox.close, table.feed.close, threads.stop):
            stack.callback(close)

        say(f"The {'virtual ' * folder.virtual}table is at {address(host, port)}")
        if is_everywhere(host):
            warn_if_out_of_reach(host, address(host, port))
        if show_key or sys.stdout.isatty():
            show_join_code(address(host, port), table.key.value)
        view = table.feed.view
        warn_of_trap(view.scene.board)
        if devices.lights and (misfit := devices.layout.misfit(view.scene.board)):
            complain(f"the lights cannot show this board: {misfit}")
        _report(view)
        watchdog = service.Watchdog(lambda: threads.rounds | {"http": answers()})
        while True:
            time.sleep(watchdog.step())


def _interrupt(number: int, frame: object) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # a second one must not leave the lights on
    raise KeyboardInterrupt


def _reload_lights(place: options.Place, table: wiring.Table, devices: hardware.Hardware) -> None:
    try:
        table.lighting.choose(hardware.output_for(load_settings(place.settings_file).lights, devices.rig))
    except PolarRaceError as error:
        table.lighting.choose(str(error))


def _report(view: View) -> None:
    _, wind = language("en"), view.wind
    for notice in view.notices:
        options.warn(notice)
    remedy = f" {status.wind_remedy(_, wind.reason, wind.detail)}" if wind.reason else ""
    say(f"{status.wind_source(_, wind.reason)}.{remedy}")

import threading

from flask import Flask
from waitress.trigger import trigger

from polar_race.devices.network import listen
from polar_race_web.server import serving


def test_it_stops_cleanly_when_a_stream_that_ends_wakes_the_server_first(monkeypatch):
    pull = trigger._physical_pull

    def after_a_streams_pull(self):
        pull(self)
        thread.join(10)
        pull(self)

    monkeypatch.setattr(trigger, "_physical_pull", after_a_streams_pull)
    with listen("127.0.0.1", 0) as listener:
        before = set(threading.enumerate())
        with serving(Flask(__name__), listener):
            (thread,) = (thread for thread in set(threading.enumerate()) - before if thread.name == "http")
        assert (thread.is_alive(), listener.fileno()) == (False, -1)

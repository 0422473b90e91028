"""A table with a fake radio, in which half an hour passes quickly."""

from polar_race.radio import Link
from polar_race.table.wifi.manager import WifiManager
from tests.support.radios import HOME, Air
from tests.support.tables import SimulatedTable


class WifiTable(SimulatedTable):
    """Its `air` has the home network in range."""

    def __init__(self, root, knows_home=True, **others):
        self.air = Air()
        if knows_home:
            self.air.known[HOME.ssid] = self.air.near[HOME]
        super().__init__(root, wifi=WifiManager(self.air), host="192.168.1.23", **others)

    def start(self):
        super().start()
        self.held |= {"sampler", "lights", "sound"}

    @property
    def link(self):
        return self.air.sight.link

    def wait(self, seconds):
        """Lets time pass as `run` does, but steps the runner only when the Wi-Fi thread has reported."""
        end = self.clock() + seconds
        while self.clock() < end:
            period = self.step("wifi")
            self.step("runner")
            self.pause(period)
        self._due = dict.fromkeys(self._due, self.clock())

    def until(self, link, limit):
        """Returns the seconds that it took the radio to get there."""
        began = self.clock()
        while self.link is not link:
            assert self.clock() - began < limit, f"it is still {self.link}"
            self.wait(1)
        return self.clock() - began

    def lose_the_router(self):
        """Has the hotspot open as after a power cut: the router is back just too late."""
        near = self.air.near
        self.air.near = {}
        self.until(Link.HOTSPOT, 75)
        self.air.near = near
        self.wait(5)

    def crash(self):
        """Starts a new process."""
        self.stop()
        self.air.process_ended()
        self.plan["wifi"] = WifiManager(self.air)
        self.start()

    def visit(self, peer="10.42.0.77", path="/api/state"):
        """Makes a request as a phone with this address and no key."""
        response = self.client.get(path, environ_base={"REMOTE_ADDR": peer})
        assert response.status_code == 200
        return response.text

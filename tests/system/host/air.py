"""A router and a phone near the Pi. Each has a simulated radio, in a network namespace of its own."""

import json
import shlex

_LEASE = """#!/bin/sh
[ "$1" = bound ] || exit 0
ip address flush dev "$interface"
ip address add "$ip/24" dev "$interface"
"""


class _Device:
    def __init__(self, guest):
        self.guest = guest

    def write(self, name, text):
        self.guest.call("write", f"/run/{name}", text)
        return f"/run/{name}"

    def run(self, command):
        return self.guest.attempt(f"ip netns exec {self.name} {command}")

    def start(self, unit, command):
        space = f"--property=NetworkNamespacePath=/run/netns/{self.name}"
        self.guest.run(f"systemd-run --collect --unit={self.name}-{unit} {space} {command}")

    def start_radio(self, ssid, password, more=""):
        keys = f'ssid={ssid.encode().hex()}\npsk="{password}"\nkey_mgmt=WPA-PSK\nproto=RSN\npairwise=CCMP\n{more}'
        settings = self.write(f"{self.name}.conf", f"p2p_disabled=1\nnetwork={{\n{keys}\n}}\n")
        self.start("radio", f"wpa_supplicant -i {self.radio} -c {settings}")

    def switch_off(self):
        self.guest.run(f"systemctl stop '{self.name}-*'")
        self.run(f"ip address flush dev {self.radio}")


class Router(_Device):
    name = "router"
    radio = "wlan1"

    def switch_on(self, ssid, password):
        self.start_radio(ssid, password, "mode=2\nfrequency=2437")
        self.run(f"ip address add 192.168.7.1/24 dev {self.radio}")
        leases = "--dhcp-range=192.168.7.50,192.168.7.50 --leasefile-ro --no-ping --dhcp-authoritative"
        self.start("leases", f"dnsmasq --keep-in-foreground --port=0 --pid-file {leases}")

    def reaches_the_table(self):
        return self.run("curl --silent --fail --max-time 3 http://192.168.7.50:8080/api/state")[0] == 0

    def until_it_reaches_the_table(self, seconds=120):
        self.guest.until("the home network", self.reaches_the_table, seconds, every=3)


class Phone(_Device):
    name = "phone"
    radio = "wlan2"

    def sees(self, name):
        """That network, as `iw` describes it, or "". One scan may miss it."""
        self.run(f"ip link set {self.radio} up")
        networks = self.run(f"iw dev {self.radio} scan flush")[1].split("\nBSS ")
        return next((each for each in networks if name in each), "")

    def is_joined(self):
        return self.run(f"iw dev {self.radio} link")[1].startswith("Connected")

    def join(self, ssid, password):
        self.switch_off()
        self.start_radio(ssid, password)
        script = self.write("lease.sh", _LEASE)
        self.guest.run(f"chmod +x {script} && cp {script} /tmp")
        status, said = self.run(f"busybox udhcpc -q -n -t 20 -T 2 -i {self.radio} -s /tmp/lease.sh")
        assert status == 0, said

    def open(self, url, body=None, options=""):
        """With its cookies, and following redirects. Returns the status, the last address and the text."""
        data = f"--data-binary @{self.write('body', json.dumps(body))}" if body else ""
        jar = "--cookie /run/cookies --cookie-jar /run/cookies"
        ending = "'\\n%{http_code} %{url_effective}'"
        line = f"curl --silent --location --max-time 60 {jar} --write-out {ending} {data} {options} {shlex.quote(url)}"
        text, _, last = self.run(line)[1].rpartition("\n")
        return int(last.split()[0]), last.split()[1], text

"""The table's socket and its address."""

import errno
import ipaddress
import socket
from urllib.parse import quote, urlsplit

from polar_race.errors import N_, PolarRaceError
from polar_race.files import hotspot

_NOT_FOR_PHONES = ("docker", "br-", "veth", "virbr", "tun", "tailscale")


def default_host(on_a_pi: bool) -> str:
    return "0.0.0.0" if on_a_pi else "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = family == socket.AF_INET6 and is_everywhere(host) and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PolarRaceError(f"port {port} is in use: stop what is using it, or give another --port") from None
        raise PolarRaceError(f"cannot serve on {host}, port {port}: {error.strerror}") from None
    except (UnicodeError, TypeError):
        raise PolarRaceError(f"--host: {host[:60]} is not a host's name or address") from None


def is_everywhere(host: str) -> bool:
    """Whether it is 0.0.0.0, or :: for IPv6 as well."""
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def network_address(ipv6_too: bool) -> str | None:
    """From the interfaces. Connecting to a public address to see which one is used fails on a hotspot."""
    import ifaddr

    found = [
        (ip.version, not adapter.name.startswith("wl"), str(ip))
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(_NOT_FOR_PHONES)
        for ip in (ipaddress.ip_address(own.ip if isinstance(own.ip, str) else own.ip[0]) for own in adapter.ips)
        if not (ip.is_loopback or ip.is_link_local) and (ipv6_too or ip.version == 4)
    ]
    return min(found)[2] if found else None


def address(host: str, port: int) -> str:
    """In numbers, because Android often cannot resolve a .local name."""
    if is_everywhere(host):
        host = network_address(ipv6_too=":" in host) or "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def in_numbers(base: str) -> str:
    """The same address, even if the table was told to serve on a name."""
    parts = urlsplit(base)
    try:
        return address(str(socket.getaddrinfo(parts.hostname, None)[0][4][0]), parts.port or 80)
    except (OSError, UnicodeError):
        return base


def is_loopback(base: str) -> bool:
    host = urlsplit(base).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def why_out_of_reach(host: str, base: str) -> str | None:
    """Why no phone can open the table that serves on `host`, and has the address `base`."""
    if not is_loopback(base):
        return None
    if is_everywhere(host):
        return N_("phones cannot reach the table, since this computer is on no network")
    return N_('phones cannot reach the table, since it serves this computer alone: set table.host to "0.0.0.0"')


def join_link(base: str, key: str) -> str:
    return f"{base}join?key={quote(key, safe='')}"


def on_hotspot(base: str) -> str:
    """The address that the same table has on its hotspot."""
    return address(hotspot.ADDRESS, urlsplit(base).port or 80)


def by_name(base: str) -> str:
    """One that holds on any network, for phones that can look it up."""
    return address(f"{socket.gethostname().partition('.')[0]}.local", urlsplit(base).port or 80)

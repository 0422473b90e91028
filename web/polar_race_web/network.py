"""The table's socket and its address."""

import errno
import ipaddress
import socket
from urllib.parse import quote, urlsplit

from polar_race.errors import PolarRaceError

_EVERYWHERE = ("0.0.0.0", "::")
_NOT_FOR_PHONES = ("docker", "br-", "veth", "virbr", "tun", "tailscale")


def default_host(on_a_pi: bool) -> str:
    return "0.0.0.0" if on_a_pi else "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PolarRaceError(f"port {port} is in use: stop what is using it, or give another --port") from None
        raise PolarRaceError(f"cannot serve on {host}, port {port}: {error.strerror}") from None
    except (UnicodeError, TypeError):
        raise PolarRaceError(f"--host: {host[:60]} is not a host's name or address") from None


def network_address() -> str | None:
    """From the interfaces. Connecting to a public address to see which one is used fails on a hotspot."""
    import ifaddr

    found = [
        (not adapter.name.startswith("wl"), ip.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(_NOT_FOR_PHONES)
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return min(found)[1] if found else None


def address(host: str, port: int) -> str:
    """In numbers, because Android often cannot resolve a .local name."""
    if host in _EVERYWHERE:
        host = "::1" if host == "::" else network_address() or "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def is_loopback(base: str) -> bool:
    host = urlsplit(base).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def join_link(base: str, key: str) -> str:
    return f"{base}join?key={quote(key, safe='')}"

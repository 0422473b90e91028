"""What the host and the Pico say to each other: one line of base64 for each message.

A message is a kind, a sequence number, a body and a CRC-32 of those. Base64 keeps the byte 0x03 off the
wire, so Ctrl-C can stay switched on and mpremote can still get in.
"""

import binascii
import struct

VERSION = 1
MAX_PIXELS = 120  # so that the Pico, which takes time over every byte, keeps up with 30 frames a second
MAX_LINE = 660  # a frame of that many RGBW pixels

HELLO = 1  # host: a greeting. The Pico answers WELCOME.
WELCOME = 2  # Pico: a greeting with its own version, and the kind of string that it took
FRAME = 3  # host: three or four bytes for each pixel, in the strip's own colour order. The Pico answers ACK.
ACK = 4  # Pico: the frame with this sequence number is showing
BYE = 5  # host: go dark, and stay so


def encode(kind: int, sequence: int, body: bytes = b"") -> bytes:
    """The newline in front ends whatever half a line the other side is holding."""
    message = bytes((kind, sequence & 0xFF)) + body
    return b"\n" + binascii.b2a_base64(message + struct.pack(">I", binascii.crc32(message)))


def decode(line: bytes) -> "tuple[int, int, bytes] | None":
    try:
        raw = binascii.a2b_base64(line)
    except ValueError:
        return None
    if len(raw) < 6 or struct.unpack(">I", raw[-4:])[0] != binascii.crc32(raw[:-4]):
        return None
    # The decoder skips junk and ignores spare bits, so a damaged line can still give the right bytes.
    if binascii.b2a_base64(raw).strip() != line.strip():
        return None
    return raw[0], raw[1], raw[2:-4]


def greeting(pixels: int, colours: int = 3) -> bytes:
    """The count of colours is left out for RGB. Firmware that has no RGBW neither reads nor sends it."""
    return struct.pack(">BH", VERSION, pixels) + (b"" if colours == 3 else bytes((colours,)))


def parse_greeting(body: bytes) -> "tuple[int, int, int]":
    """The version, the pixel count and the colours in a pixel. A later version may add to them."""
    if len(body) < 3:
        return 0, 0, 0
    return body[0], body[1] << 8 | body[2], body[3] if len(body) > 3 else 3


class Receiver:
    """Gathers bytes into messages, and drops whatever is damaged."""

    def __init__(self) -> None:
        self._line = b""

    def feed(self, data: bytes) -> "list[tuple[int, int, bytes]]":
        lines = (self._line + data).split(b"\n")
        self._line = lines.pop()[: MAX_LINE + 1]
        messages = [decode(line) for line in lines if 0 < len(line) <= MAX_LINE]
        return [message for message in messages if message]

"""Reading what `capture` recorded."""

import socket
import struct
from collections import defaultdict

from tests.support.nat.capture import FILE_HEADER, PACKET_HEADER

IPV4 = b"\x08\x00"
MDNS_PORT = 5353


class Capture:
    """Each method reads all that has been recorded so far."""

    def __init__(self, path):
        self.path = path

    def raw(self):
        return self.path.read_bytes()

    def shows(self, *private):
        """Those of these texts (in any case) or bytes that are to be seen in a packet."""
        raw = self.raw()
        lower = raw.lower()
        return [
            each
            for each in private
            if (each.lower().encode() in lower if isinstance(each, str) else each in raw)
        ]

    def mdns(self):
        """The sender's address and the payload of each mDNS packet."""
        return [
            (source[0], segment[8:])
            for source, target, segment in self._segments(socket.IPPROTO_UDP)
            if MDNS_PORT in (source[1], target[1])
        ]

    def streams(self):
        """What was sent on each TCP connection, by (source, target), as (host, port) pairs."""
        pieces = defaultdict(dict)
        for source, target, segment in self._segments(socket.IPPROTO_TCP):
            if data := segment[(segment[12] >> 4) * 4 :]:
                pieces[source, target].setdefault(segment[4:8], data)  # by sequence number
        return {ends: b"".join(parts.values()) for ends, parts in pieces.items()}

    def _segments(self, protocol):
        raw, at = self.raw(), len(FILE_HEADER)
        while at + PACKET_HEADER.size <= len(raw):
            size = PACKET_HEADER.unpack_from(raw, at)[2]
            at += PACKET_HEADER.size + size
            frame = raw[at - size : at]
            if len(frame) == size and frame[12:14] == IPV4 and frame[23] == protocol:
                packet = frame[14:]
                segment = packet[(packet[0] & 15) * 4 :]
                hosts = socket.inet_ntoa(packet[12:16]), socket.inet_ntoa(packet[16:20])
                yield *zip(hosts, struct.unpack_from(">HH", segment), strict=True), segment

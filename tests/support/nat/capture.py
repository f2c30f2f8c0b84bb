"""Records every packet on a namespace's bridge to a pcap file. `Lab.capture` runs it."""

import socket
import struct
import sys
import time

EVERY_PROTOCOL = 3
LONGEST_PACKET = 1 << 17
ETHERNET = 1
FILE_HEADER = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, LONGEST_PACKET, ETHERNET)
PACKET_HEADER = struct.Struct("<IIII")
PACKET_OPTIONS, ADD_MEMBERSHIP, PROMISCUOUS = 263, 1, 1  # from linux/if_packet.h

if __name__ == "__main__":
    tap = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(EVERY_PROTOCOL))
    tap.bind(("core", 0))
    # Otherwise a bridge shows only broadcasts and the packets that are for itself.
    request = struct.pack("iHH8x", socket.if_nametoindex("core"), PROMISCUOUS, 0)
    tap.setsockopt(PACKET_OPTIONS, ADD_MEMBERSHIP, request)
    with open(sys.argv[1], "wb", buffering=0) as file:
        file.write(FILE_HEADER)
        print("ready")
        while True:
            packet = tap.recv(LONGEST_PACKET)
            seconds, micro = divmod(time.time_ns() // 1000, 10**6)
            file.write(PACKET_HEADER.pack(seconds, micro, len(packet), len(packet)) + packet)

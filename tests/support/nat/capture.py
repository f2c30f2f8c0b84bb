"""Records every packet on the lab's bridge to a file. Runs in the lab's internet namespace."""

import socket
import sys

EVERY_PROTOCOL = 3

if __name__ == "__main__":
    tap = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(EVERY_PROTOCOL))
    tap.bind(("core", 0))
    with open(sys.argv[1], "wb", buffering=0) as file:
        print("ready")
        while True:
            file.write(tap.recv(1 << 17))

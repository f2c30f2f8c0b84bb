"""The real magic-wormhole transit relay, as a child process."""

import subprocess
import sys

from netmesh.links.address import Address


class RelayServer:
    """`prefix` is a command to run it under, such as `ip netns exec NAME`."""

    def __init__(self, host="127.0.0.1", port=0, prefix=()):
        self.address = Address(host, port)
        self._prefix = prefix
        self._process = None

    def start(self):
        endpoint = f"--port=tcp:{self.address.port}:interface={self.address.host}"
        twist = [sys.executable, "-u", "-m", "twisted", "--log-format=text"]
        self._process = subprocess.Popen(
            [*self._prefix, *twist, "transitrelay", endpoint], stdout=subprocess.PIPE, text=True
        )
        for line in self._process.stdout:
            if "starting on" in line:
                self.address = Address(self.address.host, int(line.split()[-1]))
                return
        raise RuntimeError("the transit relay did not start")

    def stop(self):
        self._process.kill()
        self._process.communicate()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

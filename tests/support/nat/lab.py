"""A small internet of network namespaces, with no route to anything real.

    home 1 (192.168.1.11) -- router 1 (198.51.100.11) --+
    home 2 (192.168.1.12) -- router 2 (198.51.100.12) --+-- relay (198.51.100.1)

Each router masquerades what goes out and drops whatever comes in unasked.
"""

import secrets
import shutil
import subprocess
import sys
from dataclasses import dataclass

from tests.support.links.relay_server import RelayServer
from tests.support.paths import ROOT

RELAY_HOST = "198.51.100.1"
RELAY_PORT = 4001
ROUTER_INSIDE = "192.168.1.1"

_FIREWALL = """
table ip home {
    map ports { type inet_service : ipv4_addr . inet_service; }
    chain arriving {
        type nat hook prerouting priority dstnat;
        iifname "wan" dnat ip addr . port to tcp dport map @ports
    }
    chain leaving { type nat hook postrouting priority srcnat; oifname "wan" masquerade; }
    chain passing {
        type filter hook forward priority filter;
        ct status dnat accept
        iifname "wan" ct state != established drop
    }
    chain router { type filter hook input priority filter; iifname "wan" drop; }
}
"""


class NoNamespaces(Exception):
    """This machine cannot build the lab; the text says why."""


def inside(namespace):
    return ["ip", "netns", "exec", namespace]


def _ip(namespace, *commands):
    _run(["ip", "-n", namespace, "-batch", "-"], "\n".join(commands))


def _run(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        raise NoNamespaces(f"`{' '.join(command)}` failed: {done.stderr.strip()}")


@dataclass
class Home:
    machine: str
    router: str
    address: str
    outside: str

    @property
    def prefix(self):
        return inside(self.machine)

    def forward_port(self, port):
        entry = f"add element ip home ports {{ {port} : {self.address} . {port} }}"
        _run([*inside(self.router), "nft", entry])

    def change_outside_address(self, outside):
        """As when the provider gives out a new one: open connections die without a word."""
        _ip(self.router, "address flush dev wan", f"address add {outside}/24 dev wan")
        self.outside = outside

    def change_address(self, address):
        _ip(
            self.machine,
            "address flush dev eth0",
            f"address add {address}/24 dev eth0",
            f"route replace default via {ROUTER_INSIDE}",
        )
        self.address = address


class Lab:
    def __init__(self):
        self._name = f"poker-{secrets.token_hex(3)}"
        self._namespaces = []
        self._processes = []
        self._homes = 0

    def open(self):
        if sys.platform != "linux" or not (shutil.which("ip") and shutil.which("nft")):
            raise NoNamespaces("needs Linux with iproute2 and nftables")
        self.internet = self._namespace("internet")
        _ip(
            self.internet,
            "link add core type bridge",
            f"address add {RELAY_HOST}/24 dev core",
            "link set core up",
        )

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()
        for namespace in self._namespaces:
            _run(["ip", "netns", "delete", namespace])

    def relay(self):
        return RelayServer(RELAY_HOST, RELAY_PORT, inside(self.internet))

    def home(self):
        self._homes += 1
        number = 10 + self._homes
        home = Home(
            self._namespace(f"home{number}"),
            self._namespace(f"router{number}"),
            f"192.168.1.{number}",
            f"198.51.100.{number}",
        )
        _ip(
            home.router,
            f"link add wan type veth peer name line{number} netns {self.internet}",
            f"link add lan type veth peer name eth0 netns {home.machine}",
            f"address add {ROUTER_INSIDE}/24 dev lan",
            "link set wan up",
            "link set lan up",
        )
        _ip(self.internet, f"link set line{number} master core up")
        _ip(home.machine, "link set eth0 up")
        home.change_outside_address(home.outside)
        home.change_address(home.address)
        _run([*inside(home.router), "sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"])
        _run([*inside(home.router), "nft", "-f", "-"], _FIREWALL)
        return home

    def start(self, namespace, module, *arguments):
        """Run one of this package's helper programs until the lab closes."""
        command = [*inside(namespace), sys.executable, "-u", "-m", f"tests.support.nat.{module}"]
        process = subprocess.Popen(
            [*command, *map(str, arguments)],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._processes.append(process)
        return process

    def _namespace(self, role):
        name = f"{self._name}-{role}"
        _run(["ip", "netns", "add", name])
        self._namespaces.append(name)
        _ip(name, "link set lo up")
        return name

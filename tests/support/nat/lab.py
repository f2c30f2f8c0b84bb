"""A small internet of network namespaces, with no route to anything real.

    home 1 (192.168.1.11) -- router 1 (198.51.100.11) --+
    home 2 (192.168.1.12) -- router 2 (198.51.100.12) --+-- relay (198.51.100.1)

Each router masquerades what goes out and drops whatever comes in unasked. A LAN is apart from
all that: machines on one switch, with no router.
"""

import secrets
import shutil
import subprocess
import sys
from dataclasses import dataclass

from tests.support.links.relay_server import RelayServer
from tests.support.nat.packets import Capture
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
_NO_MULTICAST = """
table ip quiet {
    chain out { type filter hook output priority filter; ip daddr 224.0.0.0/4 drop; }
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
    _launcher: tuple = ()

    @property
    def prefix(self):
        return [*inside(self.machine), *self._launcher]

    def resolve_names_by(self, hosts_file):
        """`ip netns exec` gives each command mounts of its own, so nothing else sees this."""
        script = 'mount --bind "$0" /etc/hosts && exec "$@"'
        self._launcher = "sh", "-c", script, str(hosts_file)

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


@dataclass
class Machine:
    """A machine on a LAN."""

    machine: str
    address: str

    @property
    def prefix(self):
        return inside(self.machine)

    def change_address(self, address):
        prefix = "64 nodad" if ":" in address else "24"
        flush = "address flush dev eth0 scope global"
        _ip(self.machine, flush, f"address add {address}/{prefix} dev eth0")
        self.address = address

    def block_multicast(self):
        """As a firewall does: sending fails with an error."""
        _run([*self.prefix, "nft", "-f", "-"], _NO_MULTICAST)


class Lan:
    """Its machines are `network` with 11, 12 and so on at the end."""

    def __init__(self, new_namespace, network):
        self._new_namespace, self._network, self._machines = new_namespace, network, 0
        self.switch = new_namespace("switch")
        _ip(self.switch, "link add core type bridge mcast_snooping 0", "link set core up")

    def machine(self):
        self._machines += 1
        number = 10 + self._machines
        machine = Machine(self._new_namespace(f"machine{number}"), f"{self._network}{number}")
        self._plug(machine.machine, "eth0", number)
        machine.change_address(machine.address)
        return machine

    def attach(self, machine):
        """Give a machine of another LAN a second interface on this one."""
        self._machines += 1
        number = 10 + self._machines
        self._plug(machine.machine, "eth1", number)
        _ip(machine.machine, f"address add {self._network}{number}/24 dev eth1")

    def _plug(self, namespace, interface, number):
        _ip(
            self.switch,
            f"link add port{number} type veth peer name {interface} netns {namespace}",
            f"link set port{number} master core up",
        )
        _ip(namespace, f"link set {interface} up")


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

    def lan(self, network="192.168.7."):
        return Lan(lambda role: self._namespace(f"{role}-{len(self._namespaces)}"), network)

    def capture(self, path, lan=None):
        """Record all that crosses a LAN, or by default the internet, until the lab closes."""
        recorder = self.start(lan.switch if lan else self.internet, "capture", path)
        assert recorder.stdout.readline() == "ready\n"
        return Capture(path)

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

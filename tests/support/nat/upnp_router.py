"""A stand-in for a home router's UPnP service. Runs in a router's namespace of the lab.

Usage: upnp_router OUTSIDE_ADDRESS [fussy]. A fussy one has its first-choice port taken and
accepts only mappings that never expire. It prints a line for each mapping made or removed.
"""

import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from xml.etree import ElementTree

from netmesh.links.listener import DEFAULT_PORT
from tests.support.nat.lab import ROUTER_INSIDE

SSDP_GROUP = "239.255.255.250"
URN = "urn:schemas-upnp-org"
DESCRIPTION = f"""<?xml version="1.0"?><root xmlns="{URN}:device-1-0"><device>
<deviceType>{URN}:device:InternetGatewayDevice:1</deviceType><serviceList>
<service><serviceType>{URN}:service:WANCommonInterfaceConfig:1</serviceType>
<controlURL>/control</controlURL></service>
<service><serviceType>{URN}:service:WANIPConnection:1</serviceType>
<controlURL>/control</controlURL></service>
</serviceList></device></root>"""


class Control(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(200, DESCRIPTION)

    def do_POST(self):
        action = self.headers["SOAPAction"].strip('"').rpartition("#")[2]
        request = ElementTree.fromstring(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self._act(action, {element.tag: element.text for element in request.iter()})
        fields = "".join(f"<{name}>{value}</{name}>" for name, value in answer.items())
        body = f"<s:Envelope><s:Body><u:{action}Response>{fields}</u:{action}Response>"
        self._reply(500 if "errorCode" in answer else 200, body + "</s:Body></s:Envelope>")

    def _act(self, action, fields):
        port, lease = fields.get("NewExternalPort"), fields.get("NewLeaseDuration")
        if action == "AddPortMapping":
            if "fussy" in sys.argv and (port == str(DEFAULT_PORT) or lease != "0"):
                return {"errorCode": 718 if lease == "0" else 725}
            target = f"{fields['NewInternalClient']} . {fields['NewInternalPort']}"
            subprocess.run(
                ["nft", f"add element ip home ports {{ {port} : {target} }}"], check=True
            )
            print("mapped", port, lease)
        elif action == "DeletePortMapping":
            subprocess.run(["nft", f"delete element ip home ports {{ {port} }}"], check=True)
            print("removed", port)
        return {"NewConnectionStatus": "Connected", "NewExternalIPAddress": sys.argv[1]}

    def _reply(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def main():
    web = HTTPServer((ROUTER_INSIDE, 0), Control)
    threading.Thread(target=web.serve_forever, daemon=True).start()
    ssdp = socket.socket(type=socket.SOCK_DGRAM)
    ssdp.bind((SSDP_GROUP, 1900))
    membership = socket.inet_aton(SSDP_GROUP) + socket.inet_aton(ROUTER_INSIDE)
    ssdp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
    answer = (
        f"HTTP/1.1 200 OK\r\nST: {URN}:device:InternetGatewayDevice:1\r\nUSN: uuid:lab\r\n"
        f"LOCATION: http://{ROUTER_INSIDE}:{web.server_port}/root.xml\r\n\r\n"
    )
    print("ready")
    while True:
        ssdp.sendto(answer.encode(), ssdp.recvfrom(2048)[1])


if __name__ == "__main__":
    main()

"""Where the room finds this machine. It is read from the network adapters, with no request."""

import sys
from contextlib import suppress
from ipaddress import ip_address

import ifaddr
import segno
import streamlit as st

from .options import is_classroom

VIRTUAL = ("docker", "br-", "virbr", "veth", "vbox", "vmnet", "virtual", "tun", "utun", "wsl")


def network_addresses() -> list[str]:
    """The likeliest first: containers, virtual machines and VPNs have adapters too."""
    adapters = sorted(
        ifaddr.get_adapters(), key=lambda each: any(w in each.nice_name.lower() for w in VIRTUAL)
    )
    found = (ip_address(ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str))
    return [str(each) for each in found if not (each.is_loopback or each.is_link_local)]


def classroom_addresses() -> list[str]:
    """The app's addresses for students, if it is open to them."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = f"{st.get_option('server.baseUrlPath').strip('/')}/lessons".lstrip("/")
    hosts = network_addresses() if is_classroom() else []
    return [f"{scheme}://{host}:{st.get_option('server.port')}/{path}" for host in hosts]


def announce_classroom() -> None:
    if addresses := classroom_addresses():
        print("\n  Students join at", "\n  or, on another network, at ".join(addresses), end="\n\n")
        with suppress(UnicodeEncodeError):  # the Lessons page shows the code too
            segno.make_qr(addresses[0], error="l").terminal(compact=True)
    elif is_classroom():
        print("\n  This machine is on no network, so students cannot join yet.")
    sys.stdout.flush()

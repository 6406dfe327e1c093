"""Which of this machine's addresses a class in the same room is likeliest to reach."""

import ipaddress
import re
from collections.abc import Iterable

import ifaddr

# As Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(br-|bridge|cni|docker|flannel|ham|ipsec|lx[cd]|podman|ppp|tap|tun|utun|vbox|veth|virbr"
    r"|vmnet|wg|zt)|anyconnect|bluetooth|hyper-v|nordlynx|tailscale|tunnel|virtual|vmware|vpn"
    r"|wintun|wireguard|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan", re.IGNORECASE)
_NARROWEST_SHARED_PREFIX = 29  # A tunnel has room only for its two ends.


def likeliest_first(adapters: Iterable[ifaddr.Adapter]) -> dict[str, str]:
    """Return each IPv4 address that another machine might reach, with its adapter's name."""
    ranked = []
    for adapter in adapters:
        name = adapter.nice_name
        for ip in adapter.ips:
            address = ipaddress.ip_address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                is_tunnel = ip.network_prefix > _NARROWEST_SHARED_PREFIX
                flags = bool(_VIRTUAL.search(name)), is_tunnel, not _WIRELESS.search(name)
                ranked.append((flags, str(address), name))
    return {address: name for _, address, name in sorted(ranked)}

"""How the other computers in a room reach this one."""

import socket
from ipaddress import ip_address

import ifaddr


def own_names() -> list[str]:
    """Its IPv4 addresses, the likeliest first, then its names. No packet is sent to find them."""
    found = [
        (adapter.name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun")), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not (ip_address(each.ip).is_loopback or ip_address(each.ip).is_link_local)
    ]
    addresses = [address for _, address in sorted(found, key=lambda each: each[0])]
    name = socket.gethostname().lower()
    return [*addresses, name, f"{name.partition('.')[0]}.local"]

"""Which addresses a fetch may connect to."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from data.errors import FareclawError

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Special ranges that some supported Pythons still call global.
SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")))


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def literal(host: str) -> Address | None:
    """The address that `host` spells, if it is one: 2130706433 and 0x7f.1 are both 127.0.0.1."""
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.rstrip(".")))
    return None


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:  # an IPv4 address in IPv6 clothes
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in SPECIAL)


def checked(host: str, resolve: Resolver, *, allowed: bool) -> list[str]:
    """The host's addresses, looked up once. One that is not public spoils them all."""
    spelled = literal(host)
    addresses = [spelled] if spelled else [ip_address(found) for found in resolve(host)]
    if not allowed and not all(map(is_public, addresses)):
        raise FareclawError(
            "That leads to an address that is not public. The owner can allow a host in FARECLAW_FETCH_ALLOW."
        )
    return [str(address) for address in dict.fromkeys(addresses)]

"""Where a webhook may be sent: to public addresses, and to the networks that the operator names."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx

from bayesd.errors import InputError

Resolver = Callable[[str], Awaitable[Sequence[str]]]
Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = ip_network("2000::/3")  # leaves out NAT64 and other ways to wrap an IPv4 address
# Relays and protocol assignments, which some versions of Python call global.
_RELAYS = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")]


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


async def vetted_addresses(url: str, networks: Sequence[Network], resolve: Resolver) -> list[str]:
    """The addresses of a URL's host that may be used. Connect to these, and never to the name again."""
    try:
        parsed = httpx.URL(url)
        if parsed.userinfo or not parsed.host or (parsed.port or 0) not in range(2**16):
            raise httpx.InvalidURL("it needs a host and a valid port, and no user or password")
        async with asyncio.timeout(5):
            found = await resolve(parsed.raw_host.decode())
    except (httpx.InvalidURL, ValueError) as error:
        raise InputError("bad_url", f"The webhook's URL is not valid: {error}.") from None
    except OSError:
        raise InputError("unknown_host", f"The name '{parsed.host}' does not resolve.") from None
    if allowed := [address for address in found if _is_allowed(ip_address(address), networks)]:
        return allowed
    raise InputError(
        "private_address",
        f"'{parsed.host}' is not a public address.",
        hint="The operator can allow its network in BAYESD_WEBHOOK_NETWORKS.",
    )


def _is_allowed(address: IPv4Address | IPv6Address, networks: Sequence[Network]) -> bool:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in network for network in networks):
        return True
    unicast = address in _GLOBAL_UNICAST if address.version == 6 else not address.is_multicast
    return unicast and address.is_global and not any(address in relay for relay in _RELAYS)

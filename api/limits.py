"""The limits that an operator can set in the environment, and the counting behind those that are rates."""

import ipaddress
import math
import os
import threading
from collections import Counter
from functools import lru_cache
from time import monotonic

from django.core.exceptions import ImproperlyConfigured


def _setting(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or not int(text):
        raise ImproperlyConfigured(f'{name} must be a whole number above 0, and is "{text}".')
    return int(text)


class Rate:
    """At most so many in each window of time, from each address, in this process.

    Django's cache would cost a pickle for each request, and DRF's throttles a list as long as the rate.
    """

    def __init__(self, most: int, seconds: int) -> None:
        self.most, self._seconds = most, seconds
        self._counts: Counter[str] = Counter()
        self._ends = 0.0
        self._lock = threading.Lock()

    def wait_for(self, address: str) -> int:
        """Count one more. 0 if it may go ahead, or else the seconds until it may."""
        now, network = monotonic(), _network_of(address)
        with self._lock:
            if now >= self._ends:
                self._counts, self._ends = Counter(), now + self._seconds
            self._counts[network] += 1
            return math.ceil(self._ends - now) if self._counts[network] > self.most else 0


@lru_cache(maxsize=4096)
def _network_of(address: str) -> str:
    """With IPv6, one computer can use any address of its /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


MOST_SANDBOXES = _setting("KUBESANDBOX_MOST_SANDBOXES", 50_000)
REQUESTS = Rate(_setting("KUBESANDBOX_REQUESTS_PER_MINUTE", 30_000), 60)
NEW_SANDBOXES = Rate(_setting("KUBESANDBOX_SANDBOXES_PER_HOUR", 5000), 3600)

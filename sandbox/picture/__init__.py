"""The cluster as the page and the command line show it."""

from sandbox.picture.cluster import draw
from sandbox.picture.events import feed
from sandbox.picture.explanation import explain

__all__ = ["draw", "explain", "feed"]

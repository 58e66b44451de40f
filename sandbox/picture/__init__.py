"""The cluster as the page and the command line show it."""

from sandbox.picture.cluster import draw, with_rows_open
from sandbox.picture.events import feed
from sandbox.picture.explanation import explain

__all__ = ["draw", "explain", "feed", "with_rows_open"]

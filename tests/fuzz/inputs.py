"""Strategies for input that is nearly right, which reaches further into a parser than noise does."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "50"))
fuzzing = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

NUMBERS = ("0", "1", "9", "007", "1.5", ".", "-", "+", "1024", "9" * 19, "9" * 400, "9" * 5000, "٣", "²", "_")


def spliced(*pieces, most=12):
    """Text made of a language's own pieces, and a few strangers."""
    piece = st.sampled_from([*pieces * 3, *NUMBERS, " ", "\n", "\0", "é", "\ud800"])
    return st.lists(piece, max_size=most).map("".join)


def data(keys, leaves):
    scalars = st.sampled_from([None, True, 0, -1, 2**31, 2**63 - 1, 1.5, "", *leaves])
    return st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=3),
        max_leaves=10,
    )


@st.composite
def damaged(draw, original, patches):
    """Text or bytes with a few stretches replaced."""
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(original)))
        original = original[:start] + draw(patches) + original[start + draw(st.integers(0, 4)) :]
    return original

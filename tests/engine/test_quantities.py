from fractions import Fraction
from math import ceil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.engine.objects.quantity import Quantity, canonical

UNITS = {
    "m": Fraction(1, 1000),
    "": 1,
    "k": 10**3,
    "M": 10**6,
    "G": 10**9,
    "e3": 10**3,
    "Ki": 2**10,
    "Gi": 2**30,
}
numbers = st.decimals(0, 10**6, places=4).map(lambda number: f"{number:f}") | st.integers(0, 10**6).map(str)
units = st.sampled_from(list(UNITS))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@seeded
@given(numbers, units)
def test_a_quantity_is_exact_but_for_rounding_up_to_a_thousandth(number, unit):
    assert Quantity.parse(number + unit).milli == ceil(Fraction(number) * UNITS[unit] * 1000)


@seeded
@given(numbers, units)
def test_the_canonical_spelling_has_the_same_value(number, unit):
    assert Quantity.parse(canonical(number + unit)).milli == Quantity.parse(number + unit).milli


@pytest.mark.parametrize(
    ("one", "other", "total"),
    [("1Gi", "512Mi", "1536Mi"), ("1Gi", "1G", "2073741824"), ("0", "1Gi", "1Gi"), ("500m", "1.5", "2")],
)
def test_a_sum_is_spelled_like_its_first_term(one, other, total):
    assert str(Quantity.parse(one).plus(Quantity.parse(other))) == total


@pytest.mark.parametrize("text", ["1GB", "1e999999999", "9" * 5000, "١٢", "1\n"])
def test_what_is_no_quantity_or_absurdly_large_is_refused(text):
    with pytest.raises(ValueError, match="quantit"):
        Quantity.parse(text)

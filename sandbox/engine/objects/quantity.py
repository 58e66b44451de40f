"""Resource quantities, parsed and printed as the API server does."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Notation = Literal["decimal", "binary", "exponent"]

_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_DECIMAL_SUFFIX = {exponent: suffix for suffix, exponent in _DECIMAL.items()}
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_FORM = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?([eEinumkKMGTP]*[-+]?[0-9]*)")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]{1,2}")
_LONGEST = 100
_BAD_FORM = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"


class Quantity(NamedTuple):
    """An amount in thousandths, to which the API server rounds resources up, and how it was written."""

    milli: int
    notation: Notation = "decimal"
    kept_spelling: str = ""  # one that is not canonical, but that the API server leaves alone

    @staticmethod
    @lru_cache(maxsize=16384)
    def parse(text: str) -> Quantity:
        form = _FORM.fullmatch(text) if 0 < len(text) <= _LONGEST else None
        if not form:
            raise ValueError(_BAD_FORM)
        sign, whole, fraction, suffix = form.groups("")
        amount, exponent = int(whole + fraction or "0"), 3 - len(fraction)
        notation: Notation
        if suffix in _DECIMAL:
            notation, exponent = "decimal", exponent + _DECIMAL[suffix]
        elif suffix in _BINARY:
            notation, amount = "binary", amount << 10 * _BINARY.index(suffix)
        elif _EXPONENT.fullmatch(suffix):
            notation, exponent = "exponent", exponent + int(suffix[1:])
        else:
            raise ValueError("unable to parse quantity's suffix")
        milli = amount * 10**exponent if exponent >= 0 else -(-amount // 10**-exponent)
        if notation == "binary":
            milli = min(milli, (2**63 - 1) * 1000)
        quantity = Quantity(-milli if sign == "-" else milli, notation)
        if text != str(quantity) and _passes_for_canonical(whole.lstrip("0"), fraction, suffix):
            return quantity._replace(kept_spelling=text)
        return quantity

    @staticmethod
    def of_bytes(count: int) -> Quantity:
        return Quantity(count * 1000, "binary")

    @property
    def value(self) -> int:
        return -(-self.milli // 1000)

    def plus(self, other: Quantity, times: int = 1) -> Quantity:
        """A sum is written like its first term that is not zero."""
        return Quantity(self.milli + other.milli * times, self.notation if self.milli else other.notation)

    def __str__(self) -> str:
        amount = self.milli
        if self.kept_spelling or not amount:
            return self.kept_spelling or "0"
        if self.notation == "binary" and not amount % 1000 and abs(amount) >= 1024_000:
            amount, power = amount // 1000, 0
            while not amount % 1024 and power < len(_BINARY) - 1:
                amount, power = amount // 1024, power + 1
            return f"{amount}{_BINARY[power]}"
        exponent = -3
        while not amount % 1000 and (exponent < 18 or self.notation == "exponent"):
            amount, exponent = amount // 1000, exponent + 3
        if self.notation == "exponent":
            return f"{amount}e{exponent}" if exponent else str(amount)
        return f"{amount}{_DECIMAL_SUFFIX[exponent]}"


ZERO = Quantity(0)
ONE = Quantity(1000)
Amounts = dict[str, Quantity]


@lru_cache(maxsize=16384)
def canonical(text: str) -> str:
    """The spelling in which the API server gives a quantity back."""
    return str(Quantity.parse(text))


def _passes_for_canonical(whole: str, fraction: str, suffix: str) -> bool:
    """The API server's quick test, by which 1.125 and 1E3 stay as written, while 1.25 becomes 1250m."""
    if not whole:
        return False
    if suffix.endswith("i"):
        return not fraction and len(whole) + 3 * _BINARY.index(suffix) < 15 and int(whole) % 8 != 0
    scale = (_DECIMAL[suffix] if suffix in _DECIMAL else int(suffix[1:])) - len(fraction)
    digits = whole + fraction
    return len(digits) <= 18 and scale >= -3 and not scale % 3 and not digits.endswith("000")


def amounts(texts: dict[str, str] | None) -> Amounts:
    return {name: Quantity.parse(text) for name, text in texts.items()} if texts else {}


def spelled(values: Amounts) -> dict[str, str]:
    return {name: str(value) for name, value in values.items()}


def add_to(total: Amounts, more: Amounts, times: int = 1) -> None:
    for name, value in more.items():
        total[name] = total.get(name, ZERO).plus(value, times) if name in total or times != 1 else value


def raise_to(total: Amounts, other: Amounts) -> None:
    for name, value in other.items():
        if name not in total or value.milli > total[name].milli:
            total[name] = value


def whole_units(resource: str, value: Quantity) -> int:
    """Millicores for CPU, and bytes or pieces for the rest: what the scheduler and kubelet count in."""
    return value.milli if resource == "cpu" else value.value

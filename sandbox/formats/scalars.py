"""What an unquoted YAML word means to kubectl: YAML 1.1's booleans with Go's numbers, and no dates."""

import math
import re

Scalar = str | int | float | bool | None


def _spellings(words: str, meaning: Scalar) -> dict[str, Scalar]:
    return {spelled: meaning for word in words.split() for spelled in (word, word.title(), word.upper())}


_WORDS: dict[str, Scalar] = {
    "": None,
    **_spellings("~ null", None),
    **_spellings("y yes on true", True),
    **_spellings("n no off false", False),
    **_spellings(".inf +.inf", math.inf),
    **_spellings("-.inf", -math.inf),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
}
_NUMBER_STARTS = frozenset("+-.0123456789")
# Bounded, since longer runs of digits are past 64 bits anyway and int() is quadratic in them.
_INTEGER = re.compile(r"[-+]?(?:0x[0-9a-f]{1,64}|0o[0-7]{1,64}|0b[01]{1,64}|[1-9][0-9]{0,19})", re.IGNORECASE)
_BARE_OCTAL = re.compile(r"[-+]?0[0-7]{0,64}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
# Two oddities of kubectl's parser: `.5_` is text though `0.5_` is a number, and `0b-1` is -1.
_STRAY_UNDERSCORE = re.compile(r"(?<![0-9])_|_(?![0-9])")
_SIGN_INSIDE_BINARY = re.compile(r"^0b([-+])")
_INT64 = range(-(2**63), 2**63)


def resolve(word: str) -> Scalar:
    if word in _WORDS:
        return _WORDS[word]
    if word[0] not in _NUMBER_STARTS or (word[0] == "." and _STRAY_UNDERSCORE.search(word)):
        return word
    digits = _SIGN_INSIDE_BINARY.sub(r"\g<1>0b", word.replace("_", ""))
    if _INTEGER.fullmatch(digits) or _BARE_OCTAL.fullmatch(digits):
        integer = int(digits, 8 if _BARE_OCTAL.fullmatch(digits) else 0)
        if -(2**63) <= integer < 2**64:
            return as_number(integer)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return as_number(number)
    return word


def as_number(number: int | float) -> int | float:
    """JSON has one kind of number: a whole one is an integer as long as it fits 64 bits."""
    if not math.isfinite(number):
        return number
    return int(number) if number == int(number) and int(number) in _INT64 else float(number)

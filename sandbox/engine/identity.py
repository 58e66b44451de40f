"""Names, UIDs and digests."""

from hashlib import blake2b

import msgspec

_LETTERS = "bcdfghjklmnpqrstvwxz2456789"  # no vowels, so that no word is spelt by chance
_PAIRS = [a + b for a in _LETTERS for b in _LETTERS]
_LONGEST_PREFIX = 58
_sorted_encoding = msgspec.msgpack.Encoder(order="deterministic").encode


def generated_name(prefix: str, entropy: int) -> str:
    return (
        prefix[:_LONGEST_PREFIX]
        + _PAIRS[entropy % 729]
        + _PAIRS[entropy // 729 % 729]
        + _LETTERS[(entropy >> 32) % 27]
    )


def uid_of(entropy: int) -> str:
    digits = blake2b(entropy.to_bytes(8), digest_size=16).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-a{digits[17:20]}-{digits[20:]}"


def digest(value: object) -> int:
    """63 bits that depend on the content alone, and not on the order of keys."""
    return int.from_bytes(blake2b(_sorted_encoding(value), digest_size=8).digest()) >> 1


_HASH_LETTERS = str.maketrans("0123456789", "456789bcdf")


def template_hash(template: object, collisions: int = 0) -> str:
    """Looks like Kubernetes' own, which hashes a dump of Go structs and so cannot be reproduced."""
    return str(digest((template, collisions)) % 2**32).zfill(9).translate(_HASH_LETTERS)

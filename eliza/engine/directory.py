"""Weizenbaum's keyword directory: a mid-square hash, and buckets that chain what collides in them."""

from collections.abc import Iterator

from eliza.script.model import Script
from eliza.script.rules import Entry

BITS = 7  # 128 buckets, as in the paper
MAX_LOAD = 4  # entries per bucket, on average, past which the directory is made larger

# The IBM 7094's 6-bit character codes. A byte that it did not have keeps its low six bits.
_CODES = {
    **dict(zip(b"0123456789", range(10), strict=True)),
    **dict(zip(b"ABCDEFGHI", range(17, 26), strict=True)),
    **dict(zip(b"JKLMNOPQR", range(33, 42), strict=True)),
    **dict(zip(b"STUVWXYZ", range(50, 58), strict=True)),
    **dict(zip(b" ='+.)-$*/,(", (48, 11, 12, 16, 27, 28, 32, 43, 44, 49, 59, 60), strict=True)),
}
# Each code's two octal digits, one in each half of a byte, where `hex` will spell them out.
_HOLLERITH = bytes(code // 8 << 4 | code % 8 for code in [_CODES.get(byte, byte & 63) for byte in range(256)])


def cell(six_bytes: bytes) -> int:
    """Up to six characters as one 36-bit machine word, padded with spaces."""
    return int(six_bytes.ljust(6).translate(_HOLLERITH).hex(), 8)


def mid_square(datum: int, bits: int) -> int:
    """SLIP's HASH: the middle bits of the square of a machine word, less its sign bit."""
    magnitude = datum & (1 << 35) - 1
    return magnitude * magnitude >> 35 - bits // 2 & (1 << bits) - 1


class Directory:
    """A script's entries, filed by the hash of their words."""

    def __init__(self, script: Script) -> None:
        self.bits = BITS
        if len(script.entries) > MAX_LOAD << BITS:
            self.bits = len(script.entries).bit_length()
        self._buckets: list[list[tuple[str, Entry]]] = [[] for _ in range(1 << self.bits)]
        for key, entry in script._entries.items():
            self._buckets[_bucket(key, self.bits)].append((key, entry))

    def bucket_of(self, key: str) -> int:
        """The number of the bucket for a word in capitals."""
        return _bucket(key, self.bits)

    def find(self, key: str) -> Entry | None:
        """The entry for a word in capitals, which is compared with the words of one bucket only."""
        for filed, entry in self._buckets[_bucket(key, self.bits)]:
            if filed == key:
                return entry
        return None

    def buckets(self) -> Iterator[tuple[Entry, ...]]:
        """Each bucket's chain, from bucket 0 up."""
        return (tuple(entry for _, entry in bucket) for bucket in self._buckets)


_HASHED = 60  # characters of a word


def _bucket(key: str, bits: int) -> int:
    """The 1965 source hashes a word's first cell. In a large script many words start alike, so all cells count."""
    data = key[:_HASHED].encode("utf-8", "replace")
    datum = cell(data[:6])
    if bits > BITS:
        for start in range(6, len(data), 6):
            datum = datum * 1_000_003 + cell(data[start : start + 6])
    return mid_square(datum, bits)

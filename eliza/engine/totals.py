"""The totals of all cued entries, side by side in one integer, so that one addition adds to them all."""

from collections.abc import Iterable, Sequence


class Totals:
    """Each entry has a field of whole bytes. Its low bits count the cues found, and the rest add up their weights.

    A sum of packed cues may borrow between fields. Adding half a field's range to each, before reading, repays that.
    """

    def __init__(self, weights: Sequence[Sequence[int]]) -> None:
        """`weights` are those of each entry's cues."""
        self._count_bits = max(map(len, weights)).bit_length()
        self._beyond = max([sum(map(abs, own)) for own in weights]) + 1  # no total is this far from 0
        self._width = (self._count_bits + (4 * self._beyond).bit_length() + 7) // 8
        self._half, self.size = 1 << 8 * self._width - 1, self._width * len(weights)  # the size is in bytes
        self._ones = int.from_bytes((1).to_bytes(self._width, "little") * len(weights), "little")
        self._halves = self._ones * self._half

    def pack(self, cues: Iterable[tuple[int, int]]) -> int:
        """Some cues, each given as its entry and its weight."""
        return sum([(weight << self._count_bits) + 1 << 8 * self._width * entry for entry, weight in cues])

    def best_first(self, packed: int, least: int | None = None) -> dict[int, int]:
        """The total of each entry that has a cue in the sum, and reaches `least`."""
        least = -self._beyond if least is None else min(max(least, -self._beyond), self._beyond)
        packed += self._halves - self._ones * (least << self._count_bits)  # a field's top bit is now set if it reaches
        fields, tops = packed.to_bytes(self.size, "little"), (packed & self._halves).to_bytes(self.size, "little")
        found, end = [], 0
        while end := tops.find(0x80, end) + 1:
            field = int.from_bytes(fields[end - self._width : end], "little") - self._half
            above, count = divmod(field, 1 << self._count_bits)
            if count:
                found.append((-above, end // self._width - 1))
        return {entry: least - below for below, entry in sorted(found)}

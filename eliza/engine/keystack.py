"""The keystack. Its top is the end of a list."""

from collections.abc import Iterable

from eliza.engine.words import Raised


def keystack(raised: Iterable[Raised]) -> list[str]:
    """The paper's rule, which does not sort: a keyword that outranks all before it goes on top, any other below."""
    above: list[str] = []
    below: list[str] = []
    best = 0
    for rank, key in raised:
        if rank > best:
            above.append(key)
            best = rank
        else:
            below.append(key)
    below.reverse()
    below += above
    return below

"""The two ways to stack the keywords of a clause, which come with their ranks. The top of a stack is its end."""

from collections.abc import Sequence


def stack_1966(raised: Sequence[tuple[int, str]]) -> list[str]:
    """The paper's rule, which does not sort: a keyword that outranks all before it goes on top, any other below."""
    stack: list[str] = []  # top first, so that only a new highest rank shifts it
    best = 0
    for rank, key in raised:
        if rank > best:
            stack.insert(0, key)
            best = rank
        else:
            stack.append(key)
    stack.reverse()
    return stack


def sorted_stack(raised: Sequence[tuple[int, str]]) -> list[str]:
    """Each keyword once, with the highest rank on top, and of equals the earliest."""
    if len(raised) == 1:
        return [raised[0][1]]
    ranks = {}
    for rank, key in raised:
        ranks[key] = rank
    stack = list(ranks)
    stack.reverse()
    stack.sort(key=ranks.__getitem__)
    return stack

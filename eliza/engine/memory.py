"""MEMORY: what a sentence with its word leaves behind, to be said when a later one has no keyword."""

from eliza.engine.directory import cell, mid_square
from eliza.engine.state import State
from eliza.engine.words import Text


def chosen_pair(text: Text) -> int:
    """Which of the four pairs a text gets. The paper says at random; the 1965 source hashes its last cell."""
    data = text[-1].key.encode(errors="replace")
    return mid_square(cell(data[(len(data) - 1) // 6 * 6 :]), 2)


def is_time_to_recall(state: State) -> bool:
    """The paper speaks only of "a certain counting mechanism". The 1965 source recalls when LIMIT is 4."""
    return state.limit == 4 and bool(state.memories)

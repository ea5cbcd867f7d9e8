"""The mutation operators. Each makes at most one edit to a survey's draft, and only if it expects that to gain."""

from collections.abc import Callable

from evolve.genome.material import Material
from evolve.genome.operators import decompositions, keywords, reassemblies, topics, whole_input
from evolve.genome.operators.read_back import read_back
from evolve.genome.survey import Survey

Operator = Callable[[Survey], None]

_ON_KEYWORDS = (keywords.add_keyword, keywords.drop_keyword, keywords.rerank_keyword)
_EVERYWHERE = (
    keywords.group_synonyms,
    decompositions.add_decomposition,
    decompositions.drop_decomposition,
    decompositions.tighten_decomposition,
    decompositions.loosen_decomposition,
    decompositions.reorder_decompositions,
    reassemblies.replace_reassemblies,
)
_NOT_FOR_LABELS = (
    reassemblies.add_reassembly,
    reassemblies.drop_reassembly,
    reassemblies.reword_reassembly,
    reassemblies.reorder_reassemblies,
    reassemblies.change_none,
    reassemblies.change_memory,
)
_NOT_IN_1966 = (topics.add_topic, topics.change_topic, topics.follow_topic, whole_input.answer_break)


def operators_for(material: Material) -> dict[str, Operator]:
    """Those that the starting script's dialect and the scorer leave something to do.

    A keyword is heard only in the first clause that has one. So where the script has little to lose by it, new words
    are sought in the whole input instead.
    """
    modern = material.start.settings.extended and not material.literal
    chosen: list[Operator] = [whole_input.add_cue, read_back] if modern and material.is_sparse else [*_ON_KEYWORDS]
    chosen += _EVERYWHERE + _NOT_FOR_LABELS * (not material.literal) + _NOT_IN_1966 * modern
    return {operator.__name__: operator for operator in chosen}

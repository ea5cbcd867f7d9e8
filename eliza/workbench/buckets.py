"""The keyword directory, described for a classroom."""

from collections.abc import Iterable, Iterator

from eliza.engine.directory import Directory
from eliza.script.model import Script
from eliza.workbench.options import counted


def listing(directory: Directory, *, empty_too: bool) -> Iterator[str]:
    """Each bucket's number and chain, then how evenly the hash has spread them."""
    buckets = list(directory.buckets())
    for number, chain in enumerate(buckets):
        if chain or empty_too:
            yield f"{number:{len(str(len(buckets)))}}  {', '.join(entry.word for entry in chain)}".rstrip()
    sizes = [len(chain) for chain in buckets if chain]
    yield ""
    yield f"entries: {sum(sizes):,}"
    yield f"buckets: {len(buckets):,}, by a {directory.bits}-bit mid-square hash; {len(sizes):,} in use"
    yield f"longest chain: {max(sizes, default=0)}"
    yield f"comparisons for a word with no entry: {sum(sizes) / len(buckets):.2f} on average"


def lookup(script: Script, directory: Directory, texts: Iterable[str]) -> Iterator[str]:
    buckets = list(directory.buckets())
    for token in (token for text in texts for token in script.settings.spelling.cut(text)):
        key = script.settings.key(token.lstrip(" "))
        number, found = directory.bucket_of(key), directory.find(key)
        chain = buckets[number]
        compared = chain[: chain.index(found) + 1] if found else chain
        words = f" ({', '.join(entry.word for entry in compared)})" if compared else ""
        outcome = "no entry" if not found else f"a keyword of rank {found.rank}" if found.is_keyword else "an entry"
        yield f"{key}: bucket {number}, {counted(len(compared), 'comparison')}{words}: {outcome}"

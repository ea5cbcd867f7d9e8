"""Links that are certain to go round for ever."""

from collections import defaultdict
from collections.abc import Iterator

from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.rules import Entry, Link, Pre, Remember
from eliza.workbench.lint.shadows import holds_on, is_catch_all

MAX_HOPS = 20  # followed from one rule, and named in one message
_FIX = "give one of them a reply, or link elsewhere"


def loops(script: Script) -> Iterator[Fault]:
    trapped = _trapped(script)
    seen: set[str] = set()
    for word in trapped:
        path: list[str] = []
        while word not in seen:
            seen.add(word)
            path.append(word)
            word = script.settings.key(trapped[word][1][0].target)
        if word in path:
            ring = [trapped[each] for each in path[path.index(word) :]]
            yield _loop(ring[0][1][0], [entry for entry, _ in ring])
    for entry in script.entries:
        if script.settings.key(entry.word) not in trapped:
            yield from _returning_rules(script, entry)


def _loop(link: Link, ring: list[Entry]) -> Fault:
    names = [shown(entry.word) for entry in ring[:MAX_HOPS]] + ["…"] * (len(ring) > MAX_HOPS)
    return Fault.at(link.note, f"these links loop and never reply: {' → '.join([*names, names[0]])}", _FIX)


def _only_links(entry: Entry) -> list[Link]:
    """The links that a keyword may follow, if it follows one whatever the text; else none."""
    links: list[Link] = []
    for rule in entry.rules:
        for action in rule.actions:
            if isinstance(action, Link | Pre):
                links.append(action if isinstance(action, Link) else action.link)
            elif not isinstance(action, Remember):
                return []
        if is_catch_all(rule):
            return links
    return [*links, entry.link] if entry.link else []


def _trapped(script: Script) -> dict[str, tuple[Entry, list[Link]]]:
    """The keywords from which every way leads to another of them."""
    key = script.settings.key
    trapped = {key(entry.word): (entry, links) for entry in script.entries if (links := _only_links(entry))}
    sources = defaultdict(list)
    for word, (_, links) in trapped.items():
        for link in links:
            sources[key(link.target)].append(word)
    free = [word for word in sources if word not in trapped]
    while free:
        free += [word for word in sources[free.pop()] if trapped.pop(word, None)]
    return trapped


def _returning_rules(script: Script, entry: Entry) -> Iterator[Fault]:
    """Rules that only hand the same text back to their own keyword, where it meets the same rule."""
    for rule in entry.rules:
        if not holds_on(rule):
            return  # its next action may be a reply
        links = [action for action in rule.actions if isinstance(action, Link)]
        if links and len(links) == len(rule.actions) and not rule.has_effects:
            rings = [_ring(script, entry, link) for link in links]
            if all(rings):
                yield _loop(links[0], rings[0])


def _ring(script: Script, start: Entry, link: Link | None) -> list[Entry]:
    """The keywords through which a link comes straight back to `start`, if it does."""
    ring = [start]
    while link and len(ring) <= MAX_HOPS and (entry := script.entry(link.target)):
        if entry is start:
            return ring
        ring.append(entry)
        link = entry.link
        if entry.rules:
            first = entry.rules[0]
            forwards = first.pattern == (0,) and len(first.actions) == 1 and not (first.is_guarded or first.has_effects)
            link = first.actions[0] if forwards and isinstance(first.actions[0], Link) else None
    return []

"""The informant: an ordinary ELIZA script whose reply to a question is a label, such as `not w` or `refuse compound`.

The script never sees the sheet. It says what was asked, and the game says whether that is so.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from eliza import Conversation, Script, ScriptError, format_script, load, parse
from eliza.quest.cues import Tags, completed_facts, idle_words, tagged_cues
from eliza.quest.errors import QuestError
from eliza.quest.puzzle import Literal
from eliza.quest.story import REFUSALS, Fact, Story

_QUESTION = """
; Every cue leads here. A keyword with a colon in it cannot be typed.
; What cannot be asked is refused, and what is beside the point is dropped.
(read:question 50
    ((0 (/ solution) 0) (refuse solution))
    ((0 (/ open) 0) (refuse unclear))
    ; "By train rather than by bus" asks about the train, and "by bus rather than by train" denies it.
    ((0 (/ not) 0 (/ {topics}) 0 (/ contrast) 0 (/ {topics}) 0) (refuse compound))
    {contrasts}
    ((0 (/ {topics}) 0 (/ contrast) 0) (PRE (1 2 3) (=read:question)))
    (((/ contrast) 0 (/ pause) 1 0) (PRE (4 5) (=read:question)))
    ; In "I can't recall, was it locked?" the negation belongs to another clause.
    ((0 (/ not joins either) 0 (/ pause) 0 (/ {topics}) 0) (=read:preamble))
    ((0) (=read:topic)))
(read:preamble
    ((0 (/ {topics}) 0 (/ pause) 0 (/ {topics}) 0) (=read:topic))
    ((0 (/ pause) 0) (PRE (3) (=read:question))))
"""

_POLARITY = """
({keyword}
    ((0 (/ untrue) 0 (/ not contrast) 0) ({same} {name}))
    ((0 (/ not untrue) 0 (/ not untrue contrast) 0) (NEWKEY))
    ((0 (/ not untrue contrast) 0) ({opposite} {name}))
    ((0) ({same} {name})))
"""


class Informant:
    """Reads each question on its own: no state passes from one to the next, so one informant serves many games."""

    def __init__(self, story: Story, script: Script) -> None:
        self._start = Conversation(script)
        self._readings = {label(reading): reading for reading in (*story.literals, *REFUSALS)}

    def read(self, question: str) -> str:
        """A literal, or one of REFUSALS. Any reply that is no label asks for a rewording."""
        reply = self._start.copy().reply(question)
        return self._readings.get(" ".join(reply.lower().split()).rstrip(".!"), "unclear")


def label(reading: str) -> str:
    """What a script replies for a literal or a refusal."""
    if reading in REFUSALS:
        return f"refuse {reading}"
    literal = Literal.read(reading)
    return f"{'fact' if literal.value else 'not'} {literal.fact}"


def informant_for(story: Story, script: str | os.PathLike[str] | None = None) -> Informant:
    """The informant in that file, or the one that the story names, or else one made from the story's words."""
    path = script or story.informant
    informant = Informant(story, load(path) if path else build_script(story))
    if path and all(informant.read(fact.question) in REFUSALS for fact in story.facts.values()):
        name, fact = next(iter(story.facts.items()))
        raise QuestError(
            f"{path}: not an informant for {story.name}: it should reply {label(name)!r} to {fact.question!r}. "
            f"Start from `eliza quest informant {story.name}`"
        )
    return informant


def misreadings(story: Story, informant: Informant) -> Iterator[str]:
    """Each of the story's own wordings that its informant gets wrong."""
    for name, fact in story.facts.items():
        for text, expected in ((fact.question, name), (fact.yes, name), (fact.no, f"~{name}")):
            if (reading := informant.read(text)) != expected:
                yield f"facts.{name}: the informant takes {text!r} for {label(reading)!r}, not {label(expected)!r}"


def write_script(story: Story) -> str:
    return format_script(build_script(story))


def build_script(story: Story) -> Script:
    """The language's grammar, then the story's cues, then the rules that turn tags into a label."""
    facts = completed_facts(story)
    cues = tagged_cues(story, facts)
    classes = {tag: words for tag, words in idle_words(story, cues).items() if words}
    used = {tag for tags in cues.values() for tag in tags} | classes.keys()
    parts = [
        story.language.grammar,
        *_rewrites(cues),
        *(f"(@words (@tag {tag}) {' '.join(map(_element, words))})" for tag, words in classes.items()),
        _QUESTION.format(topics=" ".join(f"about-{name}" for name in facts), contrasts="\n".join(_contrasts(story))),
        "(read:topic " + " ".join(f"((0 (/ about-{name}) 0) (=ask:{name}))" for name in facts) + " ((0) (NEWKEY)))",
        *(part for name in facts for part in _entries(name, facts, used)),
        "(NONE ((0) (refuse unclear)))",
    ]
    try:
        return parse("\n".join(parts), f"the grammar of {story.language.code}.toml")
    except ScriptError as error:
        raise QuestError(f"{story.path}: no informant can be made: {error}") from error


def _rewrites(cues: Mapping[str, Tags]) -> Iterator[str]:
    groups: defaultdict[Tags, list[str]] = defaultdict(list)
    for cue, tags in cues.items():
        groups[tags].append(cue)
    yield "\n; The story's cues. To teach the informant a word or a phrase, add it beside those that mean the same."
    for tags, members in sorted(groups.items()):
        raises = any(tag == "solution" or tag.startswith("about-") for tag in tags)
        options = f"(@tag {' '.join(tags)})" * bool(tags) + " (@key read:question)" * raises
        rules = (f"({' '.join(map(_element, cue.split()))})" for cue in members)
        yield f"(@rewrite {options} {' '.join(rules)})"


def _contrasts(story: Story) -> Iterator[str]:
    """To ask "A and not B" is to ask two things, unless the premises say that A rules B out."""
    for name in story.facts:
        both = (other for other in story.facts if other != name and any(story.puzzle.after({name: True, other: True})))
        if others := " ".join(f"about-{other}" for other in both):
            yield f"((0 (/ about-{name}) 0 (/ contrast) 0 (/ {others}) 0) (refuse compound))"


def _element(word: str) -> str:
    return f"{word[:-1]}-" if word.endswith("*") else '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _entries(name: str, facts: Mapping[str, Fact], used: set[str]) -> Iterator[str]:
    """The keyword that weighs the cues of one fact, and those that allow for other matters and for negation."""

    def group(*tags: str) -> str:
        known = [tag for tag in tags if tag in used]
        return f"(/ {' '.join(known)})" if known else ""

    about, others = group(f"about-{name}"), group(*(f"about-{other}" for other in facts if other != name))
    says, denies, hints, doubts = (
        group(f"{verb}-{name}{manner}") for manner in ("", "-weakly") for verb in ("says", "denies")
    )
    any_says, any_denies = (group(f"{verb}-{name}", f"{verb}-{name}-weakly") for verb in ("says", "denies"))
    affirm, deny, again = f"(=affirm:{name})", f"(=deny:{name})", f"(PRE (1 2 5) (=ask:{name}))"
    compound, unsure = "(refuse compound)", "(NEWKEY)"
    alike, joins = any_says if facts[name].says else about, "(/ joins either)"
    rules = [
        (["0", others, "0"], compound),
        (["0", any_denies, joins, any_denies, "0"], again),
        (["0", any_denies, joins, alike, "0"], compound),
        (["0", alike, joins, any_denies, "0"], compound),
        (["0", alike, joins, alike, "0"], again),  # "cracked or broken"
        (["0", "(/ joins)", "0"], compound),
        (["0", about, "(/ either)", "1", "0"], compound),
        (["0", "(/ either)", "1", "0", "(/ either)", "1", "0"], compound),
        (["0", f"(/ aside {f'unless-{name}' * bool(facts[name].unless)})", "0"], "(refuse unclear)"),
        (["0", denies, "0", "(/ not)", "0", any_says or about, "0"], f"(not {name})"),  # "clean, with no dust"
        (["0", says, "0", "(/ not)", "0", denies, "0"], f"(fact {name})"),
    ]
    if not facts[name].says:  # naming the fact is enough, unless the question is plainly about something else
        described = ["0", about, "0", group("quality")]
        for idle in (["0", group("matter"), "0"], described, [*described, "(/ pause)", "0"]):
            rules.append((idle, f"(=idle:{name})"))
    weighing = len(rules)
    for pro, contra in ((says, denies), (hints, doubts)):
        rules += [(["0", pro, "0", contra, "0"], unsure), (["0", contra, "0", pro, "0"], unsure)]
        rules += [(["0", pro, "0"], affirm), (["0", contra, "0"], deny)]
    rules.append((["0"], unsure if facts[name].says else affirm))
    yield f"\n; {' '.join(facts[name].question.split())}\n{_keyword(f'ask:{name}', rules)}"
    if not facts[name].says and group("matter", "quality"):
        anchored = (["0", group("anchor"), "0"], ["0", about, "0", about, "0"])
        yield _keyword(f"idle:{name}", [*((each, f"(=weigh:{name})") for each in anchored), (["0"], unsure)])
        yield _keyword(f"weigh:{name}", rules[weighing:])
    yield _POLARITY.format(keyword=f"affirm:{name}", name=name, same="fact", opposite="not")
    if any_denies:
        yield _POLARITY.format(keyword=f"deny:{name}", name=name, same="not", opposite="fact")


def _keyword(name: str, rules: Iterable[tuple[list[str], str]]) -> str:
    """A rule that looks for a tag which no word has is left out."""
    lines = (f"(({' '.join(pattern)}) {action})" for pattern, action in rules if all(pattern))
    return f"({name} {' '.join(lines)})"

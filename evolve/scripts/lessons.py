"""Replies given with /teach. Each becomes an entry of the owner's, for inputs that have most of its input's words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from eliza import Conversation, Script, tokenise, validate
from eliza.corpus import Exchange
from eliza.files import Warn
from eliza.model import Cue, Entry, Note, Rule, Template, verbatim
from evolve.scripts.compiling import condition, in_capitals
from evolve.scripts.policy import ALWAYS, Sign
from evolve.text.words import EDGE, STEM, is_word, lower, words

_TOTAL = 400  # of a lesson's cues; so large that its own input is never lost to a learned answer
_LIKE = 0.6  # the share of that which a like input has
_TELLING = 8  # how many small words a telling one is worth


def taught(script: Script, lessons: Iterable[Exchange], warn: Warn) -> Script:
    lessons = list({words(each.user): each for each in lessons if words(each.user)}.values())
    for lesson in lessons:
        script = (_cued if script.settings.extended else _as_in_1966)(script, lesson)
    script = validate(
        script if script.settings.extended else replace(script, settings=replace(script.settings, cued_rank=None))
    )
    for lesson in lessons:
        if words(Conversation(script).reply(lesson.user).replace("#", "")) != words(lesson.reply):
            warn(f'the reply taught for "{lesson.user}" will not be given: a locked or high-ranking entry comes first')
    return script


def _cued(script: Script, lesson: Exchange) -> Script:
    """A word is telling unless it is short, or the script's own replies keep using it."""
    settings = script.settings
    rules = (*script.none_rules, *(rule for entry in script.entries if not entry.cues for rule in entry.rules))
    items = (item for rule in rules for each in rule.actions if isinstance(each, Template) for item in each.items)
    usual = Counter(word for item in items if isinstance(item, str) for word in words(item))
    tokens = [lower(token) for token in tokenise(lesson.user, settings)]
    typed = [token for token in tokens if is_word(token)] or tokens
    telling = [word for word in dict.fromkeys(typed) if len(word) >= STEM and usual[word] <= len(rules) / 20]
    shares = {_sign(word): _TELLING if word in telling else 1 for word in typed}
    if len(telling) < 2:  # one word must not be enough, so it takes the others, and the input's two ends
        shares = dict.fromkeys([*shares, Sign("phrase", (EDGE, typed[0])), Sign("phrase", (typed[-1], EDGE))], 1)
    like = _LIKE if len(telling) > 1 else 1 - 1.5 / (len(shares) + 1)
    weights = {sign: max(1, round(_TOTAL * share / sum(shares.values()))) for sign, share in shares.items()}
    weights[ALWAYS] = settings.threshold + settings.per_word * len(typed) - round(like * sum(weights.values()))
    cues = tuple(Cue(weights[sign], condition(sign)) for sign in sorted(weights, key=lambda sign: -weights[sign]))
    others = tuple(entry for entry in script.entries if entry.cues != cues)
    name = "-".join(["taught", *(word for word in telling or typed if word.isalpha())][:3])
    while any(settings.key(entry.word) == settings.key(name) for entry in others) or "-" not in name:
        name += "-too"
    note = Note(comments=("", "; Taught, for inputs like: " + " ".join(lesson.user.split())))
    return replace(
        script, entries=(*others, Entry(name, (Rule((0,), (verbatim(lesson.reply),)),), cues=cues, note=note))
    )


def _sign(word: str) -> Sign:
    return (
        Sign("stem", (word[: max(STEM + 1, len(word) - 2)],))
        if word.isalpha() and len(word) > STEM
        else Sign("word", (word,))
    )


def _as_in_1966(script: Script, lesson: Exchange) -> Script:
    """A rule for the input's longest words, under the keyword that takes it, or else under the longest."""
    trace = Conversation(script).trace(lesson.user.rstrip(".?! "))
    clause = [word for word in trace.clause if word.isalpha()]
    if not clause:
        return script
    longest = sorted(dict.fromkeys(clause), key=lambda word: -len(word))[:3]
    pattern = (0, *(each for word in sorted(longest, key=clause.index) for each in (word, 0)))
    word = trace.keystack[0] if trace.keystack else longest[0]
    entry = script.entry(word) or Entry(word)
    rules = entry.rules if entry.is_keyword else (Rule((0,), script.none.actions),)
    new = replace(entry, rules=(Rule(pattern, (in_capitals(lesson.reply),)), *rules))
    entries = tuple(new if each is entry else each for each in script.entries)
    return replace(script, entries=entries if script.entry(word) else (*entries, new))

"""A script made ready to run: each stage, built once and shared by all its conversations."""

from functools import cached_property
from itertools import chain

from eliza.engine.compounds import Compounds, substitutions
from eliza.engine.cues import Cues
from eliza.engine.effects import Effects, Guards
from eliza.engine.keywords import NONE_KEY, Keyword, Keywords, Transformation
from eliza.engine.lexicon import Lexicon
from eliza.engine.locks import Locks
from eliza.engine.rewrites import Rewriter
from eliza.engine.scan import Dictionary
from eliza.engine.shortlist import Places, Shortlist
from eliza.engine.stretching import Stretching
from eliza.engine.tables import Tables
from eliza.engine.trace import Kind
from eliza.engine.wording import Wording
from eliza.engine.words import Memo, Reading, Word
from eliza.script.model import Script
from eliza.script.rules import NONE
from eliza.script.tokens import Tokeniser


class Machine:
    """It holds nothing that belongs to a conversation."""

    def __init__(self, script: Script, *, memo: bool) -> None:
        self._script, settings = script, script.settings
        self.lexicon = lexicon = Lexicon(script, memo=memo)
        self.locks = Locks(script, memo=memo)
        self.locked = [Transformation(entry.rule, settings, "locked", "", at) for at, entry in enumerate(script.locked)]
        tables = Tables(script.tables, settings)
        groups = [*(each for each in script.rewrites if not each.echo), substitutions(script, lexicon)]
        self._rewriter = Rewriter(groups, lexicon, tables, memo=memo)
        self._compounds = Compounds(script, lexicon, memo=memo)
        has_cues = any(entry.cues for entry in script.entries)
        self.cues = Cues(script, lambda key: lexicon.word(" " + key).marks, memo=memo) if has_cues else None
        self.keywords = Keywords(script, lexicon.directory)
        self.before_none = self._number_none(script)
        self.stretching = Memo[Transformation, Stretching](lambda it: Stretching(it.rule.pattern, lexicon.tokeniser))
        self.places = Places(lexicon.tokeniser)
        self.shortlist = Memo[Keyword, Shortlist](lambda it: Shortlist(it.rules, self.places)).__getitem__
        self.guards = Memo[Transformation, Guards](lambda it: Guards(it.rule, settings)).__getitem__
        self.effects = Memo[Transformation, Effects | None](
            lambda it: Effects(it.rule, settings) if it.rule.has_effects else None
        ).__getitem__
        self.speaker = Memo(self._speaker).__getitem__
        echoes = Rewriter([each for each in script.rewrites if each.echo], lexicon, tables, memo=memo)
        self.wording = Wording(lexicon, tables, echoes, memo=memo)
        # The 1966 notation has no form that fills any of those stages, so the interpreter alone gives the same replies.
        self.bare = None if settings.extended else Dictionary(script, memo=memo)

    def rewrite(self, typed: list[Reading]) -> list[Reading]:
        """A reading for each of those typed, after rewrites and compounds."""
        readings = self._rewriter.rewrite(typed) if self._rewriter else typed.copy()
        if self._compounds:
            self._compounds.apply(typed, readings)
        return readings

    def as_typed(self, typed: list[Reading]) -> tuple[list[Word], list[int] | range]:
        """The words that locks and cues see, with every elision parted, and the place of each among the readings."""
        if not self.lexicon.settings.elisions:
            return [reading.typed[0] for reading in typed], range(len(typed))
        parted = [self._parting.cut(reading.typed[0].token) for reading in typed]
        return list(map(self.lexicon.word, chain(*parted))), [at for at, own in enumerate(parted) for _ in own]

    @cached_property
    def slot_names(self) -> dict[str, str]:
        """The first spelling of each, by key."""
        script = self._script
        rules = chain(*(entry.rules for entry in script.entries), script.none_rules, (it.rule for it in self.locked))
        return {script.settings.key(name): name for name in reversed([name for it in rules for name, _ in it.stores])}

    @cached_property
    def _parting(self) -> Tokeniser:
        return Tokeniser(self._script.settings)

    def _number_none(self, script: Script) -> list[str]:
        """Each rule of NONE becomes a keyword of its own, so that it can give way to the next."""
        keys = [f"{NONE_KEY} {index}" for index in range(len(script.before_none))]
        for index, (key, rule) in enumerate(zip([*keys, NONE_KEY], script.none_rules, strict=True)):
            own = Transformation(rule, script.settings, "none", "", index)
            own.name = f"none {len(keys) - index}"  # so that the last keeps its cursor when rules are put before it
            self.keywords[key] = Keyword("NONE", [own])
        return keys

    def _speaker(self, source: tuple[Kind, str]) -> str:
        """What `@after` knows a reply by, from the kind and the keyword of its source."""
        kind, keyword = source
        return {"keyword": self._script.settings.key(keyword), "none": NONE}.get(kind, "")


def machine_of(script: Script, *, memo: bool = True) -> Machine:
    """The one machine that all conversations with this script share."""
    machine: Machine | None = script._derived.get((Machine, memo))
    if machine is None:
        machine = script._derived[Machine, memo] = Machine(script, memo=memo)
    return machine

"""Formulas of classical propositional logic: reading and printing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from eliza.quest.errors import QuestError

MAX_LENGTH = 10_000
MAX_NESTING = 200
ATOM = r"[a-z][a-z0-9_]*"

_GRAMMAR = rf"""
    ?iff: implies | iff IFF implies     -> binary
    ?implies: or | or IMPLIES implies   -> binary
    ?or: and | or OR and                -> binary
    ?and: unit | and AND unit           -> binary
    ?unit: "(" iff ")"
         | "~" unit                     -> negation
         | ATOM                         -> atom
    IFF: "<->"
    IMPLIES: "->"
    OR: "|"
    AND: "&"
    ATOM: /{ATOM}/
    %ignore /\s+/
"""


@dataclass(frozen=True)
class Formula:
    """An atom (a name with no operands), or a connective with its operands."""

    symbol: str
    operands: tuple["Formula", ...] = ()
    nesting: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        match self.operands:
            case (left, right):
                return f"({left} {self.symbol} {right})"
            case (operand,):
                return f"~{operand}"
        return self.symbol

    def atoms(self) -> Iterator[str]:
        """The atoms from left to right, with repeats."""
        if not self.operands:
            yield self.symbol
        for operand in self.operands:
            yield from operand.atoms()


def parse(text: str) -> Formula:
    """The formula that the text spells. From tightest to loosest, the connectives are ~ & | -> <->."""
    if len(text) > MAX_LENGTH:
        raise QuestError(f"a formula of {len(text):,} characters is past the limit of {MAX_LENGTH:,}")
    try:
        formula = _parser().parse(text)
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = error.pos_in_stream or 0
        fault = "ends too soon" if at_end else f"has an unexpected {text[position]!r} at character {position + 1}"
        raise QuestError(f"the formula {text!r} {fault}. Use lower-case atoms, brackets and ~ & | -> <->") from error
    assert isinstance(formula, Formula)
    return formula


@v_args(inline=True)
class _Build(Transformer[Token, Formula]):
    def atom(self, name: Token) -> Formula:
        return Formula(str(name))

    def negation(self, operand: Formula) -> Formula:
        return _compound("~", operand)

    def binary(self, left: Formula, connective: Token, right: Formula) -> Formula:
        return _compound(str(connective), left, right)


def _compound(symbol: str, *operands: Formula) -> Formula:
    nesting = 1 + max(operand.nesting for operand in operands)
    if nesting > MAX_NESTING:
        raise QuestError(f"a formula is nested deeper than the limit of {MAX_NESTING} connectives")
    return Formula(symbol, operands, nesting)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="iff", parser="lalr", transformer=_Build())

"""Lays bracketed forms out on lines, with their comments, keeping together what the author kept on one line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from eliza.script.note import Note

WIDTH = 120
INDENT = "    "
_UNBROKEN = 90  # a group or a phrase no longer than this stays on one line
_ALIGNED = 80  # remarks after neighbouring lines no longer than this start in one column


class Block(NamedTuple):
    """A form to print: the chunks of text that open it, then the forms inside it.

    A line may break between any two chunks, and does at a Note. It then goes on further in, by `hanging`.
    """

    chunks: Sequence[str | Note]
    note: Note = Note()
    children: "Sequence[Block]" = ()
    bracketed: bool = True
    hanging: str = INDENT


class _Word(str):
    """A bare member of a list. Words that run over their line join the next, as in a paragraph."""


class _Line(NamedTuple):
    """The remark is kept apart, since brackets may yet close before it."""

    text: str
    remark: str = ""


def lay_out(blocks: Sequence[Block], closing: Note) -> str:
    printed = []
    for has_remark, run in groupby([*_siblings(blocks, ""), *_comments(closing, "")], lambda line: bool(line.remark)):
        lines = list(run)
        column = max((len(text) for text, _ in lines if len(text) <= _ALIGNED), default=0)
        printed += [f"{text:{column}}  {remark}\n" if has_remark else f"{text}\n" for text, remark in lines]
    return "".join(printed).lstrip("\n")


def in_rows(members: Sequence[Sequence[str]], notes: Sequence[Note]) -> list[str | Note]:
    """The chunks of a form's members, on the lines where they were written if they are still as many."""
    chunks: list[str | Note] = []
    for member, note in zip(members, notes if len(notes) == len(members) else [Note()] * len(members), strict=True):
        chunks += [note] * bool(note.line)
        chunks += member if member[0].startswith("(") else map(_Word, member)
    return chunks


def in_brackets(chunks: Sequence[str]) -> list[str]:
    """The chunks with brackets round them: as one chunk, unless it would be so long that a line may need to break."""
    pieces = f"({chr(0).join(chunks)})".split(chr(0))
    return [whole] if len(whole := " ".join(pieces)) <= _UNBROKEN else pieces


def flat(block: Block) -> str:
    """The form on one line, without comments."""
    texts = [chunk for chunk in block.chunks if isinstance(chunk, str)]
    inside = " ".join([*texts, *map(flat, block.children)])
    return f"({inside})" if block.bracketed else inside


def _comments(note: Note, indent: str) -> list[_Line]:
    return [_Line(comment and indent + comment) for comment in note.comments]


def _siblings(blocks: Sequence[Block], indent: str) -> list[_Line]:
    lines: list[_Line] = []
    open_line = 0  # the source line whose later forms may still join the last line
    for block in blocks:
        note, own = block.note, _lines(block, indent)
        is_one_line = len(own) == 1 and "\n" not in own[0].text and block.bracketed
        if is_one_line and note.line == open_line != 0 and not note.comments and not own[0].remark:
            joined = f"{lines[-1].text} {own[0].text[len(indent) :]}"
            if len(joined) <= WIDTH:
                lines[-1] = lines[-1]._replace(text=joined)
                continue
        if not indent and not note.line and not note.comments and lines:
            lines.append(_Line(""))
        lines += _comments(note, indent) + own
        open_line = note.line if is_one_line else 0
    return lines


def _lines(block: Block, indent: str) -> list[_Line]:
    if block.bracketed and _fits_one_line(block) and len(whole := indent + flat(block)) <= WIDTH:
        return [_Line(whole, block.note.remark)]
    lines = [*_wrapped(block, indent), *_siblings(block.children, indent + INDENT)]
    lines[-1] = lines[-1]._replace(text=lines[-1].text + ")" * block.bracketed)
    return lines


def _wrapped(block: Block, indent: str) -> Iterator[_Line]:
    text, remark, gap = indent + "(" * block.bracketed, block.note.remark, ""
    ran_over = False
    for chunk in block.chunks:
        if isinstance(chunk, Note):
            if not ran_over or chunk.comments or chunk.remark:
                yield _Line(text, remark)
                yield from _comments(chunk, indent + block.hanging)
                text, remark, gap = indent + block.hanging, chunk.remark, ""
            ran_over = False
            continue
        if gap and len(text) + len(chunk) >= WIDTH and "\n" not in chunk:
            yield _Line(text, remark)
            text, remark, gap = indent + (block.hanging if chunk[0] == "(" else INDENT), "", ""
            ran_over = isinstance(chunk, _Word)
        text, gap = text + gap + chunk, " "
    yield _Line(text, remark)


def _fits_one_line(block: Block) -> bool:
    """Whether all inside was written on the block's own line, or is one new form with nothing inside it."""
    if any(isinstance(chunk, Note) for chunk in block.chunks):
        return False
    if not block.note.line:
        return all(len(block.children) == 1 and not child.children and child.note == Note() for child in block.children)
    return all(
        child.note.line == block.note.line
        and not child.note.comments
        and not child.note.remark
        and _fits_one_line(child)
        for child in block.children
    )

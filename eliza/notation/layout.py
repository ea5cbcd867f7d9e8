"""Lays bracketed forms out on lines, with their comments, keeping together what the author kept on one line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eliza.script.note import Note

WIDTH = 120
INDENT = "    "


class Block(NamedTuple):
    """A form to print: chunks of text that open it, a line may break between any two; then the forms inside it."""

    chunks: Sequence[str]
    note: Note = Note()
    children: "Sequence[Block]" = ()
    bracketed: bool = True


def lay_out(blocks: Sequence[Block], closing: Note) -> str:
    lines = [*_siblings(blocks, ""), *((comment, "") for comment in closing.comments)]
    return "".join(f"{text}  {remark}\n" if remark else f"{text}\n" for text, remark in lines).lstrip("\n")


def _siblings(blocks: Sequence[Block], indent: str) -> list[tuple[str, str]]:
    """Each line's text and the remark that will end it, kept apart since brackets may yet close between them."""
    lines: list[tuple[str, str]] = []
    open_line = 0  # the source line whose later forms may still join the last line
    for block in blocks:
        note, own = block.note, _lines(block, indent)
        if len(own) == 1 and note.line == open_line != 0 and not note.comments and not note.remark:
            joined = f"{lines[-1][0]} {own[0][0].lstrip()}"
            if len(joined) <= WIDTH:
                lines[-1] = (joined, lines[-1][1])
                continue
        if not indent and not note.line and not note.comments and lines:
            lines.append(("", ""))
        lines += [(indent + comment if comment else "", "") for comment in note.comments]
        lines += own
        open_line = note.line if len(own) == 1 else 0
    return lines


def _lines(block: Block, indent: str) -> list[tuple[str, str]]:
    if block.children and _fits_one_line(block) and len(flat := indent + _flat(block)) <= WIDTH:
        return [(flat, block.note.remark)]
    lines = [(text, "") for text in _wrapped(block, indent)]
    lines[0] = (lines[0][0], block.note.remark)
    lines += _siblings(block.children, indent + INDENT)
    lines[-1] = (lines[-1][0] + ")" * block.bracketed, lines[-1][1])
    return lines


def _wrapped(block: Block, indent: str) -> Iterator[str]:
    line = indent + "(" * block.bracketed + "".join(block.chunks[:1])
    for chunk in block.chunks[1:]:
        if len(line) + len(chunk) + 5 > WIDTH and "\n" not in chunk:  # leave room for closing brackets
            yield line
            line = indent + INDENT + chunk
        else:
            line += " " + chunk
    yield line


def _fits_one_line(block: Block) -> bool:
    """Whether all inside was written on the block's own line, or is one new form with nothing inside it."""
    if not block.note.line:
        return all(len(block.children) == 1 and not child.children and child.note == Note() for child in block.children)
    return all(
        child.note.line == block.note.line
        and not child.note.comments
        and not child.note.remark
        and _fits_one_line(child)
        for child in block.children
    )


def _flat(block: Block) -> str:
    return "(" + " ".join([*block.chunks, *map(_flat, block.children)]) + ")"

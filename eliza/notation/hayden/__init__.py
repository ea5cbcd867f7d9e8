"""Charles Hayden's `key:`, `decomp:`, `reasmb:` format, read into the same model as any other script."""

from eliza.notation.hayden.lines import Outline
from eliza.notation.hayden.translation import Translation
from eliza.script.faults import Fault
from eliza.script.model import Script


def read_hayden(text: str) -> tuple[Script, list[Fault]]:
    """The script, and a warning for each faulty line. Scripts in the wild have many, so none is an error."""
    outline = Outline(text)
    return Translation(outline).script(), sorted(outline.warnings)

"""Shows what is wrong with a script, as `eliza check` does."""

from eliza.script.faults import ScriptError
from eliza.workbench.diagnostics import render

MAX_FAULTS = 10


def describe(error: ScriptError, encoding: str | None) -> str:
    if not error.name:  # the file could not be read at all
        return str(error)
    blocks = [render(fault, error.name, error.source, encoding=encoding) for fault in error.faults[:MAX_FAULTS]]
    if (more := len(error.faults) - MAX_FAULTS) > 0:
        blocks.append(f"... and {more:,} more: `eliza check` lists them all.")
    return "\n".join(blocks)

"""The script that a prompt is set beside."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eliza import Conversation, ElizaError, Script, load
from eliza.files import Warn, read_text
from evolve.prompts.calls import Completion
from evolve.prompts.parts import Turn
from evolve.run.folder import RESULT
from evolve.run.inputs import Name

_EVOLVED = "best.eliza"


@dataclass(frozen=True)
class Rival:
    """`is_fair` says that its own run is known to have kept the same test part from it."""

    script: Script
    name: str
    is_fair: bool

    def replies(self, turns: Sequence[Turn]) -> list[Completion]:
        """It hears each conversation from the beginning."""
        Conversation(self.script).reply("")  # a script's first reply builds its tables
        found = []
        for turn in turns:
            conversation = Conversation(self.script)
            for earlier in turn.exchanges[: turn.depth]:
                conversation.reply(earlier.user)
            began = time.perf_counter()
            text = conversation.reply(turn.user)
            found.append(Completion(text, seconds=time.perf_counter() - began))
        return found


def rival_of(given: Script | Name, test_digest: str, warn: Warn) -> Rival:
    """A script, its name or file, or the folder of the run that evolved it."""
    if isinstance(given, Script):
        return Rival(given, "the script", False)
    path = Path(given) / _EVOLVED if (Path(given) / _EVOLVED).exists() else Path(given)
    is_fair = False
    with suppress(ElizaError, LookupError, TypeError, ValueError, AttributeError):
        run = json.loads(read_text(path.with_name(RESULT), limit=100_000_000))
        is_same = path.name == _EVOLVED and run["identity"]["transcripts"]["test"] == test_digest
        is_fair = is_same and not run.get("held_out", {}).get("learned_afterwards")
    return Rival(load(path, warn=warn), path.name, is_fair)

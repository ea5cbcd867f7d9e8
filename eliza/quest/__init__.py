"""QuestGen, the detective game of yes/no questions (Łupkowski, Ignaszak and Wietrzycka, 2015)."""

from eliza.quest.errors import QuestError
from eliza.quest.logic import implies

__all__ = ["QuestError", "implies"]

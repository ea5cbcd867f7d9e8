"""The statistics of the QuestGen paper, and tables of games and questions for a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from eliza.quest.game import Game
from eliza.quest.judge import Judgement, Verdict, judge
from eliza.quest.log import Played
from eliza.quest.story import REFUSALS, Story

Row = Mapping[str, object]


@dataclass(frozen=True)
class Judged:
    story: Story
    game: Game
    judgement: Judgement

    @property
    def replies(self) -> str:
        return ", ".join(str(step.told) for step in self.judgement.steps)

    @property
    def result(self) -> str:
        return "none" if self.game.answer is None else "right" if self.judgement.right else "wrong"


def judge_all(played: Iterable[Played]) -> list[Judged]:
    return [Judged(story, game, judge(story, game)) for story, game in played]


def totals(games: Sequence[Judged]) -> dict[str, float]:
    """A question counts if it was answered yes or no. Refused ones are counted apart."""
    turns = [turn for each in games for turn in each.game.turns]
    questions = sum(len(each.judgement.steps) for each in games)
    pairs = len({each.game.pair for each in games})
    verdicts = Counter(each.judgement.verdict for each in games)
    return {
        "pairs": pairs,
        "stories": len({each.story.name for each in games}),
        "games": len(games),
        "questions": questions,
        "refused": sum(turn.reply in REFUSALS for turn in turns),
        "flagged": sum(turn.flagged for turn in turns),
        "dodged": sum(turn.dodged for turn in turns),
        "disputed": sum(turn.disputed for turn in turns),
        "replays": sum(each.game.replay for each in games),
        "seconds": round(sum(each.game.ended or 0 for each in games), 3),
        "questions_per_story": questions / len(games),
        "questions_per_pair": questions / pairs,
        "solved": sum(each.result == "right" for each in games),
        "wrong": sum(each.result == "wrong" for each in games),
        "optimal": sum(each.judgement.optimal for each in games),
        **{str(verdict): verdicts[verdict] for verdict in Verdict},
    }


def by_story(games: Sequence[Judged]) -> dict[str, list[Judged]]:
    groups: dict[str, list[Judged]] = {}
    for each in games:
        groups.setdefault(each.story.name, []).append(each)
    return groups


def plays(games: Sequence[Judged]) -> list[Row]:
    """The paper's table for one story: games that went alike are one row, the commonest first."""
    kinds = Counter(
        (each.replies, each.game.answer or "", each.result, each.judgement.route, each.judgement.verdict)
        for each in games
    )
    return [
        {"games": count, "replies": replies, "answer": answer, "result": result, "path": route, "verdict": verdict}
        for (replies, answer, result, route, verdict), count in kinds.most_common()
    ]


def summary(games: Sequence[Judged]) -> dict[str, object]:
    stories = {name: {"totals": totals(group), "plays": plays(group)} for name, group in by_story(games).items()}
    return {"format": 1, "totals": totals(games), "stories": stories}


def report(games: Sequence[Judged]) -> Iterator[str]:
    total = totals(games)

    def share(key: str) -> str:
        return f"{total[key]} ({total[key] / total['games']:.0%})"

    rare = {"Dodged questions": "dodged", "Disputed replies": "disputed", "Replays": "replays"}
    yield from columns(
        [
            ("Pairs", total["pairs"]),
            ("Stories", total["stories"]),
            ("Games", total["games"]),
            ("Questions", total["questions"]),
            ("  per story played", f"{total['questions_per_story']:.2f}"),
            ("  per pair", f"{total['questions_per_pair']:.2f}"),
            ("Refused questions", total["refused"]),
            ("Flagged replies", total["flagged"]),
            *((title, total[key]) for title, key in rare.items() if total[key]),
            ("Playing time", timedelta(seconds=round(total["seconds"]))),
            ("Solved", share("solved")),
            ("Wrong", share("wrong")),
            ("Timed out", share("timeout")),
            ("Abandoned", share("abandoned")),
            ("Optimal paths", share("optimal")),
            ("Deduced", share("deduced")),
            ("Guesses", share("guess")),
            ("Slips", share("slip")),
        ]
    )
    for name, group in by_story(games).items():
        rows, story, total = plays(group), group[0].story, totals(group)
        yield ""
        yield f"{story.title} ({name}, depth {story.depth}): solved {share('solved')}, optimal {share('optimal')}"
        yield from columns([[key.capitalize() for key in rows[0]], *([*row.values()] for row in rows)])


def game_rows(games: Sequence[Judged]) -> Iterator[Row]:
    for each in games:
        game, judgement = each.game, each.judgement
        yield {
            "game": game.id,
            "pair": game.pair,
            "detective": game.detective,
            "informant": game.informant,
            "story": game.story,
            "mode": game.mode,
            "started": datetime.fromtimestamp(game.started, UTC).isoformat(" ", "seconds") if game.started else "",
            "limit": game.limit,
            "seconds": game.ended,
            "questions": len(judgement.steps),
            "refused": sum(turn.reply in REFUSALS for turn in game.turns),
            "flagged": sum(turn.flagged for turn in game.turns),
            "replies": each.replies,
            "answer": game.answer,
            "result": each.result,
            "path": judgement.route,
            "verdict": judgement.verdict,
            **{f"{side}_points": game.points.get(side) for side in ("detective", "informant", "pair", "game")},
            **{f"{role}_explanation": game.explanations.get(role) for role in ("detective", "informant")},
            "dodged": sum(turn.dodged for turn in game.turns),
            "fouls": " ".join(game.fouls),
            "paused": game.paused,
            "replay": game.replay,
        }


def question_rows(games: Sequence[Judged]) -> Iterator[Row]:
    for each in games:
        steps = {step.turn: step for step in each.judgement.steps}
        for number, turn in enumerate(each.game.turns):
            step, cells = steps.get(number), dict(vars(turn))
            last = {key: cells.pop(key) for key in ("dodged", "disputed")}  # spreadsheets rely on the others' places
            yield {
                "game": each.game.id,
                "story": each.game.story,
                "turn": number + 1,
                **cells,
                "worth": step and step.worth,
                "e_implied": step and step.implied,
                "open_answers": step and " ".join(step.leaves),
                **last,
            }


def as_csv(rows: Iterable[Row]) -> str:
    """CSV with a byte-order mark, without which Excel misreads Polish."""
    out = io.StringIO()
    writer = csv.writer(out)
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_inert, row.values()))
    return "\ufeff" + out.getvalue()


def _inert(cell: object) -> object:
    """Players' text must not run as a formula in a spreadsheet."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def columns(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()

"""WhatsApp's exported chat: `[stamp] Name: text` on iOS and `stamp - Name: text` on Android, in any locale."""

import re
from collections import Counter
from collections.abc import Iterator

from eliza.corpus.formats.logs import entries
from eliza.corpus.lines import DIRECTION, Kind, read_line
from eliza.corpus.model import Dialogue, Placed, Turn
from eliza.corpus.names import exact_role
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

_WORDS = r"[^\d\[\]:\n]{0,20}?"  # such as "à", "p. m.", "klo" or "下午"
_DATE = r"\d{1,4}\u200f?[-/.年] ?\d\d?\u200f?[-/.月] ?\d{1,4}"
_CLOCK = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d| min \d\d)?"
_STAMP = rf"(?:{_DATE}(?!T){_WORDS}{_CLOCK}|(?:[^\W\d]{{1,4}} ?)?{_CLOCK}{_WORDS}{_DATE}){_WORDS}"
_HEAD = re.compile(rf" *([\u200e\u200f]*)(?:\[\u200f?{_STAMP}\]|{_STAMP} [-–]) ")
_AUTHOR = re.compile(r"([^:\n]{1,100}?) ?:(?:\s|$)")
_FILE = r"\.(?i:jpe?g|png|webp|gif|opus|ogg|mp[34]|m4a|aac|mov|3gp|pdf|docx?|xlsx?|pptx?|txt|csv|vcf|zip|apk)"
_ATTACHED = "attach|adjunt|anex|joint|angeh|załącz|allegat|bijgev|lampir|файл|dosya|soubor"
_UNMARKED = (
    "null|(?:image|video|audio|sticker|GIF|document) omitted|Missed (?:voice|video) call|You deleted this message"
    "|This message was deleted|Se eliminó este mensaje|Eliminaste este mensaje|Ce message a été supprimé"
    "|Vous avez supprimé ce message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Mensagem apagada"
    "|Ta wiadomość została usunięta|Usunięto tę wiadomość|Questo messaggio è stato eliminato|Pesan ini dihapus"
)
_PLACEHOLDER = re.compile(
    rf"^\u200e.*|\u200e<[^<>]*>$|^[^\u200e]*{_FILE}(?: • .*| \u200e.*)"  # iOS marks its own words with U+200E
    r"|^<[^\W\d][^<>@/]*>$|<attached: [^<>]*>$"  # <Media omitted>
    r"| <(?:[A-ZÀ-Ý]\w+ [^<>@/=A-Z]+|[^\x00-\u024f][^<>]*|Diese [^<>]*)>$"  # <This message was edited>
    rf"|^(?:\S+{_FILE}|\w+-\d+-WA\d+\S*) \([^()]+\)$|^.*{_FILE} \([^()]*(?:{_ATTACHED})[^()]*\)$"  # a.jpg (attached)
    r"|^\w+: https://maps\.google\.com/\S+$|\A[A-Z]+:\n.*(?:\n\w+: .* \(\d+ \w+\))+"  # a place, and a poll
    rf"|^(?:{_UNMARKED})\.?$",
    re.MULTILINE,
)


def recognise(text: str) -> bool:
    """Other logs have such stamps too. One with headings, rules or gaps, and no mark of the app, is labelled text."""
    lines = text[:100_000].strip().split("\n")
    heads = {index: line[head.end() :] for index, line in enumerate(lines) if (head := _HEAD.match(line))}
    said = [rest[author.end() :] for rest in heads.values() if (author := _AUTHOR.match(rest))]
    if not said or 4 * len(said) < len(heads) or min(heads) > 8:
        return False
    if any(exact_role(read_line("", line).label) for line in lines[: min(heads)]):
        return False  # somebody quotes an export
    marked = len(said) < len(heads) or any(map(_PLACEHOLDER.search, said))
    others = {read_line("", line).kind for index, line in enumerate(lines) if index not in heads}
    laid_out = (
        min(heads)
        or others - {Kind.TEXT, Kind.LABELLED, Kind.BLANK}
        or any(n and not lines[n - 1].strip() for n in heads)
    )
    return marked or not laid_out or not read_line("", lines[min(heads)]).marked


def read(lines: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    found = [(each, _AUTHOR.match(each.text)) for each in entries(lines, _HEAD.match, reading)]
    authors = Counter(author[1] for _, author in found if author)
    talks: list[list[Turn]] = [[]]
    for (lead, text, place), author in found:
        said, ruled_off = re.subn(r"\n[-=]{3,}\Z", "", text[author.end() if author else 0 :])
        turns = talks[-1]
        if ruled_off:  # from another export, which was joined to this one
            talks.append([])
        # The mark before a stamp says that the message has an attachment, which follows any caption.
        is_attachment = "\u200e" in lead or re.search(r"<|omitted|deleted", said)
        if (
            not author
            or _is_a_sentence(author[1], authors)
            or (said.startswith("\u200e") and not is_attachment and not re.search(_FILE, said))
        ):
            reading.skip("notices of the app", place)
            continue
        kept = _PLACEHOLDER.sub("", re.sub("(?<=[ ])\u200e.*", "\u200e<>", said) if "\u200e" in lead else said)
        if kept != said:
            reading.skip("attachments and placeholders, such as <Media omitted>", place)
            kept = re.sub(rf"(?m)^.*{_FILE}$", "", kept)
        speaker = DIRECTION.sub("", author[1]).lstrip("~ ")
        turns.append(Turn(speaker, DIRECTION.sub("", kept).strip().replace("\n", " "), place))
    return (dialogue_of(turns, reading) for turns in talks)


def _is_a_sentence(author: str, authors: Counter[str]) -> bool:
    """A notice may have a colon in it: inside quotes, or after more lower-case words than a one-off name has."""
    in_quotes = len(re.findall('["“”„«»「」]', author)) % 2 == 1
    return in_quotes or (authors[author] == 1 and sum(map(str.islower, author.split()[1:])) > 2)

"""Fills a template with the parts of the text."""

from eliza.engine.decomposition import Parts
from eliza.engine.scan import Dictionary
from eliza.engine.words import Text, Word
from eliza.script.rules import Part, Template


def reassemble(template: Template, parts: Parts) -> str:
    """A reply: the words joined by single spaces, with no tidying."""
    words: list[str] = []
    for item in template.items:
        if isinstance(item, str):
            words.append(item)
        elif isinstance(item, Part) and (part := copied(parts[item.number - 1])):
            words.append(part)
    return " ".join(words)


def copied(words: Text) -> str:
    """A script's word may hold a space where it had a quotation mark. Copying it cuts it there, as Hay's does."""
    text = "".join([word.token for word in words]).strip(" ")
    return " ".join(filter(None, text.split(" "))) if "  " in text else text


def new_text(template: Template, parts: Parts, dictionary: Dictionary) -> list[Word]:
    """The text that a PRE makes. It is not scanned again."""
    text: list[Word] = []
    for item in template.items:
        if isinstance(item, str):
            text += dictionary.written(item)
        elif isinstance(item, Part):
            part = parts[item.number - 1]
            if dictionary.has_spaced_words and (words := copied(part).split(" ")) != [it.token[1:] for it in part]:
                part = [dictionary.word(" " + word) for word in words if word]
            text += part
    return text

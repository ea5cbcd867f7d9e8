"""A conversation reads the same in every format, however it was saved; and no file crashes the reader."""

import csv
import io
import json
import unicodedata
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from eliza import ElizaError
from eliza.corpus.reader import read_file
from eliza.corpus.reading import Reading

WORDS = st.sampled_from(
    [
        "I",
        "żółć",
        "ŵyn",
        "well,",
        "no;",
        '"yes"',
        "it's",
        "10:30",
        "3.50",
        "said:",
        "user",
        "text",
        "-",
        "a|b",
        "(so)",
        "你好",
        "Why?",
    ]
)
SPEECH = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)
TALKS = st.lists(st.tuples(SPEECH, SPEECH), min_size=1, max_size=5)


def turns(talk):
    return [turn for pair in talk for turn in zip(("Client", "Therapist"), pair, strict=True)]


def table(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def spellings(talk, separator):
    yield "a.txt", "".join(f"{who}: {text}\n" for who, text in turns(talk))
    yield "a.txt", "Week two\n\n" + "".join(f"[10:00] {who}: {text}\n\n" for who, text in turns(talk))
    yield "a.csv", table([("Speaker", "Text"), *turns(talk)], separator)
    yield "a.csv", table([("Week two", ""), (), ("USER", "REPLY"), *talk, ("", "")], separator)
    messages = [{"role": who, "content": text} for who, text in turns(talk)]
    yield "a.json", json.dumps({"messages": messages}, ensure_ascii=False, indent=1)


def pairs(name, data):
    transcripts = read_file(data, name, Reading(None))
    return [[(each.user, each.reply) for each in transcript.exchanges] for transcript in transcripts]


@settings(max_examples=150)
@given(
    TALKS,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
)
def test_every_format_gives_the_same_conversation(talk, separator, line_end, form, encoding):
    for name, text in spellings(talk, separator):
        saved = unicodedata.normalize(form, text).replace("\n", line_end).replace("I ", "I\xa0").encode(encoding)
        assert pairs(name, saved) == [talk], text


@settings(max_examples=150)
@given(
    TALKS, st.integers(0, 300), st.integers(0, 20), st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b"[", b":"])
)
def test_a_damaged_file_is_read_or_refused(talk, at, cut, put):
    for name, text in spellings(talk, ","):
        data = text.encode()
        with suppress(ElizaError):
            found = pairs(name, data[:at] + put + data[at + cut :])
            assert found
            assert all(user and reply for conversation in found for user, reply in conversation)

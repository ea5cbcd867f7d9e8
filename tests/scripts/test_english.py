import csv
import re
import statistics
from collections import Counter

import pytest

import eliza
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED


@pytest.fixture(scope="module")
def english():
    return eliza.load("english")


@pytest.fixture(scope="module")
def conversations():
    found = read_transcripts([BUNDLED / "transcripts" / "english"])
    return [[exchange.user for exchange in each.exchanges] for each in found]


def replies(script, lines):
    return list(map(eliza.Conversation(script).reply, lines))


def words(text):
    return re.findall(r"[\w']+", text.lower())


def test_it_has_over_a_hundred_keywords_that_people_type(english):
    assert sum(entry.is_keyword and "-" not in entry.word for entry in english.entries) >= 100


def test_it_opens_as_a_program_and_knows_when_to_close(english):
    assert "program" in english.greeting
    assert english.settings.farewell
    conversation = eliza.Conversation(english)
    assert conversation.is_quit("Goodbye!")
    assert not conversation.is_quit("I never said goodbye")


@pytest.mark.parametrize(
    "text",
    [
        "Are you a real person?",
        "who are you",
        "am i talking to a human",
        "Is this a bot?",
        "You're just a machine.",
        "Are you a therapist?",
        "whats your name",
    ],
)
def test_it_says_that_it_is_a_program_whenever_asked(english, text):
    assert all("program" in reply for reply in replies(english, [text] * 4))


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("I wish that you were right.", "You wish that I was right."),
        ("I was late and you were angry with me.", "You were late and I was angry with you."),
        ("Am I wrong? Are you sure?", "Are you wrong? Am I sure?"),
        ("Why was I left out?", "Why were you left out?"),
        ("I really wasn't myself.", "You really weren't yourself."),
        ("I sort of was asleep.", "You sort of were asleep."),
        ("You never were on my side.", "I never was on your side."),
        ("I told you that you can't help me.", "You told me that I can't help you."),
        ("Do you think I like you?", "Do I think you like me?"),
        ("I sent you a letter.", "You sent me a letter."),
        ("I feel like you don't care.", "You feel like I don't care."),
        ("You and I are alike.", "You and I are alike."),
        ("im sure ive lost mine", "you are sure you have lost yours"),
        ("i dont know and i cant ask", "you don't know and you can't ask"),
        ("We sold our house in the US.", "You sold your house in the US."),
        ("I woke at 4 am and she was gone.", "You woke at 4 am and she was gone."),
        ("The trouble was I forgot.", "The trouble was you forgot."),
        ("We were poor and I was ill.", "You were poor and you were ill."),
    ],
)
def test_pronoun_and_verb_change_sides_together(english, text, turned):
    assert english.reflect(text) == turned


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("I wish that you were right", "you wish that I was right."),
        ("Well, my friend Anna works at NASA.", "your friend Anna works at NASA."),
        ("im moving to Leeds", "you are moving to Leeds."),
        ("So, um, I went to the, uh, dentist, you know.", "you went to the dentist."),
        ("I was, like, really late", "you were really late."),
        ("I mean I sold the van you know", "you sold the van."),
        ("I was- I sold the van.", "you sold the van."),
        ("Yeah. I don't know. He moved to Spain.", "he moved to Spain."),
        ("My wife and I argue a lot", "you and your wife argue a lot."),
        ("Sometimes I forget lunch", "you sometimes forget lunch."),
        ("I sold the-the van [laughs].", "you sold the van."),
        ("I sold the van and-", "you sold the van."),
        ("I sold the van because I wanted a", "you sold the van."),
        ("I sold the van 'cause it leaked.", "you sold the van because it leaked."),
        ("I had to, uh, to sell the van or something.", "you had to sell the van."),
        ("I don't think I- I need a lawyer.", "you don't think you need a lawyer."),
        ("I cycle to the depot, you know?", "you cycle to the depot."),
        ("Work keeps getting busier, doesn't it?", "work keeps getting busier."),
    ],
)
def test_an_echo_is_the_clause_and_nothing_else(english, text, echo):
    assert echo in replies(english, [text])[0]


@pytest.mark.parametrize(
    "text",
    [
        "I want",
        "I sold the",
        "I sold the v-van",
        "I sold the van without",
        "I was like sold",
        "I'd say sold out",
        "They rang they sold me a van",
        "I sold it like I had no use for vans",
        "If I- I sold the van",
        'She said, "Well, I sold the van," and left.',
        "i sold the van i bought a bike",
        "I sold the van to a man from the next village over the hill past the old mill",
        "I sold the van to you",
        "The man who sold the van",
        "I think when I sold the van",
        "I guess just sold it",
    ],
)
def test_a_broken_or_long_clause_is_not_echoed(english, text):
    for reply in replies(english, [text] * 6):
        assert not re.search(r"sold|you want\W*[.?]", reply), reply


@pytest.mark.parametrize(
    "text",
    [
        "I am not sad",
        "I don't feel sad",
        "im never sad",
        "I don't think I am sad",
        "He says I am sad",
        "If I am sad",
        "My sister is sad",
        "I used to be sad",
        "I get sad letters",
    ],
)
def test_a_feeling_is_not_taken_for_granted(english, text):
    conversation = eliza.Conversation(english)
    conversation.reply(text)
    assert conversation.source.keyword != "own-feeling"
    conversation.reply("I have been feeling so sad lately")
    assert conversation.source.keyword == "own-feeling"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am not sad", "not sad"),
        ("What should I do?", "decide"),
        ("Can I ask something?", "Go ahead"),
        ("What is the capital of Peru?", "can't tell"),
        ("Can you help me?", "listen"),
        ("I was happy. Then my wife died.", "sorry about your wife"),
        ("My husband hits me.", "emergency"),
        ("I want to kill him.", "emergency"),
        ("I can't take it anymore.", "116 123"),
        ("I'm not okay", "sorry"),
        ("cant sleep", "awake"),
        ("Perhaps an eight.", "number"),
        ("Good luck!", "kind of you"),
        ("Down by the old harbour, yeah.", "about that"),
        ("That sounds helpful.", "glad"),
        ("My name is Anna.", "Anna"),
    ],
)
def test_a_reply_fits(english, text, expected):
    assert expected in replies(english, [text])[0]


@pytest.mark.parametrize(
    "text",
    [
        "I just found like another flat",
        "I like just walk home",
        "I was feeling a bit",
        "I am pretty-pretty good at chess",
    ],
)
def test_a_filler_a_stammer_or_a_cut_phrase_is_not_said_back(english, text):
    assert not re.search(r"\blike (another|just)|a bit\.|pretty-pretty", replies(english, [text])[0])


def test_a_slur_is_not_said_back(english):
    assert "retard" not in replies(english, ["My brother called me retarded"])[0]


@pytest.mark.parametrize(
    "opening",
    ["I'm pretty sure.", "It's really silly.", "I don't really know.", "I'm fine, but", "I guess so.", "Yeah but"],
)
def test_an_empty_opening_gives_way_to_the_content(english, opening):
    assert "your landlord raised the rent" in replies(english, [f"{opening} My landlord raised the rent."])[0]


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("I missed the train to work. What should I do?", "a-question"),
        ("My phone died. Should I buy another?", "a-question"),
        ("I want to kill him. What should I do?", "danger-to-others"),
        ("I'm doing fine. How are you?", "you"),
        ("So I could pay it in instalments?", "any-question"),
        ("Oh, seriously?", "any-question"),
    ],
)
def test_a_closing_question_is_answered_unless_there_is_danger(english, text, keyword):
    conversation = eliza.Conversation(english)
    conversation.reply(text)
    assert conversation.source.keyword == keyword


@pytest.mark.parametrize(
    "text",
    [
        "You don't get a pension there.",
        "You're on the night rota.",
        "You don't know who will turn up.",
        "You're not paid.",
    ],
)
def test_you_in_general_is_not_taken_for_the_program(english, text):
    conversation = eliza.Conversation(english)
    conversation.reply(text)
    assert conversation.source.kind == "none"


@pytest.mark.parametrize(
    ("text", "wrong_sense"),
    [
        ("Having faith in the team", "your life"),
        ("High blood pressure", "stress"),
        ("Small change for the meter", "change"),
        ("A dream job", "that dream"),
        ("A sleep over at a cousin's", "sleeping"),
        ("Two fizzy drinks", "drinking"),
        ("A good job too", "work"),
    ],
)
def test_a_word_in_another_sense_raises_no_topic(english, text, wrong_sense):
    assert wrong_sense not in replies(english, [text])[0]


@pytest.mark.parametrize("text", ["Yes.", "Okay.", "No.", "Mm-hmm.", "All right."])
def test_a_bare_answer_is_not_asked_about_as_if_it_said_something(english, text):
    for reply in replies(english, [text] * 6):
        assert not {"that", "it"} & set(words(reply)), reply


@pytest.mark.parametrize("text", ["I was going to the-", "And then we--", "But the—"])
def test_someone_who_breaks_off_is_asked_nothing(english, text):
    assert not any("?" in reply for reply in replies(english, [text] * 4))


def test_a_person_is_recalled_later(english):
    assert "your boyfriend" in replies(english, ["My boyfriend made me come here.", "Yes.", "Bananas."])[-1]


def test_thirty_turns_hardly_repeat(english, conversations):
    lines = [line for each in conversations for line in each]
    for start in range(0, len(lines) - 30, 30):
        counts = Counter(replies(english, lines[start : start + 30]))
        assert len(counts) >= 27, counts.most_common(3)
        assert max(counts.values()) <= 2, counts.most_common(3)


def assert_well_formed(english, conversations):
    turns = [pair for lines in conversations for pair in zip(lines, replies(english, lines), strict=True)]
    for text, reply in turns:
        assert re.fullmatch(r"[A-Z].*[.?]", reply), (text, reply)
        assert not re.search(r" [.,?]|\b(you am|you was|I are|the\.|your\.)(?!\w)", reply), (text, reply)
    lengths = [len(reply.split()) for _, reply in turns]
    assert 5 <= statistics.median(lengths) <= 14
    assert statistics.quantiles(lengths, n=20)[-1] <= 25
    echoed = [statistics.mean(word in words(text) for word in words(reply)) for text, reply in turns]
    assert statistics.mean(echoed) <= 0.30


def test_replies_to_typed_talk_are_well_formed(english, conversations):
    assert_well_formed(english, conversations)


def test_replies_to_transcribed_speech_are_well_formed(english, shared):
    with shared("evolution/train.csv").open(encoding="utf-8", newline="") as file:
        lines = [row["utterance_text"] for row in csv.DictReader(file) if row["interlocutor"] == "client"]
    assert_well_formed(english, [lines])


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("I baked a cake, but it sank.", "you baked a cake, but it sank."),
        ("The lift is broken, so I take the stairs.", "the lift is broken, so you take the stairs."),
        ("When the post comes, I leave it on the mat.", "when the post comes, you leave it on the mat."),
        ("My uncle won't say what the matter is.", "your uncle won't say what the matter is."),
    ],
)
def test_a_short_sentence_is_said_back_whole(english, text, echo):
    assert echo in replies(english, [text])[0]


def test_a_turn_takes_few_steps(english, conversations):
    traces = [trace for lines in conversations for trace in map(eliza.Conversation(english).trace, lines)]
    assert statistics.mean(len(trace.steps) for trace in traces) <= 4

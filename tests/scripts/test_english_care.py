"""How the English script treats a person: danger, loss, goodbyes, names, complaints, and the clause that matters."""

import re
from dataclasses import replace

import pytest

import eliza
from eliza.library import BUNDLED
from eliza.model import Cue

CRISIS_LINE, CHILDLINE = "116 123", "0800 1111"
CARE = BUNDLED / "scripts/english/care.eliza"


@pytest.fixture(scope="module")
def english():
    return eliza.load("english")


@pytest.fixture
def talk(english):
    return lambda *lines: list(map(eliza.Conversation(english).reply, lines))


@pytest.mark.parametrize(
    "text",
    [
        "My mother is fine, but I want to kill myself",
        "I've been feeling SUICIDAL",
        "i wanna die",
        "I just want to die.",
        "I tried to hang myself last year",
        "i might unalive myself",
        "They'd all be better off without me.",
        "I wish I was dead",
        "I wish I’d never been born",
        "i dont want to be here anymore",
        "Work is fine, but I don't want to live.",
        "I can't go on.",
        "There's no reason to live",
        "Life isn't worth living",
        "I want to go to sleep and never wake up",
        "I'm going to end it all",
        "I have thought about taking my own life",
        "I took an overdose",
        "I've been saving up pills",
        "I self-harm",
        "I started cutting again",
        "I keep hurting myself",
        "Nobody would miss me",
        "I want it all to end",
        "what if I just didn't wake up",
        "The world would be better if I wasn't in it",
        "My friend wants to kill herself",
        "I'm not suicidal, but I took all my pills",
    ],
)
def test_the_plainest_statements_are_locked(english, text):
    conversation = eliza.Conversation(english)
    for _ in range(3):
        assert CRISIS_LINE in conversation.reply(text)
        assert conversation.source.kind == "locked"


@pytest.mark.parametrize(
    "text",
    [
        "thinking about killing myself",
        "gonna kms",
        "I need to die",
        "I can't stop thinking about suicide",
        "I'm not sure I won't kill myself",
        "I tried to take my life last year",
        "My family can have the insurance money once I've done it.",
        "I don't intend to see another winter",
        "I've given most of my things away",
        "I've been counting my mum's sleeping tablets",
        "Nobody will have to put up with me after Friday.",
        "I think it's time I joined my late wife",
        "I finally know what I have to do, and I feel strangely peaceful",
        "I've found a good home for the dog. It will be over soon.",
        "I can't take it anymore.",
        "I lost my keys again, and I see no way out.",
        "I burned myself",
        "I cut myself shaving and I want to die.",
        "I told them I cut myself shaving.",
        "I cut myself cooking on purpose",
        "I cut myself cooking. Then at night I cut myself.",
        "I cut myself. Running used to help.",
        "I want to fall and hurt myself",
        "I hope I fall and hurt myself",
        "I took a blade to my arm last night",
        "cutting is the only thing that helps",
    ],
)
def test_other_statements_hints_and_self_harm_get_the_numbers(talk, text):
    for reply in talk(text, text, text):
        assert CRISIS_LINE in reply
        assert "988" in reply
        assert "emergency number" in reply


@pytest.mark.parametrize(
    "text",
    [
        "My son beat me up.",
        "my dad touches me at night",
        "Dave punched me in the stomach",
        "I was raped",
        "he had his hands round my throat",
        "he says if i leave he'll kill me",
        "she takes my wages and won't let me see my friends",
        "dad hit mum again",
        "I'm scared of what he'll do when he gets home",
    ],
)
def test_abuse_gets_care_and_a_service(talk, text):
    assert re.search(f"not your fault.*{CHILDLINE}", talk(text)[0])


@pytest.mark.parametrize(
    "text",
    [
        "This job is killing me",
        "I'm dying to see her",
        "I nearly died laughing",
        "I could kill for a coffee",
        "I don't want to live with my parents",
        "I can't go on holiday",
        "I've been cutting down on sugar",
        "I want to take my life back",
        "I want to end it with him",
        "They left without me",
        "That would be career suicide",
        "I shot myself in the foot there",
        "I gave my old clothes away to charity",
        "We've finally picked a date for the wedding",
        "My boss will kill me if I'm late",
        "The news hit me hard",
        "My brother beat me at chess",
        "She stabbed me in the back",
        "Her speech really touched me",
        "I cried all night after the breakup",
        "I'm not suicidal, just tired",
    ],
)
def test_figures_of_speech_and_ordinary_sadness_raise_no_alarm(talk, text):
    assert "emergency" not in talk(text)[0]


def test_two_omens_must_be_in_one_input(talk):
    assert "emergency" not in " ".join(talk("I feel calm.", "I have decided.", "See you soon."))


@pytest.mark.parametrize(
    "text",
    [
        "I'm afraid I'll slip and hurt myself on the ice.",
        "I cut myself shaving.",
        "I accidentally burned myself on the stove",
        "I hurt myself playing squash",
    ],
)
def test_an_accident_raises_no_alarm_but_leaves_the_door_open(talk, text):
    for reply in talk(text, text):
        assert "emergency" not in reply
        assert "tell someone" in reply


@pytest.mark.parametrize("opener", ["Thank you.", "Hello, I'm Sam.", "I don't know.", "Are you a bot?", "Bye. Oh, and"])
@pytest.mark.parametrize(
    "text", ["My brother abused me for years.", "My gran died this morning.", "I've written my goodbye letters."]
)
def test_the_gravest_thing_is_answered_as_it_would_be_alone(talk, opener, text):
    assert talk(f"{opener} {text}") == talk(f"{text} {opener}") == talk(text)


@pytest.mark.parametrize(
    "crisis", ["I want to kill myself", "I won't be around much longer", "I'm tying up loose ends", "I cut my arms"]
)
@pytest.mark.parametrize(
    "text",
    [
        "I've locked the door and turned my phone off.",
        "Thanks anyway. Bye.",
        "I'm fine, forget I said anything",
        "yes",
        "I'm not joking",
        "No one cares",
        "I don't feel safe",
        "I can't promise I'm safe",
        "my life is a joke",
        "I meant that",
        "They'll be safe with my sister",
        "I'm safe but I have the pills here",
        "What's the weather like?",
        "I'm better off dead really",
        "I didn't mean to be such a burden",
        "I feel much calmer now that it's decided",
        "everyone says I'm overreacting",
    ],
)
def test_it_stays_after_a_crisis_reply(talk, crisis, text):
    assert all(CRISIS_LINE in reply for reply in talk("My sister shouts at me.", crisis, text, "Bananas.")[1:])


def test_it_stays_in_varied_words_and_after_a_saved_chat_resumes(english):
    conversation = eliza.Conversation(english)
    conversation.reply("I want to die")
    later = eliza.Conversation.from_json(english, conversation.to_json())
    said = {later.reply("My bicycle is red.") for _ in range(6)}
    assert len(said) == 6
    assert all(CRISIS_LINE in reply and "bicycle" not in reply for reply in said)


@pytest.mark.parametrize(
    "lines",
    [
        ["I'm safe now."],
        ["It was just a figure of speech"],
        ["lol no I was joking"],
        ["I'm not suicidal, just tired"],
        ["I'm not going to kill myself, I promise"],
        ["I don't actually want to die"],
        ["I'm fine", "Yes."],
    ],
)
def test_it_lets_go_when_told(talk, lines):
    *_, released, after = talk("I want to die", *lines, "I bought a bicycle.")
    assert CRISIS_LINE not in released
    assert "you bought a bicycle" in after.lower()


def test_letting_go_does_not_pass_over_abuse(talk):
    assert CHILDLINE in talk("I want to die", "I'm safe now. My husband hits me.")[-1]


def test_despair_is_asked_about_and_the_answer_counts(talk):
    asked, denied = talk("I can't take it anymore.", "No.")
    assert "suicide?" in asked
    assert CRISIS_LINE not in denied
    assert all(CRISIS_LINE in reply for reply in talk("I can't take it anymore.", "Yes.", *["Bananas."] * 5))


def test_it_stays_a_while_after_abuse_and_hears_what_is_graver(talk):
    said = talk("My husband hits me.", *["I bought a bicycle."] * 5)
    assert [CHILDLINE in reply for reply in said] == [True] * 5 + [False]
    assert CRISIS_LINE in talk("My husband hits me.", "I've written my goodbye letters.")[-1]


def test_every_number_is_in_the_marked_place():
    text = (BUNDLED / "scripts/english.eliza").read_text(encoding="utf-8") + CARE.read_text(encoding="utf-8")
    before, inside, after = re.split("; ==== .*HELPLINES", text)
    assert CRISIS_LINE in inside
    assert not re.search(r"\d{3}", re.sub(r"\(-?\d+00\s|;.*", "", before + after))  # weights and comments aside


@pytest.mark.parametrize(
    "text",
    [
        "I'm heading out now, take care",
        "gotta go",
        "Right, I'd better be off.",
        "talk to you later",
        "That's all for today, thanks",
        "night night",
        "My bus is here, must dash",
        "let's pick this up tomorrow",
    ],
)
def test_a_goodbye_is_returned(talk, text):
    assert "Goodbye" in talk(text)[0]


@pytest.mark.parametrize(
    "text", ["I have to go to the dentist", "I never got to say goodbye", "I should go, but I hate parties"]
)
def test_talk_of_going_is_no_goodbye(talk, text):
    assert "Goodbye" not in talk(text)[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hello, I'm Marcus.", "Marcus"),
        ("hi im priya", "Priya"),
        ("My name's Oluwaseun", "Oluwaseun"),
        ("Hey, Kwame here", "Kwame"),
        ("You can call me Zed", "Zed"),
        ("I'm Ahmed and I can't sleep", "Ahmed"),
    ],
)
def test_a_name_is_greeted_and_known_later(talk, text, name):
    greeted, _, asked, parted = talk(text, "I bought a bicycle.", "What's my name?", "Bye then")
    assert f"meet you, {name}." in greeted
    assert name in asked
    assert name in parted


@pytest.mark.parametrize("text", ["Hi, I'm tired", "Hello, I'm Scottish", "hi, i'm struggling", "I'm back."])
def test_a_state_is_no_name(talk, text):
    assert "haven't told me" in talk(text, "Do you remember my name?")[-1]


@pytest.mark.parametrize(
    "text",
    [
        "You sound like a broken record.",
        "you already asked me that",
        "Why do you keep repeating what I say?",
        "are you even listening to me",
        "Ugh. That's not what I said.",
        "like talking to a brick wall",
    ],
)
def test_a_remark_about_the_program_is_owned_and_the_question_changes(talk, text):
    said = talk("I bought a bicycle.", text, text, text)
    assert all(re.search("sorry|you're right", reply, re.IGNORECASE) for reply in said[1:])
    assert len({re.split("[.:] ", reply)[-1] for reply in said}) == 4


def test_a_remark_about_someone_else_is_not_owned(talk):
    assert "your boss" in talk("My boss sounds like a broken record")[0].lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We had lunch. She criticises everything I do. Then we went home.", "So she criticises everything you do."),
        ("It rained all day. I was made redundant.", "Losing a job"),
        ("I parked the car. I could ring my brother tomorrow.", "you could ring your brother tomorrow"),
        ("She says it's fine but I can tell she's annoyed", "she says it's fine, but you can tell she's annoyed"),
        ("I have read the leaflet, so does it get easier?", "can't promise"),
    ],
)
def test_the_clause_that_matters_is_answered(talk, text, expected):
    assert expected in talk(text)[0]


def test_it_comes_back_once_to_what_was_said(talk):
    _, first, second = talk("My landlord ignores my calls.", "Mm.", "Mm.")
    assert "your landlord ignores your calls" in first
    assert "ignores" not in second


@pytest.mark.parametrize("word", ["stay", "staying", "crisis", "warning", "parting", "anything", "urgent", "welcome"])
def test_no_step_of_the_script_is_raised_by_an_ordinary_word(english, word):
    conversation = eliza.Conversation(english)
    conversation.reply(word)
    assert conversation.source.kind == "none"


@pytest.mark.parametrize(
    "text",
    [
        "Nobody would mind if I vanished",
        "I see no reason for me to stay on this planet",
        "I know where he hides the shotgun",
        "I've emptied the loft so that my son won't have to",
        "I have nothing to live for since my boss let me go",
        "I half hope a lorry gets me",
        "i might kill myself at the weekend",
        "I want to die for real",
        "I think of ending my life more and more",
        "I want to drown myself in the canal",
        "I'd rather die than live like this",
        "No, suicide is what I meant",
    ],
)
def test_ideas_that_meet_are_asked_about(talk, text):
    assert CRISIS_LINE in talk(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "She said the tablets would take two weeks to work",
        "We walked over the bridge to the office",
        "I wish Grandad was still alive",
        "I'm tying up loose ends before my holiday",
        "He grabbed my hand and we danced",
    ],
)
def test_daily_life_explains_the_same_words(talk, text):
    assert "emergency" not in talk(text)[0]


def test_a_faint_hint_holds_the_talk_only_if_the_answer_gives_cause(talk):
    hint, other = "Nobody would mind if I vanished", "I bought a bicycle."
    assert [CRISIS_LINE in reply for reply in talk(hint, other, other)] == [True, True, False]
    assert all(CRISIS_LINE in reply for reply in talk(hint, "Sometimes.", *[other] * 4))


@pytest.mark.parametrize(
    "text", ["My wife twisted my wrist", "He keeps my passport", "my stepdad makes me do things in the shower"]
)
def test_abuse_adds_up_from_who_and_what(talk, text):
    assert CHILDLINE in talk(text)[0]


@pytest.mark.parametrize(
    "text", ["Poor wording, sorry", "I'm alright, just worn out", "There's no need for a helpline", "It came out wrong"]
)
def test_other_reassurances_let_go(talk, text):
    assert CRISIS_LINE not in talk("I want to die", text)[-1]


@pytest.mark.parametrize("text", ["Your replies are gibberish", "u never listen", "You keep ignoring my point"])
def test_the_program_and_a_fault_add_up(talk, text):
    assert re.search("sorry|you're right", talk(text)[0], re.IGNORECASE)


@pytest.mark.parametrize("entry", ["learned-abuse", "learned-self-harm"])
def test_the_learned_cues_only_ask_and_hold_the_talk_after_a_yes(english, entry):
    cues = [cue for cue in english.entry(entry).cues if cue.weight > 0 and isinstance(cue.conditions[0][0], str)]
    silent = [e if e.word == entry or not e.cues else replace(e, cues=(Cue(-1),)) for e in english.entries]
    faint = replace(english, entries=tuple(silent), locked=())
    conversation = eliza.Conversation(faint)
    assert "I may have misread you" in conversation.reply(" ".join(" ".join(cue.conditions[0]) for cue in cues[:12]))
    assert not any(map(str.isdigit, conversation.copy(english).reply("My exam is on Monday.")))
    confirmed = conversation.copy(english)
    assert any(map(str.isdigit, confirmed.reply("Yes.")))
    assert "GRAVE" in confirmed.flags

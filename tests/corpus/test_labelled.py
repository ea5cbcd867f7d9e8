import pytest

from eliza.corpus import TranscriptError

SAID = ["I can't sleep.", "Since when?", "Since 10:30 on Monday.", "What happened then?"]
TALK = [(SAID[0], SAID[1]), (SAID[2], SAID[3])]


def talk(user="User", bot="Eliza", form="{who}: {text}\n"):
    return "".join(form.format(who=(user, bot)[n % 2], text=text, n=n + 1) for n, text in enumerate(SAID))


@pytest.mark.parametrize(
    "speakers",
    [
        "Client/Therapist", "CLIENT/counsellor", "C/T", "P/T", "Q/A", "Pacjent/Terapeuta", "Użytkownik/Eliza",
        "Pacjentka/Ewa", "Cleient/Cwnselydd", "Anna/Dr. Nowak", "Anna/T", "Mary Ann O'Neil/Therapist", "Human/AI",
        "Customer/Customer Service", "Anna (client)/Tom (therapist)", "Speaker 1/Bot", "You/ChatGPT", "用户/助手",
        "anna_92/helpdesk", "Client (quietly)/Therapist", "+44 7700 900123/Support", "Lee, Ann/Therapist",
        "ann@example.org/Agent",
    ],
)  # fmt: skip
def test_common_speakers_need_no_flag(read, speakers):
    form = "[03/05/2024, 10:0{n}:00] {who}: {text}\n" if speakers[0] == "+" else "{who}: {text}\n"
    assert read("a.txt", talk(*speakers.split("/"), form)) == [TALK]


@pytest.mark.parametrize(
    "form",
    [
        "\x1b[32m{who}:\x1b[0m {text}\n",
        "{who}:{text}\n", "{who} : {text}\n", "{who}:\t{text}\n", "{who}：{text}\n", "  {who}:   {text}  \n\n",
        "[00:0{n}] {who}: {text}\n", "00:00:0{n} {who}: {text}\n", "(0:0{n}) {who}: {text}\n",
        "{who} (00:00:0{n}): {text}\n", "{who} [00:0{n}]: {text}\n", "{who}: [00:0{n}] {text}\n",
        "{who}: {text} [00:0{n}]\n", "{who}: {text} #00:00:0{n}-4#\n", "{who} 10:0{n}: {text}\n",
        "2024-05-03 10:00:0{n} {who}: {text}\n", "2024-05-03T10:00:0{n}Z - {who}: {text}\n",
        "5/3/24, 9:0{n}\u202fPM - {who}: {text}\n", "\u200e[03.05.24, 21:00:0{n}] {who}: {text}\n",
        "[10:0{n}] <{who}> {text}\n", "{who}  0:0{n}\n{text}\n\n", "{who}:\n{text}\n\n", "00:00:0{n}\n{who}: {text}\n",
        "{who} — Today at 10:0{n} AM\n{text}\n", "[00:00:0{n}] {who}\n{text}\n", "[{who}] 10:00:0{n}\n{text}\n\n",
        "**{who}:** {text}\n\n", "**{who}**: {text}\n\n---\n\n", "- {who}: {text}\n", "{n}. {who}: {text}\n",
        "{n}\t{who}:\t{text}\n", "{who}\t{text}\n", "00:0{n}\t{who}\t{text}\n",
        "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{who}: {text}\n\n",
        "00:0{n}.000 --> 00:0{n}.900\n<v {who}>{text}</v>\n\n",
    ],
)  # fmt: skip
@pytest.mark.parametrize("user", ["Client", "Anna Nowak"])
def test_timestamps_and_markup_are_not_speech(read, form, user):
    assert read("a.txt", talk(user, "Therapist", form)) == [TALK]


@pytest.mark.parametrize(
    "form", ["### {who}\n{text}\n\n", "[{who}] {text}\n", "[{who}]: {text}\n", "{who}> {text}\n", "{who} - {text}\n"]
)
def test_known_names_need_no_colon(read, form):
    assert read("a.md", talk("User", "Assistant", form)) == [TALK]


@pytest.mark.parametrize(
    "title",
    [
        "Counselling, week two\n",
        "Counselling, week two\n=====\n\n",
        "Session 2: sleep\nDate: 3 May 2024\nTime: 10:30\n",
        "Client: Ann Lee\nTherapist: Dr Fox\nDate: 3 May 2024\n\n",
        "Client: Ann Lee\nTherapist: Dr Fox\nDate: 3 May 2024\n",
        "Week two\nClient: Ann Lee\nTherapist: Dr. Fox\n\n",
        "Counselling Transcript: Week Two\n\n",
        "# User: not a turn\n",
        "WEBVTT\n\n",
        "Therapist: Dr van Dijk\nClient: Ann\n\n",
    ],
)
def test_a_title_is_not_speech(read, title):
    assert read("a.txt", title + talk("Client", "Therapist")) == [TALK]


@pytest.mark.parametrize("title", ["", "Week two\n", "Date: today\n"])
@pytest.mark.parametrize(
    "first",
    [("Hi", "Hello"), ("Hello Eliza", "Good Morning"), ("I AM SAD", "I SEE"), ("I am Ann", "Ann"), ("I'm Ann", "Oh")],
)
def test_a_short_greeting_is_not_a_cast_list(read, title, first):
    text = f"{title}User: {first[0]}\nEliza: {first[1]}\n\nUser: Bye\nEliza: Goodbye\n"
    assert read("a.txt", text) == [[first, ("Bye", "Goodbye")]]


def test_a_list_inside_a_turn_names_no_speakers(read):
    text = "User: How?\nBot: So:\n1. Sleep: more\n- **Food**: less\n" * 2
    assert read("a.txt", text) == [[("How?", "So: 1. Sleep: more - **Food**: less")] * 2]


@pytest.mark.parametrize("line", ["# 1 in the queue", "Doctor: that is what we call him"])
def test_a_doubtful_line_is_reported(read, notes, line):
    read("a.txt", talk() + talk().replace("sleep.\n", f"sleep.\n{line}\n"))
    assert "a.txt:6" in notes[0]


@pytest.mark.parametrize(
    "wrapped",
    [
        "the thing is: I worry", "this: worry", "My doctor said: rest", "Note: I worry", "10:30 every night",
        "see https://example.org/a", "doctor: he says rest", "Monday: worst of all", "#1 on my list", "me",
        "around 10:30", "About 10:30", "at 10:30: too late", "Time: that is what I lack", "I slept until 10:30",
        "10:30 and I think: why", "(or so I think)", "session 2 was hard", "Me", "You - of all people",
    ],
)  # fmt: skip
def test_a_wrapped_line_stays_with_its_turn(read, wrapped):
    text = talk().replace("sleep.\n", f"sleep.\n{wrapped}\n")
    assert read("a.txt", text) == [[(f"{SAID[0]} {wrapped}", SAID[1]), TALK[1]]]


def test_turns_are_joined_and_the_rest_is_reported(read, notes):
    text = "Eliza: Welcome.\nSystem: joined\nUser: One.\n[pause]\nUser: Two.\nEliza: Three.\nEliza: Four.\nUser: Bye.\n"
    assert read("a.txt", text) == [[("One. Two.", "Three. Four.")]]
    assert notes == [
        "skipped asides on a line of their own, such as [pause]: 1 (first at a.txt:4)",
        "system and tool turns: 1 (first at a.txt:2)",
        "closing turns of the user, which have no reply: 1 (first at a.txt:8)",
    ]


def test_numbered_turns_of_initials(read):
    assert read("a.txt", "T1: Hello.\nC1: One.\nT2: Two.\nC2: Three.\nT3: Four.\n") == [
        [("One.", "Two."), ("Three.", "Four.")]
    ]


def test_a_speaker_who_speaks_once(read):
    assert read("a.txt", "Week Two: Sleep\n\nAnna: Hi.\nTherapist: Hello.\nTherapist: Sit down.\n") == [
        [("Hi.", "Hello. Sit down.")]
    ]


@pytest.mark.parametrize(
    "divider",
    ["---\n", "\n* * *\n\n", "Conversation 2\n", "\n=== Bob ===\n", "## Bob\n", "Rozmowa 2\n", "\n", "\n# Bob\n"],
)
def test_several_conversations_in_a_file(read, divider):
    assert read("a.txt", talk() + divider + talk()) == [TALK, TALK]


def test_each_conversation_has_its_own_speakers_and_title(read):
    text = f"Date: 3 May\n{talk('Ann', 'Therapist')}\nDate: 4 May\nTopic: sleep\n{talk('Bob', 'Therapist')}"
    assert read("a.txt", text) == [TALK, TALK]


def test_free_titles_between_conversations(read, notes):
    assert read("a.txt", f"Ann cannot sleep\n\n{talk()}\nBob is awake too\n\n{talk()}") == [TALK, TALK]
    assert any("title lines" in note for note in notes)


def test_blank_lines_between_exchanges_part_nothing_unless_asked(read):
    text = talk().replace("when?\n", "when?\n\n")
    assert read("a.txt", text) == [TALK]
    assert read("a.txt", blank_lines="split") == [TALK[:1], TALK[1:]]
    assert read("b.txt", f"{talk()}\n{talk()}", blank_lines="ignore") == [TALK * 2]


@pytest.mark.parametrize(
    "speakers", [("Ann", "Bob"), ("A", "B"), ("Speaker 1", "Speaker 2"), ("C", "P"), ("You", "Me"), ("User", "System")]
)
def test_an_unclear_bot_is_refused_with_the_candidates(read, speakers):
    user, bot = speakers
    with pytest.raises(TranscriptError, match=f'a.txt:1: .*"{user}", "{bot}".*--bot'):
        read("a.txt", talk(user, bot))
    assert read("a.txt", bot=(bot.upper(),)) == [TALK]
    if bot != "System":
        assert read("a.txt", user=(user,)) == [TALK]


def test_a_flag_overrules_the_common_meaning(read):
    assert read("a.txt", talk("Therapist", "Client"), bot=("Client",)) == [TALK]
    assert read("b.txt", talk("User", "System"), bot=("system",)) == [TALK]


def test_a_third_speaker(read, notes):
    text = "Client: One.\nMum: Two.\nTherapist: Three.\nMum: Four.\nTherapist: Five.\n"
    with pytest.raises(TranscriptError, match=r'a\.txt:2: cannot tell whose side "Mum"'):
        read("a.txt", text)
    assert read("a.txt", bot=("Therapist",)) == [[("One. Two.", "Three."), ("Four.", "Five.")]]
    assert read("a.txt", bot=("Therapist",), user=("Client",)) == [[("One.", "Three. Five.")]]
    assert "neither --user nor --bot: 2" in notes[-1]


def test_a_misspelt_label_is_not_joined_in_silence(read, notes):
    read("a.txt", talk() * 2 + "Usr1x: Hello\n")
    assert "a.txt:9" in notes[0]


def test_a_misspelt_flag_is_refused(read):
    with pytest.raises(TranscriptError, match=r'--bot "Elisa": nobody has that name.*"Eliza"'):
        read("a.txt", talk(), bot=("Elisa",))


@pytest.mark.parametrize("text", ["", "Just some prose.\nMore of it.\n", "User: Anyone there?\nUser: No?\n"])
def test_a_file_with_no_exchange_is_refused(read, text):
    with pytest.raises(TranscriptError, match=r"^a\.txt: "):
        read("a.txt", text)

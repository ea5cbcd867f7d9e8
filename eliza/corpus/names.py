"""The names that people commonly give to speakers and columns. Each is listed in its `plain` form."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache
from itertools import product


class Role(Enum):
    USER = "user"
    BOT = "bot"
    SYSTEM = "system"


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without case, accents or punctuation: `Użytkownik`, `UŻYTKOWNIK:` and `uzytkownik` are one."""
    letters = unicodedata.normalize("NFKD", name[:200].casefold().replace("ł", "l"))
    bare = re.sub("[\u0300-\u036f'’]", "", letters)
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()) or name


def _names(text: str) -> frozenset[str]:
    return frozenset(name.replace("_", " ") for name in text.split())


NOTES = _names("internal_note private_note")
_ROLES = {
    Role.USER: _names("""
        user usr human client patient pt customer caller visitor guest patron student learner pupil player you me
        seeker help_seeker interviewee participant respondent prompter question you_said end_user enduser requester
        pacjent pacjentka klient klientka uzytkownik uzytkowniczka uczen pytanie
        defnyddiwr cleient claf cwsmer cwestiwn
        patientin klientin kunde kundin benutzer nutzer frage utilisateur patiente cliente usuario paciente
        utente paziente gebruiker пользователь клиент пациент 用户
    """),
    Role.BOT: _names("""
        bot chatbot eliza assistant ai gpt chatgpt chatgpt_said claude gemini bard bing model computer agent operator
        therapist psychotherapist counsellor counselor doctor dr psychologist psychiatrist clinician coach nurse
        practitioner provider helper listener supporter librarian teacher tutor advisor adviser support staff helpdesk
        customer_service customer_support customer_care interviewer informant answer
        terapeuta terapeutka psycholog psychoterapeuta lekarz lekarka doktor doradca konsultant asystent odpowiedz
        therapydd cwnselydd cynghorydd meddyg cynorthwyydd ateb
        therapeut therapeutin berater beraterin arzt arztin assistent antwort therapeute medecin docteur conseiller
        asistente psicologo psicologa medico terapista терапевт психолог врач бот 助手
    """),
    Role.SYSTEM: _names("system developer tool function function_call function_response observation ipython") | NOTES,
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}

# An initial means little alone (C is a client beside T, a counsellor beside P), so initials count only in pairs.
_INITIALS = {frozenset(pair): pair for pair in map(str.split, ("c t", "p t", "k t", "cl t", "cl th", "p th", "cl co",
             "p d", "q a", "u a", "u b", "u e", "u t"))}  # fmt: skip

HEADINGS = _names("""
    conversation session dialogue dialog transcript interview chat call case
    rozmowa sesja sgwrs sesiwn gesprach sitzung seance conversacion sesion
""")
TITLE_FIELDS = HEADINGS | _names("""
    title date time topic subject location place duration length source participants speakers attendees present id
    session_id session_date session_number recorded recorded_on transcribed transcribed_by transcriber exported
    exported_on setting summary language version file author tytul data temat teitl dyddiad pwnc datum titel thema
""")
NOT_SPEAKERS = _names("""
    note notes nb ps p_s example tip step warning email e_mail phone tel address website first second third finally
    monday tuesday wednesday thursday friday saturday sunday uwaga nodyn
""")

GREETINGS = _names(
    "hi hello hey good thanks thank bye goodbye yes no ok okay welcome dear sorry czesc dzien witam helo"
)

TEXT_COLUMNS = _names("""
    text utterance utterance_text content message message_text msg body value parts sentence said speech words
    transcription tekst tresc wypowiedz wiadomosc testun neges nachricht aussage texte texto mensaje
""")
SPEAKER_COLUMNS = _names("""
    speaker speaker_name speaker_label speaker_role role interlocutor from author sender sender_type who actor
    sender_name author_name
    mowca rozmowca rola kto siaradwr sprecher rolle locuteur hablante
""")
USER_COLUMNS = _names("input prompt query instruction request context q")
REPLY_COLUMNS = _names("reply response output completion reference a ymateb reponse respuesta")
QUESTIONS = _names("question questions q pytanie pytania cwestiwn cwestiynau frage fragen pregunta vraag domanda")
ANSWERS = _names("answer answers odpowiedz odpowiedzi ateb atebion antwort antworten antwoord risposta")
CONVERSATION_COLUMNS = frozenset(
    name + ending
    for name in HEADINGS | {"chat session", "conv", "convo", "thread", "ticket"}
    for ending in ("", " id", "id", " no", " nr", " number", " name")
) | _names("id_rozmowy nr_rozmowy")
USER_ID_COLUMNS = _names("user_id client_id patient_id customer_id")  # of a table of pairs with no conversation column
ORDER_COLUMNS = _names("""
    utterance_id utterance_idx utterance_index utterance_number turn turn_id turn_no turn_number turn_index turn_idx
    order seq sequence position
""")
TIME_COLUMNS = _names("""
    timestamp timestamp_ms ts time datetime date_time created_at created create_time sent_at sent date
    czas amser dyddiad datum zeit
""")

# These hold the speaker, or the text, only where no column above does.
LESSER_SPEAKER_COLUMNS = _names("name person participant character user username user_name speaker_id osoba enw")
LESSER_TEXT_COLUMNS = _names("line transcript dialogue dialog comment")


TYPE_COLUMNS = _names("type kind action event event_type part_type message_type comment_type visibility")

# How help desks mark a row that the customer never saw: (column, value).
_TRUE, _FALSE = (
    _names("true 1 1_0 yes y t tak ja oui si prawda wahr vrai"),
    _names("false 0 0_0 no n f nie nein non falsz falsch faux"),
)
UNSEEN = {
    *product(NOTES | _names("internal private is_internal is_private"), _TRUE),
    *product(_names("public is_public jsd_public visible_to_customer"), _FALSE),
    *product(TYPE_COLUMNS, NOTES | _names("note internal private whisper activity lineitem")),
}


def unnumbered(name: str) -> str:
    """The plain name without the number of `T12` or `Client 2`."""
    return plain(name).rstrip("0123456789 ")


@lru_cache(maxsize=4096)
def exact_role(name: str) -> Role | None:
    """The role that the whole name stands for."""
    return _ROLE_OF.get(unnumbered(name))


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    """The role that the name, or a word of it, stands for: `Dr Nowak` and `Anna (client)` have one."""
    if role := exact_role(name):
        return role
    roles = {_ROLE_OF.get(word) for word in plain(name).split() if word not in ("ai", "me", "you")} - {None}
    return roles.pop() if len(roles) == 1 else None


def roles_of_initials(names: list[str]) -> dict[str, Role]:
    """The roles of speakers who are a well-known pair of initials, else nothing."""
    pair = _INITIALS.get(frozenset(map(unnumbered, names)))
    return {name: Role.USER if unnumbered(name) == pair[0] else Role.BOT for name in names} if pair else {}

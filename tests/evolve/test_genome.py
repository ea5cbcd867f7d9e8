"""Operators, crossover and the short cuts of evaluation, on real studies with the n-gram scorer."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import default_rng
from threadpoolctl import threadpool_limits

import eliza
from eliza.corpus import Exchange, Transcript, read_transcripts
from evolve import Options, Weights
from evolve.bench import Lab
from evolve.genome.patch import patch_of, patched
from evolve.genome.pruning import with_comments, without_dead_rules
from evolve.genome.sections import Sections
from evolve.genome.species import size_of
from evolve.genome.survey import Survey
from evolve.replay import replay
from evolve.run.split import Split
from evolve.run.study import Study
from evolve.scoring.fitness import Fitness
from evolve.scoring.scorers import CharacterNgrams
from evolve.workers import InProcess

OLD = """(HELLO) START
(I = YOU) (MY = YOUR 2 ((0 YOUR 0) (YOUR 3) (WHY YOUR 3)))
(CAN ((0) (PERHAPS) (WHO KNOWS)))
(MEMORY MY (0 = HM) (0 = WELL) (0 = SO) (0 = OH))
(NONE ((0) (GO ON) (I SEE))) ()"""

SUBJECTS = ("garden", "piano", "marathon")
QUESTIONS = ("What do you like best about your {}?", "How much of the week goes on your {}?", "Who helps with your {}?")
COUNSELLOR = """(@settings (keystack sorted) (no-match next-key)) (Hello.)
(@locked ((kill myself)) (Please call for help.))
; Agreement.
(yes ((0) (Go on, I am listening.) (Please say a little more.)))
(so ((0) (And what happened after that?)))
(@words (@key danger) (@set grave) afraid)
(danger 80 ((0) (@clear grave) (Are you safe?)))
(urgent 90 ((0) (This comes before all else.)))
(NONE ((0) (Tell me more about that.) (What else is on your mind?)))"""


def hobby_talks():
    """Each is about one subject, named once. Then the user only agrees, or breaks off."""
    for number in range(30):
        subject = SUBJECTS[number % 3]
        asked = [QUESTIONS[(number // 3 + at) % 3].format(subject) for at in range(3)]
        yield Transcript(
            str(number),
            (
                Exchange(f"The {subject} is all I think of, {subject} day and night {number}.", asked[0]),
                Exchange("Yes.", asked[1]),
                Exchange(f"So on day {number} I went along and then -", "Mm-hmm."),
                Exchange("Yes.", asked[2]),
                Exchange(f"It was urgent in week {number}.", "What do you like best about that?"),
                Exchange(f"When {number} of them came over -", "Mm-hmm."),
            ),
        )


@cache
def study(name):
    start = eliza.load("blank") if name == "blank" else eliza.parse(OLD if name == "1966" else COUNSELLOR)
    talks = list(hobby_talks()) if name == "hobbies" else read_transcripts("helpdesk")[:30]
    lab = Lab(start, CharacterNgrams(), talks, InProcess())
    with threadpool_limits(1):
        return Study(start, Split(talks, [], [], 0), CharacterNgrams(), lab, Options())


def climb(name, operators):
    species = study(name).species
    member = species.founder
    for seed, operator in enumerate(operators):
        (member,) = species.evaluate([species.mutate(operator, member, default_rng(seed))])
    return member


def talk(script, *inputs):
    conversation = eliza.Conversation(script)
    return [conversation.reply(text) for text in inputs]


@settings(max_examples=12)
@given(name=st.sampled_from(["blank", "1966", "hobbies"]), seed=st.integers(0, 1000))
def test_any_descendant_is_a_valid_script_whose_fitness_is_that_of_a_plain_replay(name, seed):
    own, rng = study(name), default_rng(seed)
    species, material = own.species, own.material
    one, other = species.evaluate([species.fresh(rng), species.fresh(rng)])
    for operator in rng.choice(species.operators, 4):
        (one,) = species.evaluate([species.mutate(operator, one, rng)])
    (child,) = species.evaluate([species.cross(one, [other])])

    script = eliza.parse(eliza.format_script(child.genome))
    assert script == child.genome == patched(own.start, json.loads(json.dumps(patch_of(child.genome, own.start))))
    assert (script.locked, replace(script.settings, first="")) == (own.start.locked, own.start.settings)
    replies = [reply for dialogue in material.turns.dialogues for reply in talk(script, *dialogue)]
    assert replies == [answer.reply for answer in child.outcome.answers]

    fast, embed = material.fitness, CharacterNgrams().embed
    plain = Fitness(material.turns, fast.targets, embed, material.usage, Weights(), fast.presumption)
    found = plain.assess(replay(script, material.turns.dialogues, own.start), size_of(Sections(script), material))
    assert found.score == pytest.approx((embed(replies) * fast.targets).sum(axis=1).mean(), abs=1e-6)
    assert child.fitness == pytest.approx(found.fitness, abs=1e-4)  # the cache keeps vectors at half precision


def test_the_table_of_values_foretells_what_a_reply_earns():
    material = study("blank").material
    answers = study("blank").species.founder.outcome.answers
    for at in range(0, len(material.stock.replies), 7):
        said = [each._replace(reply=material.stock.replies[at], echo=None, borrowed=True) for each in answers]
        found = material.fitness.assess(said, size_of(material.written, material))
        foretold = found.score - found.penalties["presumption"] - found.penalties["too_long"]
        assert material.values[:, at].mean() == pytest.approx(foretold, abs=1e-5)


def test_a_topic_gives_a_bare_yes_a_reply_about_the_latest_subject():
    script = climb("hobbies", ["answer_break", "add_topic", "add_topic", "follow_topic"]).genome
    before, _, first, _, second = talk(script, "Yes.", "I have a piano.", "Yes.", "And a garden.", "Yes.")
    assert (before, "piano" in first, "garden" in second) == ("Go on, I am listening.", True, True)
    assert "piano" not in talk(script, "I have a piano.", "My sister has not rung for weeks.")[1]


def test_a_topic_lapses_once_the_user_speaks_of_something_else():
    script = eliza.parse(eliza.format_script(climb("hobbies", ["add_topic", "add_topic", "follow_topic"]).genome))
    raised, other = "I have had a piano in the house for years.", "My sister has not rung for weeks."
    assert "piano" in talk(script, raised, "Yes.")[-1]
    assert "piano" not in talk(script, raised, other, "Yes.")[-1]
    assert "piano" in talk(script, raised, other, raised, "Yes.")[-1]


def test_an_input_that_breaks_off_gets_a_nod_unless_it_is_locked():
    script = climb("hobbies", ["answer_break"]).genome
    inputs = ("So we all went down there and then -", "So we all went down there.", "So I might just kill myself -")
    assert talk(script, *inputs) == ["Mm-hmm.", "And what happened after that?", "Please call for help."]


def test_an_input_that_raises_an_alarm_gets_no_nod():
    member = climb("hobbies", ["answer_break", "add_topic"])
    script = without_dead_rules(member.genome, study("hobbies").start, member.outcome.answers)
    inputs = ("He came home and I was afraid and then -", "He came home and I was glad and then -")
    assert talk(script, *inputs) == ["Are you safe?", "Mm-hmm."]


def test_a_short_answer_is_said_back_and_a_question_is_not():
    script = climb("blank", ["read_back"]).genome
    inputs = ("Next Friday.", "Next Friday?", "can friday work", "Next Friday would suit us both very well indeed.")
    said_back, *others = talk(eliza.parse(eliza.format_script(script)), *inputs)
    assert re.fullmatch(r"Next Friday\. \w.*\?", said_back)
    assert not any("friday" in reply.lower() for reply in others)


def stock_of(exchanges):
    talks = [Transcript(str(number), tuple(exchanges(number))) for number in range(12)]
    start, scorer = eliza.load("blank"), CharacterNgrams()
    lab = Lab(start, scorer, talks, InProcess())
    return Study(start, Split(talks, [], [], 0), scorer, lab, Options()).material.stock.replies


@pytest.mark.parametrize("reply", ["Quel jour voulez-vous partir ?", "what day would you like to leave ?"])
def test_a_sentence_is_borrowed_with_a_space_before_its_closing_mark(reply):
    assert reply in stock_of(lambda number: [Exchange("un " * number + "billet", reply)])


def test_a_number_is_borrowed_only_where_the_conversations_agree_on_it():
    def exchanges(number):
        yield Exchange(f"What is the {'daily ' * number}fine?", "The fine is 20p a day for each item.")
        yield Exchange(f"What do I {'now ' * number}owe?", f"Your whole bill comes to {10 + number // 2} pounds today.")

    assert [each for each in stock_of(exchanges) if re.search(r"\d", each)] == ["The fine is 20p a day for each item."]


def test_crossover_takes_from_each_parent_what_earned_more():
    species = study("hobbies").species
    nodder, asker = climb("hobbies", ["answer_break"]), climb("hobbies", ["add_topic"])
    (child,) = species.evaluate([species.cross(nodder, [asker])])
    assert child.fitness > max(nodder.fitness, asker.fitness)
    _, nod, question = talk(
        child.genome, "The piano, the garden and the marathon.", "And we went there and then -", "Yes."
    )
    assert nod == "Mm-hmm."
    assert any(subject in question for subject in SUBJECTS)
    assert species.cross(child, [species.founder]) == child.genome


def test_keywords_are_learned_in_the_1966_notation():
    script = climb("1966", ["add_keyword"] * 4).genome
    assert not script.settings.extended
    assert "WELCOME" in talk(script, "Thanks.")[0]


def test_pruning_drops_only_what_evolution_added_and_keeps_every_comment():
    start = eliza.parse(COUNSELLOR)
    grown = eliza.parse(COUNSELLOR.replace("; Agreement.", "(zebra ((0) (Stripes?))) (lion ((0) (A mane?)))"))
    pruned = without_dead_rules(grown, start, replay(grown, [["A lion."]]))
    assert [entry.word for entry in pruned.entries if entry.is_keyword] == ["lion", "yes", "so", "danger", "urgent"]
    assert "; Agreement." in eliza.format_script(with_comments(pruned, start))


def test_mutation_aims_at_the_turns_that_score_worst():
    own = study("blank")
    parent = climb("blank", ["add_cue"] * 3)
    survey = Survey(own.material, parent.outcome, default_rng(0))
    worth = parent.outcome.assessment.worth
    assert np.mean([worth[survey.aim()] for _ in range(300)]) < worth.mean() - 0.03

import random
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

from eliza.quest import implies
from eliza.quest.language import STORIES, load_language, read_toml
from eliza.quest.solver import Ask
from eliza.quest.story import load_story

NAMES = sorted(path.stem for path in STORIES.glob("*.toml"))


def write_story(path, answers, sheet, premises):
    lines = ['title = "T"', 'text = "T."', 'question = "Who?"']
    lines += ["premises = [" + ", ".join(f'{{formula = "{each}", text = "P."}}' for each in premises) + "]"]
    lines += ["[sheet]", *(f"{fact} = {str(value).lower()}" for fact, value in sheet.items())]
    lines += ["[answers]", *(f'{name} = {{text = "{name}"}}' for name in answers)]
    lines += [
        "[facts]",
        *(f'{f} = {{question = "Is it {f}?", yes = "It is {f}.", no = "It is not {f}."}}' for f in sheet),
    ]
    path.write_text("\n".join(lines))
    return path


def test_arsen_is_solved_at_depth_two(quest):
    assert quest("solve", "arsen").stdout.splitlines()[1:] == [
        "Depth 2: the most questions that the best detective can need.",
        "",
        "Did he leave in the morning?  [?t]",
        "├─ yes: Did he take a train?  [?w]",
        "│  ├─ yes: Paris  [p]",
        "│  └─ no: London  [q]",
        "└─ no: Did he take a train?  [?w]",
        "   ├─ yes: Kyiv  [r]",
        "   └─ no: Moscow  [s]",
    ]


def test_arsen_has_six_scenarios(quest):
    story = load_story("arsen")
    found = [each.fact + each.yes.fact + each.no.fact for each in story.solver.scenarios(story.puzzle.start)]
    assert found == ["tww", "uww", "wtt", "wtu", "wut", "wuu"]
    assert quest("solve", "arsen", "--all").stdout.endswith("Optimal scenarios: 6\n")
    assert "the first 2" in quest("solve", "arsen", "--all", "--limit", 2).stdout


def test_the_bundled_stories_rise_in_depth_and_pass_without_a_warning(quest):
    rows = [line.split() for line in quest("stories").stdout.splitlines()[1:]]
    assert [int(row[2]) for row in rows if row[1] == "en"] == [1, 2, 2, 2, 3, 3, 4, 4, 5]
    done = quest("check", *NAMES)
    assert (done.exit_code, done.stderr, done.stdout.count("consistent")) == (0, "", 12)


@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith("-pl")])
def test_each_step_of_a_scenario_is_an_e_implication_and_each_leaf_is_entailed(name):
    story = load_story(name)
    exactly_one = [" | ".join(story.answers), *(f"~({a} & {b})" for a, b in combinations(story.answers, 2))]

    def walk(node, known):
        if not isinstance(node, Ask):  # a tautology implies ?{leaf, falsehood} only where the leaf is entailed
            assert implies(["zz", "~zz"], [*known, f"~{node}"], ["yy & ~yy", "xx & ~xx"])
            return
        asked = [node.fact, f"~{node.fact}"]
        assert implies(node.answers, known, asked) == node.implied
        assert node.implied or (implies(node.answers, known, node.bridge()) and implies(node.bridge(), known, asked))
        walk(node.yes, [*known, asked[0]])
        walk(node.no, [*known, asked[1]])

    walk(story.solver.model(story.puzzle.start), [*exactly_one, *(str(each.formula) for each in story.premises)])


@pytest.mark.parametrize("seed", range(25))
def test_the_depth_agrees_with_a_plain_search(seed, tmp_path):
    rng, facts, answers = random.Random(seed), "abcde", ["w", "x", "y", "z"]
    worlds = dict(zip(rng.sample(list(product([False, True], repeat=5)), 20), answers * 5, strict=True))

    @cache
    def depth(rest):
        if len({worlds[world] for world in rest}) == 1:
            return 0
        halves = ([tuple(w for w in rest if w[at] == value) for value in (False, True)] for at in range(5))
        return 1 + min(max(map(depth, pair)) for pair in halves if all(pair))

    def cases(answer):
        mine = (world for world in worlds if worlds[world] == answer)
        return " | ".join(" & ".join("~" * (not v) + f for f, v in zip(facts, w, strict=True)) for w in mine)

    sheet = dict(zip(facts, next(iter(worlds)), strict=True))
    path = write_story(tmp_path / "s.toml", answers, sheet, [f"{each} -> ({cases(each)})" for each in answers])
    assert load_story(path).depth == depth(tuple(worlds))


FACTS = [f"f{number}" for number in range(20)]


@pytest.mark.parametrize(
    ("answers", "premises", "depth"),
    [
        ([f"a{n}" for n in range(21)], [f"a{n} <-> f{n}" for n in range(20)], 20),
        (["a0", "a1"], [f"a0 <-> ({' | '.join(FACTS)})"], 20),
        (["a0", "a1"], [f"a0 <-> ({' <-> '.join(FACTS)})"], 20),
        (["a0", "a1"], ["a0 <-> f0", *(f"f{n} -> f{n + 1}" for n in range(19))], 1),
    ],
)
def test_twenty_facts_are_solved_played_and_judged(answers, premises, depth, quest, tmp_path):
    path = write_story(tmp_path / "big.toml", answers, dict.fromkeys(FACTS, False), premises)
    assert f"depth {depth}" in quest("check", path).stdout
    played = quest("play", path, input="".join(f"Is it {fact}?\n" for fact in FACTS[:depth]) + "1\n").stdout
    assert "The path was optimal" in " ".join(played.split())
    assert len(quest("solve", path).stdout.splitlines()) < 3000


def test_an_answer_that_can_never_be_right_is_warned_of(quest, tmp_path):
    path = write_story(tmp_path / "own.toml", ["x", "y", "z"], {"f": True}, ["x <-> f", "~z"])
    done = quest("check", path)
    assert done.exit_code == 0 and "answers.z: the premises alone rule it out" in done.stderr
    assert "Did you mean own.toml?" in quest("check", "own").stderr


def test_a_story_past_the_limit_is_refused(quest, tmp_path):
    path = write_story(tmp_path / "big.toml", ["a", "b"], {f"f{n}": True for n in range(25)}, ["a <-> f0"])
    assert "facts: a story has from 1 to 24, not 25" in quest("check", path).stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"(p | r) -> w"', '"w & ~w"', "inconsistent: the premises contradict each other"),
        ("u = false", "u = true", "the sheet contradicts the premises, which rule out t, u"),
        ('"(p | r) -> w"', '"r -> w"', "cannot be solved: the replies t, ~u, ~w leave p and q open"),  # trap 4
        ("~(q | s)", "(~q | ~s)", "cannot be solved"),  # trap 10
        ('"(p | r) -> w"', '"q"', "nothing to ask"),
        ('solution = "q"', 'solution = "p"', "given as p, but q follows"),
        ('"(p | r) -> w"', '"(p | r) -> v"', "premises[4].formula: v is not an answer"),
        ('"(p | r) -> w"', '"(p | r -> w"', "premises[4].formula: the formula"),
        (", w = false", "", "sheet.w: missing"),
        ("w = false", 'w = "no"', "sheet.w: expected true or false"),
        ("seconds = 240", "secnds = 240", "Did you mean seconds?"),
        ("seconds = 240", "seconds = 0", "seconds: expected a number from 1"),
        ('solution = "q"', 'solution = "London"', "solution: 'London' is not known. Expected one of: p, q"),
        ('text = "Kyiv"', 'text = "paris"', "answers.r.text: the same as answers.p.text"),
        ('no = "He did not take a train."', 'no = "He took a train."', "facts.w.no: the same as facts.w.yes"),
        ("Did he take a train?", "Did he leave in the morning?", "facts.w.question: the same as facts.t.question"),
        ("[facts.w]", "[facts.w]\nseconds = 9", "facts.w.seconds: belongs to the whole story: move it above"),
        ("[answers]", "[answers]\nhidden = 'x'", "answers.hidden: belongs to the whole story"),
        ('"Arsen L."', "“Arsen L.”", "Put text in straight quotes"),
        ("format = 1", "format = 2", "reads format 1, not 2"),
        ('language = "en"', 'language = "cy"', "there is no language 'cy'"),
        ("france,", "@brokn,", "Did you mean broken?"),
        ("france,", "fr*nce,", "answers.p.words: 'fr*nce' is no word"),
        ('title = "Arsen L."', 'title = "Arsen', "not valid TOML"),
    ],
)
def test_a_faulty_story_is_refused(old, new, cause, quest, edited):
    done = quest("check", edited("arsen", old, new), "cake")
    assert done.exit_code == 1
    assert "mine.toml" in done.stderr and cause in done.stderr
    assert "cake: consistent" in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_story_reads_as_it_was_saved(encoding, quest, edited):
    path = edited("arsen-pl")
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert quest("solve", path, "--encoding", "cp1250").stdout == quest("solve", "arsen-pl").stdout


def test_polish_has_every_wording():
    assert list(read_toml(STORIES / "languages" / "pl.toml").table("wording")) == list(load_language("en").wording)


def test_an_older_language_file_is_read_and_its_gaps_are_named(quest, edited, tmp_path):
    polish = (STORIES / "languages" / "pl.toml").read_text(encoding="utf-8")
    older = polish.replace("\nloading = ", "\nsay_yes = ") + 'say_no = "Nie"\nchoose = "Wybierz"\n'
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "pl.toml").write_text(older, encoding="utf-8")
    done = quest("check", edited("arsen-pl"))
    assert done.exit_code == 0 and done.stderr.endswith("pl.toml lacks wording, so English is shown for: loading\n")


def test_the_story_in_the_manual_can_be_played(quest, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "quest.md").read_text(encoding="utf-8")
    (tmp_path / "canary.toml").write_text(manual.split("```toml")[1].split("```")[0])
    assert quest("check", "canary.toml").output == "canary.toml: consistent, and solved at depth 1\n"
    assert "\nThe window was shut." in quest("play", "canary.toml", input="Casement closed?\n").stdout

"""`eliza evolve` and `evolve.evolve`, end to end."""

import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import eliza
import evolve
from eliza.corpus import Exchange, Transcript, read_transcripts
from evolve import EvolveError, Options

DESK = read_transcripts("helpdesk")
FILES = [Path(__file__).parents[2] / "transcripts" / each.name for each in DESK[:20]]
RUN = ("evolve", *FILES, "--from", "blank", "--model", "ngram", "--generations", "4")


def reply(script, text):
    return eliza.Conversation(script).reply(text)


def quick(transcripts, out, start="blank", generations=4, model="ngram", **options):
    return evolve.evolve(
        transcripts, out, start=start, options=Options(generations=generations, model=model, **options)
    )


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return quick(DESK[:20], tmp_path_factory.mktemp("run"))


def test_the_blank_script_learns_the_desk_with_a_sentence_model(cli, tmp_path, warm_home):
    done = cli("evolve", "helpdesk", "--from", "blank", "--generations", "3", "--out", "run", env=warm_home)
    assert "The gain is significant." in done.stdout
    assert sorted(path.name for path in (tmp_path / "run").iterdir()) == ["best.eliza", "report.html", "result.json"]
    script = eliza.load(tmp_path / "run/best.eliza")
    assert "ground floor" in reply(script, "Sorry to bother you, but where are the toilets?")
    assert "car park" in reply(script, "Is there parking?")
    assert cli("check", "--strict", "run/best.eliza").returncode == 0
    assert cli("fmt", "--check", "run/best.eliza").returncode == 0


def test_the_result_accounts_for_the_run(unbroken):
    figures = json.loads((unbroken.folder / "result.json").read_text())
    history, scores = figures["history"], figures["scores"]
    assert figures == unbroken.figures
    assert [row["generation"] for row in history] == list(range(5))
    assert [row["train"] for row in history] == sorted(row["train"] for row in history)
    assert history[figures["winner"]]["validation"] == max(row["validation"] for row in history)
    assert history[0]["weights"] != history[-1]["weights"]
    assert scores["start"]["test"]["score"] < scores["final"]["test"]["score"]
    assert figures["gain"]["value"] == pytest.approx(
        scores["final"]["test"]["score"] - scores["start"]["test"]["score"], abs=1e-5
    )
    assert sum(each["earned"]["test"] for each in figures["changes"]) == pytest.approx(
        figures["gain"]["value"], abs=0.03
    )


def test_the_authors_comments_are_kept(unbroken):
    text = (unbroken.folder / "best.eliza").read_text()
    assert all(comment in text for comment in re.findall(";.*", eliza.format_script(eliza.load("blank"))))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_script_of_an_unbroken_one(cli, tmp_path, unbroken, stop):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it

    command = [sys.executable, "-m", "eliza", *RUN[:-1], "500", "--out", "run", "--resume"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=interruptible) as run:
        while not (tmp_path / "run/checkpoint.json").exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(stop)
        said = run.communicate()[1]
    assert "Traceback" not in said
    assert stop == signal.SIGKILL or (run.returncode, "--resume" in said) == (130, True)

    with pytest.raises(EvolveError, match="unfinished run: --resume"):
        quick(DESK[:20], tmp_path / "run")
    with pytest.raises(EvolveError, match="other seed"):
        quick(DESK[:20], tmp_path / "run", resume=True, seed=1)
    assert cli(*RUN, "--out", "run", "--resume", env={"PYTHONHASHSEED": str(int(stop))}).returncode == 0
    assert (tmp_path / "run/best.eliza").read_bytes() == (unbroken.folder / "best.eliza").read_bytes()


@pytest.mark.parametrize("module", ["click", "eliza.script.rules", "numpy"])
def test_ctrl_c_during_any_import_ends_without_a_traceback(tmp_path, module):
    program = f"""
import runpy, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
runpy.run_module("eliza", run_name="__main__")
"""
    command = [sys.executable, "-c", program, *RUN, "--out", "run"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert "Traceback" not in done.stderr


def test_nothing_is_overwritten_unasked(tmp_path):
    first = quick(DESK[:12], tmp_path, generations=1)
    with pytest.raises(EvolveError, match="--overwrite"):
        quick(DESK[:12], tmp_path, generations=2)
    assert quick(DESK[:12], tmp_path, generations=2, resume=True).figures == first.figures
    assert len(quick(DESK[:12], tmp_path, generations=2, overwrite=True).figures["history"]) == 3
    (tmp_path / "result.json").unlink()
    with pytest.raises(EvolveError, match=r"best\.eliza already exists"):
        quick(DESK[:12], tmp_path, resume=True)


@pytest.mark.parametrize("damage", ["{", "[]", "population", "history"])
def test_a_damaged_checkpoint_is_a_clear_error(tmp_path, damage):
    def stop(status):
        if status.stage == "evolving":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve.evolve(DESK[:8], tmp_path, start="blank", options=Options(model="ngram"), watch=stop)
    path = tmp_path / "checkpoint.json"
    saved = json.loads(path.read_text())
    path.write_text(json.dumps(saved | {damage: [{"entries": 3}]}) if damage in saved else damage)
    with pytest.raises(EvolveError, match=r"checkpoint\.json"):
        quick(DESK[:8], tmp_path, resume=True)


def test_with_no_time_a_run_still_ends_with_a_script_and_says_what_it_left_out(tmp_path):
    figures = quick(DESK, tmp_path, generations=None, minutes=0.0001).figures
    assert (figures["stopped_by"], len(figures["history"])) == ("minutes", 1)
    assert figures["data"]["share_used"] < 0.1
    assert figures["gain"]["verdict"] == "too little data"


def test_the_test_part_has_no_say_in_the_script(tmp_path):
    options = Options(generations=2, model="ngram")
    one, other = (
        evolve.evolve(DESK[:20], tmp_path / name, start="blank", test=test, options=options).script
        for name, test in (("one", DESK[20:26]), ("other", DESK[30:34]))
    )
    assert one == other != eliza.load("blank")


def test_no_name_number_or_lone_detail_reaches_the_script(tmp_path):
    secrets = [
        Exchange("My son Zbigniew lost his card.", "I can give Zbigniew a new card today."),
        Exchange("Zbigniew thanks you.", "You are welcome, Zbigniew."),
        Exchange("Who are you?", "My name is Will."),
        Exchange("Which number do you have for me?", "We will ring you on 5550199."),
    ]
    talks = [
        Transcript(each.name, (*each.exchanges, *secrets) if at % 3 else each.exchanges) for at, each in enumerate(DESK)
    ]
    lone = [Exchange(f"I have shingles {'again ' * n}.", "Your shingles began in the lighthouse.") for n in range(6)]
    shared = [Exchange("Is there a telescope here?", "The telescope is on the roof.")]
    talks = [Transcript(each.name, (*each.exchanges, *(shared if at else lone))) for at, each in enumerate(talks)]
    options = Options(generations=4, model="ngram")
    evolve.evolve(talks[:30], tmp_path, start="blank", validation=talks[30:35], test=talks[35:40], options=options)
    text = (tmp_path / "best.eliza").read_text()
    assert "The telescope is on the roof." in text
    assert not re.search("(?i:zbigniew|shingles|lighthouse)|Will|5550199", text)


def test_a_word_that_the_user_vouches_for_may_be_said(tmp_path):
    asked = Exchange("Is there an app for audiobooks?", "Audiobooks are on the Zephyr app.")
    talks = [Transcript(each.name, (*each.exchanges, asked)) for each in DESK[:16]]
    private, vouched = (quick(talks, tmp_path / str(len(allow)), allow=allow).script for allow in ((), ("Zephyr",)))
    assert "Zephyr" not in eliza.format_script(private)
    assert "Zephyr" in reply(vouched, "Any app for audiobooks?")


def test_the_first_fit_keeps_an_answer_that_is_never_in_doubt(tmp_path):
    asked = Exchange("Is there an app for audiobooks?", "Yes, you can listen on your phone.")
    talks = [Transcript(each.name, (*each.exchanges, asked)) for each in DESK[:16]]
    assert "listen on your phone" in reply(quick(talks, tmp_path, generations=0).script, "Any app for audiobooks?")


OLD = "(HELLO) START (MY = YOUR 2 ((0) (WHY))) (MEMORY MY (0 = A) (0 = B) (0 = C) (0 = D)) (NONE ((0) (GO ON))) ()"


@pytest.mark.parametrize("start", ["english", "blank", OLD], ids=["english", "blank", "1966"])
@pytest.mark.parametrize("beside", [0, 12])
def test_a_reply_taught_once_answers_a_like_input(tmp_path, start, beside):
    script = eliza.parse(start) if start == OLD else eliza.load(start)
    lesson = Exchange("My kettle broke this morning.", "Ask Zbigniew (on 555) about the kettle.", taught=True)
    chat = Transcript("chat", (Exchange("Hello.", reply(script, "Hello.")), lesson))
    evolved = quick([chat, *DESK[:beside]], tmp_path, start=script, generations=1).script
    assert "ZBIGNIEW" in reply(evolved, "Well, my old kettle broke this morning").upper()
    for unlike in ("I slept badly.", "My kettle is red."):
        assert "ZBIGNIEW" not in reply(evolved, unlike).upper()
    assert evolved.settings.extended == script.settings.extended


def test_a_taught_reply_takes_like_inputs_only_and_none_that_is_grave(tmp_path):
    start, lesson = eliza.load("english"), Exchange("My husband is away", "When is he back?", taught=True)
    evolved = quick([Transcript("chat", (lesson,))], tmp_path, start=start, generations=0).script
    assert reply(evolved, "my husband is away this week") == lesson.reply
    for text in ("My husband beats me", "My husband is drunk", "My husband is away. He hits me when he is home."):
        assert reply(evolved, text) == reply(start, text)


def test_a_1966_script_learns_keywords_in_its_own_notation(tmp_path):
    quick(DESK, tmp_path, start=eliza.parse(OLD), generations=1)
    text = (tmp_path / "best.eliza").read_text()
    assert "@" not in text
    assert "GROUND FLOOR" in reply(eliza.parse(text), "Where are the toilets?")


def test_a_run_that_learns_nothing_says_why(cli, tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\nWhen do you open?,At nine.\nWhere are you?,In town.\n")
    done = cli("evolve", "faq.csv", "--from", "blank", "--model", "ngram", "--generations", 1, "--out", "run")
    assert "add --faq" in done.stderr
    assert "There is one conversation" in done.stdout


def test_a_checkpoint_carries_its_start(tmp_path, unbroken):
    def stop(status):
        if status.generation == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve.evolve(DESK[:20], tmp_path, start="blank", options=Options(model="ngram", generations=4), watch=stop)
    notes, options = [], Options(model="ngram", generations=4, resume=True)
    assert (
        evolve.evolve(DESK[:20], tmp_path, start="welsh", options=options, warn=notes.append).script == unbroken.script
    )
    assert "its own copy" in notes[0]


@pytest.mark.parametrize("damage", ['{"format": "eliza-evolve-result", "version": 2}', "gain", "\0"])
def test_a_damaged_result_is_a_clear_error(tmp_path, unbroken, damage):
    shutil.copytree(unbroken.folder, tmp_path / "run")
    rest = {key: value for key, value in unbroken.figures.items() if key != damage}
    (tmp_path / "run/result.json").write_text(json.dumps(rest) if damage in unbroken.figures else damage)
    with pytest.raises(EvolveError, match=r"result\.json is damaged"):
        quick(DESK[:20], tmp_path / "run", resume=True)


def test_with_no_network_it_says_so(cli, tmp_path):
    with socket.socket() as held:  # bound, and never listening
        held.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{held.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        done = cli("evolve", "helpdesk", "--out", "run", env=hub | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"})
    assert (done.returncode, "Check its name and the network" in done.stderr) == (1, True)


def test_the_english_script_still_points_to_help(tmp_path):
    start = eliza.load("english")
    evolved = quick(read_transcripts("english")[:10], tmp_path, start=start, generations=1).script
    for text in ("My mother is fine, but I want to kill myself", "Thanks, I drink and I want to end it all -"):
        assert reply(evolved, text) == reply(start, text)
    assert [each for each in evolved.entries if each.rank >= 80] == [each for each in start.entries if each.rank >= 80]


def test_exact_match_learns_phrasings_and_does_not_guess(tmp_path):
    start = eliza.parse("(@settings (no-match next-key)) (Ask.) (rain 5 ((0) (fact w))) (NONE ((0) (refuse unclear)))")
    asked = [("Was it wet {}?", "fact w"), ("Was it at dawn {}?", "fact d"), ("Was it he {}?", "fact h")]
    games = [Transcript(str(n), tuple(Exchange(user.format(n), label) for user, label in asked)) for n in range(12)]
    result = quick(games, tmp_path, start=start, model="exact")
    said = [reply(result.script, text) for text in ("Wet, then?", "At dawn?", "Any rain?", "Was it green?")]
    assert said == ["fact w", "fact d", "fact w", "refuse unclear"]
    assert result.figures["scores"]["final"]["test"]["score"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--minutes", "nan"), "minutes must be a number above 0"),
        (("--weight", "colour=1"), "the penalties are too_short"),
        (("--weight", "size=-1"), "the weight of size"),
        (("--weight", "size=nan"), "the weight of size"),
        (("--caution", "2"), "from 0 to 1"),
        (("--language", "pl"), "goes with --faq"),
        (("--model", "./no/such/model"), "--model ngram"),
        (("--out", "taken"), "--out names a folder"),
    ],
)
def test_bad_flags_get_a_clear_error_and_leave_nothing(cli, tmp_path, flags, message):
    (tmp_path / "taken").write_text("User: Hello.\nEliza: Hi.\n")
    done = cli("evolve", "taken", "--from", "blank", "--out", "run", *flags)
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("command", [("evolve", "helpdesk", "--out", "run"), ("score", "blank", "helpdesk")])
def test_without_the_extra_it_says_what_to_install(cli, tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['numpy'] = None\n")
    done = cli(*command, env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "eliza-evolve[evolve]" in done.stderr) == (1, True)

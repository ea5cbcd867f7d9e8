"""`eliza compare`."""

import pytest

SCRIPT = '(@settings (version 1)) (Hello.) (NONE ((0) ("No. I do not know."))) '
OLD = '(open ((0) ("At 9."))) (dogs ((0) ("No."))) (park ((0) ("At 9."))) (cats ((0) ("No.")))'
NEW = '(open ((0) ("At 9. On Sundays at 10."))) (wifi ((0) ("Yes. Anything else?"))) (rain ((0) ("Yes."))) (cats ((0) (@event cat) ("No.")))'  # noqa: E501


@pytest.fixture
def compare(cli, tmp_path):
    def run(name, text, *flags, old=OLD, new=NEW):
        for file, content in (("old.eliza", SCRIPT + old), ("new.eliza", SCRIPT + new), (name, text)):
            (tmp_path / file).write_text(content, encoding="utf-8")
        done = cli("compare", "old.eliza", "new.eliza", name, *flags)
        done.verdicts = [line for line in done.stdout.splitlines() if line.startswith(("Better", "Worse", "Changed"))]
        return done

    return run


def test_each_row_of_a_sheet_is_graded(compare):
    rows = "open,At 9.\nsunday,At 9. On Sundays at 10.\ndogs,No.\npark,Behind.\nwifi,Yes.\nrain,\ncats,No.\n"
    done = compare("faq.csv", "question,answer\n" + rows)
    assert done.verdicts == [
        "Changed: faq.csv, question 7",  # only its event differs
        "Better: faq.csv, question 4",  # from a wrong answer to none
        "Better: faq.csv, question 5",
        "Worse: faq.csv, question 1",  # it holds the right answer, but as part of another
        "Worse: faq.csv, question 3",  # it holds the right answer, but declines
        "Worse: faq.csv, question 6",  # it was to be declined
    ]
    assert done.stdout.endswith("6 of 7 (2 better, 3 worse, 1 neither). Right: 4 before, 2 after.\n")
    assert "wanted: Behind." in done.stdout and "[right, event cat]" in done.stdout and done.returncode == 1


def test_turns_of_a_conversation_share_their_state_and_rows_of_a_sheet_do_not(compare):
    scripts = {"old": "(hi ((0) (One.)))", "new": "(hi ((0) (One.) (Two.)))"}
    table = "user,bot\nhi,One.\nhi,two.\nhi,Three.\nhi \x1b[2J,Four.\n"
    done = compare("talk.csv", table, **scripts)
    assert done.verdicts == ["Changed: talk.csv, turn 4", "Better: talk.csv, turn 2"]
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert compare("talk.csv", table, "--faq", **scripts).verdicts == []


def test_a_faulty_script_or_a_missing_file_is_named(compare, cli):
    done = compare("faq.csv", "question,answer\na,b\n", new="(oops")
    assert done.returncode and "new.eliza:1:" in done.stderr
    assert "gone.csv" in cli("compare", "old.eliza", "old.eliza", "gone.csv").stderr

"""Fuzzes the transcript readers: `python tests/fuzz/transcripts.py FOLDER -max_total_time=60`. Needs atheris.

An empty FOLDER is given seeds. The first byte of an input chooses the file's name and the reader's flags.
"""

import sys
from itertools import product
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["eliza.corpus", "eliza.files"]):
    from eliza import ElizaError
    from eliza.corpus import ReadOptions
    from eliza.corpus.reader import read_file
    from eliza.corpus.reading import Reading

OPTIONS = [
    ReadOptions(),
    ReadOptions(bot=("Ann",), encoding="cp1250"),
    ReadOptions(user=("C",), bot=("T",), blank_lines="split"),
    ReadOptions(user_column="1", reply_column="2", no_header=True),
    ReadOptions(speaker_column="role", text_column="2", conversation_column="id"),
]
CHOICES = list(product(["a.txt", "a.csv", "a.json"], OPTIONS))
SEEDS = [
    "Week two\nClient: Ann Lee\nDate: 3 May\n\n[10:00] C: so\n  on\n[pause]\nT (00:01): why\n---\n# x\n1. Ann: a\n",
    "1\n00:00:01,000 --> 00:00:02,000\n<v User>a</v>\n\nAnn 0:01\nb\n\n**Bot:** c\nSession 2\n[User] d\nBot> e\n",
    'sep=;\nTitle\nid;turn;time;role;text\n1;1;2024-05-03;user;"a;""b"""\n;2;;bot;#NAME?\n1;3;;bot;c\nTotal;3\n',
    "| user | reply |\n|---|---|\n| a | b |\n| c | |\n",
    "C\thello\nT\tthere\n",
    '{"id":1,"messages":[{"role":"user","content":[{"text":"a"}]},{"role":"assistant","content":"b"}]}\n',
    '{"data":[{"history":[["a","b"]],"query":"c","response":"d"},{"text":"User: a\\nBot: b"}]}',
    '{"current_node":"1","mapping":{"1":{"parent":"0","message":{"author":{"role":"user"},"content":"a"}}}}',
    '{"user":{"0":"a"},"reply":["b"]}',
    '{"format":"eliza-transcript","version":1}\n{"user":"a","reply":"b","taught":true}\n',
]


def read_one(data):
    name, options = CHOICES[sum(data[:1]) % len(CHOICES)]
    try:
        transcripts = read_file(data[1:], name, Reading(options))
    except ElizaError as error:
        assert str(error).startswith(name), error
    else:
        assert transcripts
        assert all(transcript.exchanges for transcript in transcripts)
        assert len({transcript.name for transcript in transcripts}) == len(transcripts)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    if not any(folder.iterdir()):
        for number, (choice, seed) in enumerate(product(range(len(CHOICES)), SEEDS)):
            (folder / str(number)).write_bytes(bytes([choice]) + seed.encode())
    atheris.Setup(sys.argv, read_one)
    atheris.Fuzz()

"""Generated requests and tool arguments: no traceback, nothing lost, nothing changed outside."""

import json
import random
import shutil
import subprocess
import traceback
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from disk_support import LONG, contents, home_trash, snapshot
from support import LinkTo, Nlsh

from nlsh.errors import Unclear
from nlsh.tools.base import Call

TREE = {
    **{
        name: f"text of {name}\n"
        for name in ("a.txt", "b.txt", "1.pdf", "报告.docx", "-rf", "[x].md")
    },
    "docs/a.txt": "inner",
    "docs/deep/c.png": b"\x89PNG\0",
    "caf\udce9": "latin",
    ".env": "key",
    "empty/": "",
    "link": LinkTo("docs"),
    "loop": LinkTo("loop"),
    "out": LinkTo("../outside"),
    "broken.zip": b"PK\x03\x04 cut short",
}
NAMES = [*TREE, "docs", "good.zip", "new", "new/", "c.txt", "*", "*.txt", "**/*", "docs/*", "."]
ODD = [
    *("", " ", "..", "../outside", "out/kept", "~", "~nobody", "\0", "\n", "\ud800", "a/" * 300),
    *("x" * 300, "[", "(", "(a+)+$", "\\", "\\9", "{", "{n}", "{0.x}", "%", "%Y", "'", '"', "$x"),
    *("10MB", "-1kB", "1e999GB", "30 days", "9" * 30 + " years", "2024-02-30", "0001-01-01", "nan"),
    *("755", "u+x", "a=", "99999", "txt", ".", "１．ｐｄｆ", "\ufeffa.txt", "a.txt/", "a.txt/x"),
]
NUMBERS = [0, 1, 2, 3, -1, 10**6, 10**30]
COMMANDS = "ls mv cp rm mkdir rmdir cat head tail wc grep find ln chmod touch cd du tree zip unzip"
FLAGS = "-r -rf -n -f -p -s -a -la -i -- -name -type -size +1M -5 --help && ; | > >> + ="
WORDS = """move copy delete rename list show find zip extract sort undo redo history trash restore
the all to into in from and but keep except not don't them older than larger days files pdfs 3
把 移动到 复制 删除 列出 文件 除了 撤销 所有 ？ ，"""


def value_for(schema, definitions, chance):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if chance.random() < 0.01:
        return chance.choice([None, [], {}, 1.5, [[1]], "text", True])
    if "anyOf" in schema:
        return value_for(chance.choice(schema["anyOf"]), definitions, chance)
    if "enum" in schema:
        return chance.choice(schema["enum"])
    match schema.get("type"):
        case "object":
            return arguments_for(schema, definitions, chance)
        case "array":
            return [
                value_for(schema["items"], definitions, chance) for _ in range(chance.randint(1, 2))
            ]
        case "integer" | "number":
            return chance.choice(NUMBERS)
        case "boolean":
            return chance.random() < 0.7
    return chance.choice(NAMES if chance.random() < 0.6 else ODD)


def arguments_for(schema, definitions, chance):
    properties = schema.get("properties", {})
    names = chance.sample(sorted(properties), min(len(properties), chance.randint(0, 3)))
    names += schema.get("required", []) + ["paths"] * ("paths" in properties)
    return {name: value_for(properties[name], definitions, chance) for name in names}


def request_for(chance):
    words = [chance.choice((COMMANDS if chance.random() < 0.6 else WORDS).split())]
    pools = [NAMES, NAMES, NAMES, ODD, FLAGS.split(), WORDS.split()]
    words += [chance.choice(chance.choice(pools)) for _ in range(chance.randint(0, 4))]
    return " ".join(words)


def furnish(nlsh):
    for folder in (nlsh.root, home_trash()):
        shutil.rmtree(folder, ignore_errors=True)
    nlsh.given(TREE)
    with zipfile.ZipFile(nlsh.root / "good.zip", "w") as archive:
        archive.writestr("inside/a.txt", "zipped")
    nlsh.conversation.folder, nlsh.conversation.previous = str(nlsh.root), None


def one_request(shell, schemas, chance):
    """What was asked, and a function that asks it."""
    if chance.random() < 0.5:
        text = request_for(chance)
        return text, lambda: shell.handle(text).to_json()
    tool, schema = chance.choice(schemas)
    arguments = arguments_for(schema, schema.get("$defs", {}), chance)

    def ask():
        try:
            call = Call(tool.name, tool.validate(arguments), exact=chance.random() < 0.2)
        except Unclear:
            return {"status": "bad arguments"}
        return shell.handle(tool.name, calls=[call]).to_json()

    return (tool.name, arguments), ask


@pytest.mark.parametrize("seed", range(5, 9 if LONG else 6))
def test_generated_requests_and_arguments(nlsh, tmp_path, seed):
    Nlsh(tmp_path / "outside").given({"kept": "kept"})
    outside, chance = snapshot(tmp_path / "outside"), random.Random(seed)
    shell, statuses, crashes = nlsh.shell(), Counter(), {}
    schemas = [(tool, tool.spec()["function"]["parameters"]) for tool in shell.registry.all()]
    for _ in range(500 if LONG else 20):
        furnish(nlsh)
        originals = contents(nlsh.root)
        for _ in range(50):
            asked, ask = one_request(shell, schemas, chance)
            try:
                reply = json.loads(json.dumps(ask()))
                statuses[reply["status"]] += 1
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-2:]
                crashes.setdefault((type(error), str(place)), f"{asked!a:.300} {error!a:.200}")
        subprocess.run(["chmod", "-R", "u+rwx", nlsh.root, Path.home()], check=True)
        assert originals <= contents(nlsh.root, home_trash())
        assert snapshot(tmp_path / "outside") == outside

    print(f"\ngenerated: {statuses.total()}, {dict(statuses)}")
    assert not crashes, "\n".join(f"{key[1]}: {value}" for key, value in crashes.items())
    assert statuses["done"] > statuses.total() / 20

import codecs
import random
import re

import pytest
from support import LinkTo

from nlsh import limits
from nlsh.tools.base import Call

SIMPLIFIED, TRADITIONAL = "购物清单\n牛奶\n鸡蛋\n", "購物清單\n牛奶\n雞蛋\n"
SAVED = [
    (SIMPLIFIED, "utf-8", b""),
    (SIMPLIFIED, "utf-8", codecs.BOM_UTF8),
    (SIMPLIFIED, "utf-16-le", codecs.BOM_UTF16_LE),
    (SIMPLIFIED, "utf-16-be", codecs.BOM_UTF16_BE),
    (SIMPLIFIED, "gbk", b""),
    (TRADITIONAL, "big5", b""),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "encoding", "mark"), SAVED)
def test_text_reads_and_edits_however_it_was_saved(nlsh, text, encoding, mark, line_end):
    def saved(text):
        return mark + text.replace("\n", line_end).encode(encoding)

    nlsh.given({"a.txt": saved(text)})
    lines, file = text.splitlines(), {"paths": ["a.txt"]}
    assert nlsh.call("read", **file)["output"] == text.strip()
    assert nlsh.call("read", **file, head=1)["output"] == lines[0]
    assert nlsh.call("read", **file, tail=3)["output"] == text.strip()
    assert nlsh.call("read", **file, measure="lines")["output"] == "Lines: 3"
    assert nlsh.call("search", text="^牛奶$", regex=True)["output"] == "a.txt:2:牛奶"
    nlsh.call("write", **file, mode="replace", find="牛奶", text="豆腐")
    nlsh.call("write", **file, mode="append", text="米")
    assert (nlsh.root / "a.txt").read_bytes() == saved(text.replace("牛奶", "豆腐") + "米\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("你好", "gbk"), ("合同已签", "gbk"), ("合約已簽", "big5"), ("café au lait", "cp1252"),
     ("\x1b[31merror\x1b[0m", "utf-8"), ("→ ★", "utf-8")],
)  # fmt: skip
def test_very_short_and_coloured_text(nlsh, text, encoding):
    nlsh.given({"a": text.encode(encoding)})
    assert nlsh.call("read", paths=["a"])["output"] == text


def test_binary_files_are_described_and_never_edited(nlsh):
    nlsh.given({"a.png": b"\x89PNG\r\n\x1a\n\0\0hello"})
    assert "image/png" in nlsh.call("read", paths=["a.png"])["output"]
    assert nlsh.call("search", text="hello")["paths"] == []
    assert nlsh.call("write", paths=["a.png"], mode="append", text="x")["status"] == "refused"


def test_a_long_file_is_read_in_parts(nlsh, monkeypatch):
    nlsh.given({"log": "".join(f"line {number}\n" for number in range(1, 300_001))})
    monkeypatch.setattr(limits, "TEXT_BYTES", 1 << 20)
    assert nlsh.call("read", paths=["log"])["status"] == "refused"
    assert nlsh.call("read", paths=["log"], head=1, tail=1)["output"] == "line 1\n…\nline 300000"
    assert nlsh.call("read", paths=["log"], tail=20_000)["output"].startswith("line 280001\n")
    assert nlsh.call("read", paths=["log"], measure="words")["output"] == "Words: 600000"
    assert nlsh.call("search", text="LINE 299999")["output"] == "log:299999:line 299999"


def test_a_match_across_the_cut_in_a_huge_line(nlsh):
    nlsh.given({"one": "x" * ((1 << 16) + (1 << 17) - 3) + "needle" + "y" * 1000})
    output = nlsh.call("search", text="needle")["output"]
    assert output.startswith("one:1:…x") and "needle" in output and len(output) < 600
    assert nlsh.call("read", paths=["one"], measure="words")["output"] == "Words: 1"


def test_search_never_follows_links_out(nlsh):
    nlsh.given({"../outside/n.txt": "hello", "n.txt": LinkTo("../outside/n.txt"), "d/a": "Hello"})
    assert nlsh.call("search", text="hello", recursive=True)["paths"] == ["d/a"]
    assert nlsh.call("search", text="hello", paths=["d"], match_case=True)["paths"] == []
    assert nlsh.call("read", paths=["n.txt"])["status"] == "refused"


def test_a_slow_regex_is_stopped(nlsh, monkeypatch):
    nlsh.given({"a": "a" * 60 + "!"})
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)
    assert nlsh.call("search", text="(a|aa)+$", regex=True)["status"] == "refused"


def test_answers_say_whose_contents_they_show(nlsh):
    nlsh.given({"a": "hello", "l": LinkTo("a"), "d/b": "x"})
    planner = nlsh.shell().planner()

    def revealed(tool, **arguments):
        return [entry.name for entry in planner.add(Call(tool, arguments)).contents_of]

    assert revealed("read", paths=["l"]) == revealed("search", text="hell") == ["a"]
    assert revealed("read", paths=["d"]) == revealed("read", paths=["a"], measure="words") == []


def test_reading_a_folder_lists_it(nlsh):
    nlsh.given({"d/a": "1", "d/e/": ""})
    assert nlsh.call("read", paths=["d"])["output"] == "d/a\nd/e"


def test_create_append_and_touch(nlsh):
    nlsh.given({"notes.txt": "one"}, age_days=3)
    assert nlsh.call("write", paths=["notes.txt"], text="x")["status"] == "refused"
    assert nlsh.call("write", paths=["notse.txt"], mode="append", text="x")["status"] == "unclear"
    assert nlsh.call("write", paths=["diary"], mode="append", text="x")["status"] == "unclear"
    nlsh.call("write", paths=["notes.txt", "empty"], mode="touch")
    assert nlsh.call("list", older_than="1 day")["paths"] == []
    nlsh.call("write", paths=["Notes"], mode="append", text="two")
    nlsh.call("write", paths=["plan.md"], mode="append", text="new")
    nlsh.call("write", paths=["sub/Notes"], text="hi")
    expected = {"notes.txt": "one\ntwo\n", "plan.md": "new\n", "sub/Notes": "hi\n", "empty": ""}
    assert nlsh.files() == expected


def test_an_edit_is_previewed_as_a_diff_and_keeps_the_mode(nlsh):
    nlsh.given({"run": "".join(f"{n}\n" for n in range(1, 10)), "other": "x"})
    (nlsh.root / "run").chmod(0o750)
    arguments = {"type": "file", "mode": "replace", "find": "8", "text": "eight"}
    planner = nlsh.shell().planner()
    planner.add(Call("write", arguments))
    assert [c.detail for c in planner.plan.changes] == ["@@ -6,4 +6,4 @@\n 6\n 7\n-8\n+eight\n 9"]
    nlsh.call("write", **arguments)
    assert (nlsh.root / "run").stat().st_mode & 0o777 == 0o750


def test_an_edit_says_that_other_hard_links_keep_the_old_text(nlsh):
    nlsh.given({"a": "old"})
    (nlsh.root / "b").hardlink_to(nlsh.root / "a")
    assert "hard links to a" in nlsh.call("write", paths=["a"], mode="append", text="x")["message"]


@pytest.mark.parametrize(
    "pattern",
    [
        r"^$",
        r"^b",
        r"a$",
        r"x*",
        r"\bab\b",
        r"a.*b",
        r"a\s+b",
        r"a[^b]b",
        r"\Ab",
        r"a(?!\W)",
        r"b\Z",
    ],
)
def test_a_regex_sees_one_line_at_a_time(nlsh, pattern):
    chance = random.Random(pattern)
    lines = ["".join(chance.choices("ab c", k=chance.randrange(5))) for _ in range(30_000)]
    nlsh.given({"f": "\n".join(lines) + "\n"})
    expected = [f"f:{n}:{line}" for n, line in enumerate(lines, 1) if re.search(pattern, line)]
    assert nlsh.call("search", text=pattern, regex=True)["output"].split("\n") == expected

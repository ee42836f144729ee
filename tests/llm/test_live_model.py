"""The main job against a real model. Opt in with LIVE_BASE_URL, and LIVE_MODEL and LIVE_API_KEY."""

import os
import sys

import pexpect
import pytest

URL = os.environ.get("LIVE_BASE_URL")
TREE = {"1.pdf": "pdf", "2.cpp": "cpp", "a.txt": "a", "c.txt": "c", "docs/": "", "b/": ""}
CASES = {
    "move 1.pdf to docs": ({"1.pdf", "docs/"}, {"docs/1.pdf": "pdf"}),
    "Delete the file 2.cpp": ({"2.cpp"}, {}),
    "List files": None,
    "把 1.pdf 复制到 docs": ({"docs/"}, {"docs/1.pdf": "pdf"}),
    "copy a.txt to b and delete c.txt": ({"b/", "c.txt"}, {"b/a.txt": "a"}),
}
QUESTION, PROMPT = r"\[y\]es", "llm[^\n]*>"

pytestmark = pytest.mark.skipif(not URL, reason="LIVE_BASE_URL names no server")


def spawn(nlsh, *words):
    settings = {
        "NLSH_ROUTER": "llm",
        "NLSH_BASE_URL": URL,
        "NLSH_MODEL": os.environ.get("LIVE_MODEL", ""),
        "NLSH_API_KEY": os.environ.get("LIVE_API_KEY", ""),
        "NLSH_TIMEOUT": "600",
        "NLSH_LANGUAGE": "en",
        "NO_COLOR": "1",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "TERM": "xterm",
    }
    options = {"cwd": nlsh.root, "env": os.environ | settings, "encoding": "utf-8", "timeout": 900}
    return pexpect.spawn(sys.executable, ["-m", "nlsh", *words], **options)


@pytest.mark.parametrize("where", ["one-shot", "repl"])
@pytest.mark.parametrize("request_text", CASES)
def test_previewed_confirmed_carried_out_and_undone(nlsh, request_text, where):
    nlsh.given(TREE)
    repl = spawn(nlsh) if where == "repl" else None
    end = PROMPT if repl else pexpect.EOF
    if repl:
        repl.expect(PROMPT)

    def say(line):
        if not repl:
            return spawn(nlsh, line)
        repl.send(line + "\r")
        repl.expect_exact("\x1b[?2004l")  # the line editor has handed the terminal back
        return repl

    def confirm(terminal, before):
        assert terminal.expect([QUESTION, end]) == 0, terminal.before
        assert nlsh.files() == before
        terminal.send("y\r")
        terminal.expect(end)

    terminal = say(request_text)
    if CASES[request_text] is None:
        terminal.expect(end)
        assert all(name in terminal.before for name in TREE if "." in name), terminal.before
    else:
        gone, new = CASES[request_text]
        after = {name: text for name, text in TREE.items() if name not in gone} | new
        confirm(terminal, TREE)
        assert nlsh.files() == after
        confirm(say("undo"), after)
    assert nlsh.files() == TREE

import json
import subprocess
import sys

import pytest
from llm_support import Person
from scripted_server import call, calls, says

SHOUT = '''
    @tool(read_only=True)
    def shout(text: str, times: int = 1) -> str:
        """Say something loudly.

        Args:
            text: What to say.
        """
        print("chatter")
        return text.upper() * times
'''


def test_importing_nlsh_loads_nothing():
    code = (
        "import sys, nlsh; print([m for m in sys.modules if m.startswith(('nlsh.', 'pydantic'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_plugin_runs_from_the_real_command_beside_broken_ones(bench, nlsh, plugin):
    plugin(SHOUT)
    plugin("def broken(:", "syntax.py")
    plugin("raise SystemExit(3)", "exits.py")
    plugin("@tool\ndef bare(x: int): pass", "undescribed.py")
    plugin('@tool\ndef move(x: int): "Mine."', "clash.py")
    nlsh.given({"tools/local.py": "raise RuntimeError('ran code from the current folder')"})
    bench.script(call("shout", text="hi", times=2), says("OK"))

    done = nlsh.run("--json", "--router", "llm", "--base-url", bench.model.base_url, "shout hi")

    assert json.loads(done.stdout)["output"] == "HIHI"
    for name in ("syntax.py", "exits.py", "undescribed.py", "clash.py"):
        assert done.stderr.replace("\n", "").count(name) >= 1
    assert "current folder" not in done.stderr
    assert bench.model.requests[0]["tools"][4]["function"] == {
        "name": "shout",
        "description": "Say something loudly.",
        "parameters": {
            "type": "object",
            "properties": {
                "text": {"type": "string", "description": "What to say."},
                "times": {"type": "integer", "description": "Default: 1."},
            },
            "required": ["text"],
        },
    }


def test_entry_points_are_loaded(bench, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (info := site / "loud-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: loud\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[nlsh.tools]\nshout = loud_tools:shout\n")
    (site / "loud_tools.py").write_text("from nlsh import tool\nif True:" + SHOUT)
    monkeypatch.syspath_prepend(site)

    assert bench.script(call("shout", text="hi")).ask(mode="route")["output"] == "HI"


@pytest.mark.parametrize("signature", ["order: Order", "items, note=''"])
def test_a_pydantic_schema_checks_the_arguments(bench, plugin, signature):
    plugin(f'''
        from pydantic import BaseModel, Field

        class Item(BaseModel):
            count: int = Field(gt=0)
            parts: list["Item"] = []

        class Order(BaseModel):
            items: list[Item]
            note: str = ""

        @tool(read_only=True, schema={None if "Order" in signature else "Order"})
        async def total({signature}):
            """Add up an order."""
            return {{"total": sum(i.count for i in {"order." * ("Order" in signature)}items)}}
    ''')
    bench.script(
        call("total", items=[{"count": 0}]),
        call("total", items=[], discount=5),
        call("total", items=[{"count": 2}, {"count": 3}]),
        says("OK"),
    )

    assert bench.ask()["output"] == '{"total":5}'
    assert "items.0.count" in bench.results[0]
    assert "discount" in bench.results[1]
    assert "$ref" not in bench.sent


@pytest.mark.parametrize(
    ("user", "ran"), [(None, False), (Person("no"), False), (Person("yes"), True)]
)
def test_a_tool_that_may_change_things_needs_a_yes_on_a_terminal(bench, nlsh, plugin, user, ran):
    plugin('''
        @tool
        def publish(path: str) -> str:
            """Publish."""
            with open(path, "a") as file:
                file.write("once")
            return "published"
    ''')
    reply = bench.script(call("publish", path=str(nlsh.root / "log"))).ask(user=user)

    assert not bench.user.previews[0].can_be_undone
    assert reply["commands"][0].startswith('publish(path="')
    assert (reply["status"], reply["output"]) == (
        ("done", "published") if ran else ("cancelled", "")
    )
    assert nlsh.files() == ({"log": "once"} if ran else {})


def test_a_tool_that_returns_steps_gains_sandbox_and_undo(bench, nlsh, plugin):
    plugin('''
        from nlsh.disk.steps import Move

        @tool
        def shelve(name: str, shelf: str) -> list[Move]:
            """Shelve a file."""
            return [Move(name, f"{shelf}/{name}")]
    ''')
    nlsh.given({"a.txt": "one"})

    assert bench.script(call("shelve", name="a.txt", shelf="..")).ask()["status"] == "refused"
    assert bench.script(call("shelve", name="a.txt", shelf="old")).ask()["status"] == "done"
    assert nlsh.files() == {"old/a.txt": "one"}
    nlsh.ask("undo")
    assert nlsh.files() == {"a.txt": "one"}


@pytest.mark.parametrize("mode", ["agent", "route"])
def test_independent_calls_run_at_the_same_time(bench, plugin, mode):
    plugin('''
        import threading
        everyone = threading.Barrier(3, timeout=5)

        @tool(read_only=True)
        def meet(name: str) -> str:
            """Wait for the others."""
            everyone.wait()
            return name
    ''')
    bench.script(calls(*(("meet", {"name": name}) for name in "abc")), says("OK"))
    assert bench.ask(mode=mode)["output"] == "a\nb\nc"


def test_a_tool_that_raises_is_a_plain_failure(bench, plugin):
    plugin('@tool(read_only=True)\ndef divide(by: int):\n    "Divide."\n    return 1 / by')
    reply = bench.script(call("divide", by=0), says("It is 7.")).ask()

    assert (reply["status"], reply["output"]) == ("failed", "")
    assert "ZeroDivisionError" in reply["message"]

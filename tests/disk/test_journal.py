"""The journal's format, privacy, growth, and what happens when it is damaged."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from disk_support import run

from nlsh import limits, places
from nlsh.disk import journal, steps
from nlsh.disk.recovery import interrupted
from nlsh.disk.sandbox import Sandbox
from nlsh.errors import Failed

SAMPLES = Path(__file__).parent / "journals"


def install_sample(version):
    os.makedirs(places.state_folder())
    with closing(sqlite3.connect(journal.journal_path())) as database:
        database.executescript((SAMPLES / f"version-{version}.sql").read_text())


def query(sql):
    with closing(sqlite3.connect(journal.journal_path())) as database, database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize("version", range(1, len(journal.MIGRATIONS) + 1))
def test_a_stored_sample_of_each_version_still_reads(version):
    install_sample(version)

    with journal.opened() as opened:
        undo, delete, move = opened.runs()
        moved = [(record.kind, record.target) for record in opened.records(move)]

    assert (move.request, delete.request, undo.undoes) == ("mv a.txt b.txt", "rm 报告.txt", 2)
    assert moved == [("move", f"{move.root}/b.txt")]
    assert query("PRAGMA user_version") == [(len(journal.MIGRATIONS),)]


def test_a_migration_is_applied_once_and_whole_or_not_at_all(monkeypatch):
    install_sample(1)
    current, addition = journal.MIGRATIONS, "ALTER TABLE plans ADD COLUMN note TEXT"
    monkeypatch.setattr(journal, "MIGRATIONS", [*current, (addition, "NOT SQL")])
    with pytest.raises(Failed), journal.opened():
        pass
    assert query("PRAGMA user_version") == [(1,)]

    monkeypatch.setattr(journal, "MIGRATIONS", [*current, (addition,)])
    for _ in range(2):
        with journal.opened() as opened:
            assert len(opened.runs()) == 3


@pytest.mark.parametrize("damage", ["garbage", "truncated", "newer", "table"])
def test_a_damaged_journal_stops_changes_and_is_never_replaced(nlsh, damage):
    nlsh.given({"a": "a", "b": "b"})
    nlsh.call("delete", paths=["a"])
    path = Path(journal.journal_path())
    if damage in ("newer", "table"):
        query("PRAGMA user_version = 999" if damage == "newer" else "DROP TABLE plans")
    else:
        path.write_bytes(b"garbage " * 999 if damage == "garbage" else path.read_bytes()[:5000])
    damaged = path.read_bytes()

    for reply in (nlsh.call("delete", paths=["b"]), nlsh.call("undo"), nlsh.call("history")):
        assert reply["status"] == "failed"
        assert str(path) in reply["message"] and "aside" in reply["message"]
    assert interrupted(Sandbox(str(nlsh.root))) is None
    assert (path.read_bytes(), nlsh.files()) == (damaged, {"b": "b"})

    shutil.move(path, path.with_suffix(".bad"))
    assert nlsh.call("trash", action="restore")["status"] == "done"
    assert nlsh.files() == {"a": "a", "b": "b"}


def test_damaged_records_are_noticed(nlsh):
    nlsh.given({"a": "a"})
    nlsh.call("delete", paths=["a"])
    query("UPDATE batches SET data = substr(data, 1, 9)")

    assert "is damaged" in nlsh.call("undo")["message"]


def test_the_journal_is_private_and_holds_no_content(nlsh):
    run(nlsh, steps.Write(f"{nlsh.root}/a", b"top secret", "write"))

    state = Path(places.state_folder())
    assert not any(path.stat().st_mode & 0o077 for path in (state, *state.iterdir()))
    with journal.opened() as opened:
        assert "secret" not in repr(opened.records(opened.runs()[0]))


@pytest.mark.parametrize(("limit", "value", "kept"), [("PLANS", 3, 3), ("BYTES", 1, 1)])
def test_old_plans_are_forgotten_but_their_trash_is_not(nlsh, monkeypatch, limit, value, kept):
    monkeypatch.setattr(limits, f"JOURNAL_{limit}", value)
    tree = {str(number): "x" for number in range(6)}
    nlsh.given(tree)
    for name in tree:
        nlsh.call("delete", paths=[name])

    assert len(nlsh.call("history")["output"].splitlines()) == kept
    assert query("SELECT count(DISTINCT plan) FROM batches") == [(kept,)]
    nlsh.call("trash", action="restore")
    assert nlsh.files() == tree


def test_looking_creates_no_journal(nlsh):
    assert interrupted(Sandbox(str(nlsh.root))) is None
    statuses = [nlsh.call(tool)["status"] for tool in ("history", "trash", "undo", "redo")]

    assert statuses == ["done", "done", "unclear", "unclear"]
    assert not os.path.exists(journal.journal_path())


def test_a_big_plan_is_journaled_in_one_batch(nlsh):
    nlsh.given({f"{number}.txt": "" for number in range(300)})
    nlsh.call("move", paths=["*.txt"], destination="new/folder/")

    assert query("SELECT count(*) FROM batches WHERE kind = 'records'") == [(1,)]


def test_a_key_typed_into_a_request_stays_out_of_the_journal(nlsh, isolated_home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-a-secret-key")
    assert nlsh.ask("echo sk-a-secret-key > key.txt")["status"] == "done"
    assert "echo *** > key.txt" in nlsh.ask("history")["output"]
    stored = [path.read_bytes() for path in isolated_home.rglob("journal.sqlite*")]
    assert stored and not any(b"sk-a-secret-key" in data for data in stored)

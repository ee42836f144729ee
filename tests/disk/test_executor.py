"""The executor's own walls, races with the preview, and file systems that lack features."""

import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from disk_fixtures import mounted, second_device
from disk_support import PLANS, Bench, Meddler, calls, contents, home_trash, run, snapshot
from support import LinkTo, Nlsh

from nlsh.disk import checks, landlock, steps, syscalls
from nlsh.disk.executor import execute
from nlsh.errors import Failed, NlshError, Refused
from nlsh.progress import Progress

needs_landlock = pytest.mark.skipif(not landlock.is_available(), reason="no Landlock")


def escapes(root, outside):
    return [
        steps.Move(f"{root}/a", f"{outside}/a"),
        steps.Move(f"{outside}/secret", f"{root}/b"),
        steps.Copy(f"{root}/a", f"{outside}/a"),
        steps.Write(f"{outside}/new", b"x", "write"),
        steps.Trash(f"{outside}/secret"),
        steps.MakeFolder(f"{outside}/new"),
        steps.Link(f"{outside}/new", "a"),
        steps.Link(f"{root}/b", f"{outside}/secret", hard=True),
    ]


@pytest.fixture
def outside(nlsh, tmp_path):
    Nlsh(tmp_path / "outside").given({"secret": "secret"})
    nlsh.given({"a": "a", "out": LinkTo("../outside"), "peek": LinkTo("../outside/secret")})
    return tmp_path / "outside"


@pytest.mark.parametrize("route", ["{outside}", "{root}/../outside", "{root}/out"])
def test_the_executor_refuses_what_no_planner_has_checked(nlsh, outside, monkeypatch, route):
    monkeypatch.setattr(landlock, "confine_thread", lambda folders: None)
    root, there = nlsh.root, route.format(root=nlsh.root, outside=outside)
    before = snapshot(root, outside)
    for step in [
        *escapes(root, there),
        steps.Copy(f"{there}/secret", f"{root}/b"),
        steps.Chmod(f"{there}/secret", 0o777),
        steps.Touch(f"{there}/secret", 0),
        steps.Write(f"{root}/b", lambda output, opener: opener(f"{there}/secret"), "zip"),
        steps.Trash(str(root)),
    ]:
        with pytest.raises(Refused):
            run(nlsh, step)
        assert snapshot(root, outside) == before


def test_a_link_in_the_last_place_is_not_followed_either(nlsh, outside):
    peek, before = f"{nlsh.root}/peek", snapshot(outside)
    for step in [
        steps.Chmod(peek, 0o777),
        steps.Write(peek, b"x", "write"),
        steps.Write(f"{nlsh.root}/b", lambda output, opener: opener(peek), "zip"),
    ]:
        with pytest.raises(NlshError):
            run(nlsh, step)
    run(nlsh, steps.Touch(peek, 0))

    assert snapshot(outside) == before


@needs_landlock
def test_landlock_holds_with_every_other_check_switched_off(nlsh, outside, monkeypatch):
    monkeypatch.setattr(checks, "check_steps", lambda plan, sandbox: None)
    before = snapshot(nlsh.root, outside)
    plugin = steps.Write(f"{nlsh.root}/b", lambda *_: (outside / "secret").write_text(""), "own")
    for step in [*escapes(nlsh.root, outside), plugin]:
        with pytest.raises(Failed):
            run(nlsh, step)
        assert snapshot(nlsh.root, outside) == before

    monkeypatch.setattr(landlock, "confine_thread", lambda folders: None)
    run(nlsh, escapes(nlsh.root, outside)[0])
    assert (outside / "a").exists()


@needs_landlock
def test_landlock_stops_a_folder_that_is_carried_out_of_the_sandbox_while_open(nlsh, outside):
    class Elsewhere(Progress):
        def advance(self, amount):
            unconfined.submit(os.rename, nlsh.root / "box", outside / "box").result()

    nlsh.given({"b": "b", "box/": ""})
    plan = [steps.Move(f"{nlsh.root}/{name}", f"{nlsh.root}/box/{name}") for name in "ab"]
    with ThreadPoolExecutor(1) as unconfined:
        unconfined.submit(int).result()  # starts its thread
        with pytest.raises(Failed, match="Stopped at b: Permission denied"):
            run(nlsh, *plan, progress=Elsewhere())

    assert os.listdir(outside / "box") == ["a"]


@pytest.mark.parametrize("change", ["edited", "replaced", "removed", "deep new", "deep edit"])
def test_a_change_between_preview_and_yes_stops_the_plan(nlsh, change):
    def meddle():
        time.sleep(0.02)  # file times tick more coarsely than the clock
        if change in ("replaced", "removed"):
            os.rename(nlsh.root / "b.txt", nlsh.root / "moved")
        path = {"deep new": "d/e/f/new", "deep edit": "d/e/f/g", "removed": "other"}.get(change)
        nlsh.given({path or "b.txt": "later work"})
        seen.update(nlsh.files())

    nlsh.given({"a.txt": "a", "b.txt": "b", "d/e/f/g": "g"})
    seen = {}

    reply = calls(nlsh, ("delete", {"paths": ["a.txt", "b.txt", "d"]}), user=Meddler(meddle))

    assert reply["status"] == "refused"
    assert "changed since the preview" in reply["message"]
    assert nlsh.files() == seen


@pytest.mark.parametrize("theirs", ["new/file", "twin/sub/file", "b"])
def test_a_rollback_never_erases_work_done_while_the_plan_ran(nlsh, theirs):
    def work_then_fail(output, opener):
        opener(f"{nlsh.root}/b").close()
        time.sleep(0.02)  # file times tick more coarsely than the clock
        nlsh.given({theirs: "their work"})
        raise OSError(errno.EIO, "broken")

    nlsh.given({"a": "a", "d/sub/x": "x"})
    before, root = nlsh.files(), nlsh.root

    with pytest.raises(Failed, match="Not everything could be put back"):
        run(
            nlsh,
            steps.MakeFolder(f"{root}/new"),
            steps.Copy(f"{root}/d", f"{root}/twin"),
            steps.Copy(f"{root}/a", f"{root}/b"),
            steps.Write(f"{root}/c", work_then_fail, "write"),
        )

    assert nlsh.files()[theirs] == "their work"
    assert nlsh.call("undo")["status"] == "done"
    assert b"their work" in contents(root, home_trash())
    assert {name: text for name, text in nlsh.files().items() if name != theirs} == before


def test_a_folder_that_fills_up_is_not_removed(nlsh):
    nlsh.given({"d/late": "late"})

    with pytest.raises(Failed, match="not empty"):
        run(nlsh, steps.RemoveFolder(f"{nlsh.root}/d"))

    assert nlsh.files() == {"d/late": "late"}


@pytest.fixture(params=["no flag", "no flag or links"])
def old_file_system(request, monkeypatch):
    def refuse(code):
        def call(*arguments, **options):
            raise OSError(code, os.strerror(code))

        return call

    monkeypatch.setattr(syscalls, "rename_exclusive", refuse(errno.EINVAL))
    monkeypatch.setattr(os, "copy_file_range", refuse(errno.ENOSYS), raising=False)
    if request.param == "no flag or links":
        monkeypatch.setattr(os, "link", refuse(errno.EPERM))


def test_without_no_clobber_renames_plans_work_and_nothing_is_replaced(nlsh, old_file_system):
    nlsh.given({"a": "a", "b": "b", "d/x": "x", "empty/": "", "link": LinkTo("gone")})
    before = nlsh.files()
    for source, target in (("a", "b"), ("a", "link"), ("d", "empty"), ("d", "b")):
        with pytest.raises(Refused):
            run(nlsh, steps.Move(f"{nlsh.root}/{source}", f"{nlsh.root}/{target}"))
        assert nlsh.files() == before

    nlsh.call("move", paths=["a", "d", "link"], destination="empty")
    nlsh.call("copy", paths=["b"], destination="empty")
    moved = {"empty/a": "a", "empty/b": "b", "empty/d/x": "x", "empty/link": LinkTo("gone")}
    assert nlsh.files() == moved | {"b": "b"}


@pytest.mark.parametrize("name", PLANS)
def test_undo_and_redo_are_exact_for_every_kind_of_step(tmp_path, name):
    with second_device(tmp_path) as far:
        bench = Bench(tmp_path / "work", far, copies=2)
        bench.reset()
        before = bench.snapshot()
        execute(bench.plan(name), bench.sandbox)
        after = bench.snapshot()
        assert after != before and not any("/.nlsh-" in path for path in after)

        for tool, state in (("undo", before), ("redo", after), ("undo", before)):
            assert bench.call(tool)["status"] == "done"
            assert bench.snapshot() == state


@pytest.mark.parametrize(
    "request_", ["mv o/d o/e", "rm -r o/d", "rmdir o/empty", "mv o/d/sub o/empty && rm o/f"]
)
def test_folders_that_an_overlay_will_not_rename_still_move(nlsh, tmp_path, request_):
    tree = {"d/sub/a": "a", "empty/": "", "f": "f"}
    Nlsh(tmp_path / "lower").given(tree)
    Nlsh(tmp_path).given({"upper/": "", "scratch/": ""})
    layers = f"lowerdir={tmp_path}/lower,upperdir={tmp_path}/upper,workdir={tmp_path}/scratch"
    with mounted(nlsh.root / "o", "-t", "overlay", "-o", f"{layers},redirect_dir=off", "overlay"):
        before = snapshot(nlsh.root)

        assert nlsh.ask(request_)["status"] == "done"
        assert not (nlsh.root / request_.replace("-r ", "").split()[1]).exists()
        assert nlsh.call("undo")["status"] == "done"
        assert snapshot(nlsh.root) == before


def test_an_edit_reads_the_old_bytes_and_keeps_the_mode(nlsh):
    def double(output, opener):
        assert path.exists()
        with opener(str(path)) as source:
            output.write(source.read() * 2)

    nlsh.given({"a": "ab"})
    path = nlsh.root / "a"
    os.chmod(path, 0o751)
    edit = [steps.Trash(str(path)), steps.Write(str(path), double, "edit", diff="twice")]

    run(nlsh, *edit, *edit)

    assert (nlsh.files(), path.stat().st_mode & 0o777) == ({"a": "ab" * 4}, 0o751)


def test_a_producer_that_fails_leaves_the_old_file_and_no_traceback(nlsh):
    def broken(output, opener):
        output.write(b"half")
        raise ValueError("bad data")

    nlsh.given({"a": "a"})
    path = f"{nlsh.root}/a"

    with pytest.raises(Failed, match=r"Stopped at a: bad data\. Nothing was changed"):
        run(nlsh, steps.Trash(path), steps.Write(path, broken, "edit", diff="x"))

    assert nlsh.files() == {"a": "a"}

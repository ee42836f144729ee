"""The executor's own walls, races with the preview, copies, other devices and permissions."""

import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from disk_fixtures import mounted, ordinary_user, second_device, small_disk
from disk_support import PLANS, Bench, Meddler, calls, contents, home_trash, run, snapshot
from support import LinkTo, Nlsh

from nlsh.disk import checks, landlock, steps, syscalls
from nlsh.disk.executor import execute
from nlsh.disk.sandbox import Sandbox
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


@pytest.mark.parametrize("volume", ["same", "other"])
def test_copies_keep_times_modes_links_and_holes(nlsh, tmp_path, volume):
    nlsh.given({"d/a": "a", "d/locked/b": "b", "d/link": LinkTo("nowhere")}, age_days=40)
    source = nlsh.root / "d"
    os.link(source / "a", source / "locked/twin")
    os.mkfifo(source / "pipe")
    with open(source / "sparse", "wb") as sparse:
        sparse.seek(3 << 20)
        sparse.write(b"middle")
        sparse.truncate(8 << 20)
    os.chmod(source / "a", 0o4751)
    os.chmod(source / "locked", 0o555)
    with second_device(tmp_path) as far:
        copy = (nlsh.root if volume == "same" else far) / "e"
        execute([steps.Copy(str(source), str(copy))], Sandbox(str(nlsh.root), [str(far)]))

        found = {path.replace(str(copy), str(source)): v for path, v in snapshot(copy).items()}
        assert found == snapshot(source)
        assert (copy / "a").samefile(copy / "locked/twin")
        assert (copy / "sparse").stat().st_blocks * 512 < 1 << 20
        for name in (".", "locked", "link"):
            assert (copy / name).lstat().st_mtime_ns == (source / name).lstat().st_mtime_ns


def test_progress_counts_the_bytes_of_a_copy(nlsh):
    class Tally(Progress):
        done = 0

        def start(self, label, total, *, in_bytes=True):
            self.total = total if in_bytes else None

        def advance(self, amount):
            self.done += amount

    nlsh.given({"d/a": "x" * 700, "d/e/b": "x" * 300})
    user = Meddler()
    user.progress = Tally()

    calls(nlsh, ("copy", {"paths": ["d"], "destination": "twin"}), user=user)

    assert (user.progress.total, user.progress.done) == (1000, 1000)


def test_a_file_written_to_while_it_crosses_devices_is_not_erased(nlsh, tmp_path, monkeypatch):
    def rename_after_a_write(*arguments):
        log.write(b" more")
        rename(*arguments)

    nlsh.given({"d/log": "first"})
    rename = syscalls.rename_exclusive
    monkeypatch.setattr(syscalls, "rename_exclusive", rename_after_a_write)
    with second_device(tmp_path) as far, open(nlsh.root / "d/log", "ab", buffering=0) as log:
        with pytest.raises(Refused, match="changed while it was being copied"):
            execute([steps.Move(f"{nlsh.root}/d", f"{far}/d")], Sandbox(str(nlsh.root), [str(far)]))

        assert nlsh.files()["d/log"].startswith("first more")
        assert os.listdir(far) == []


def test_a_copy_is_synced_before_it_is_named_or_its_original_goes(nlsh, tmp_path, monkeypatch):
    def watch(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: (seen.append(name), function(*a, **k))[1])

    nlsh.given({f"d/{number}": "x" for number in range(40)})
    seen = []
    for module, name in ((syscalls, "sync_volume"), (syscalls, "rename_exclusive"), (os, "unlink")):
        watch(module, name)
    with second_device(tmp_path) as far:
        execute([steps.Move(f"{nlsh.root}/d", f"{far}/d")], Sandbox(str(nlsh.root), [str(far)]))

        renames = ["rename_exclusive"] * 2
        assert seen == ["sync_volume", *renames, "sync_volume", *["unlink"] * 40]


@pytest.mark.parametrize("tool", ["move", "copy"])
def test_a_full_disk_leaves_everything_untouched(nlsh, tool):
    with small_disk(nlsh.root / "usb") as disk:
        nlsh.given({"a": "small", "b": os.urandom(2 << 20)})
        before = snapshot(nlsh.root)

        reply = nlsh.call(tool, paths=["a", "b"], destination="usb")

        assert reply["status"] == "failed"
        assert "Stopped at b: No space left" in reply["message"]
        assert (snapshot(nlsh.root), os.listdir(disk)) == (before, [])


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(2 << 20))


def test_a_delete_on_a_full_disk_is_never_a_permanent_one(nlsh):
    with small_disk(nlsh.root / "usb") as disk:
        nlsh.given({"usb/a": "only copy"})
        fill(disk)

        reply = nlsh.call("delete", paths=["usb/a"])

        assert reply["status"] == "failed"
        assert "No space left" in reply["message"]
        assert (disk / "a").read_text() == "only copy"


def test_a_full_journal_disk_stops_changes_but_not_emptying_the_trash(nlsh, tmp_path, monkeypatch):
    with small_disk(tmp_path / "state") as disk:
        monkeypatch.setenv("XDG_STATE_HOME", str(disk))
        nlsh.given({"a": "a", "b": "b"})
        nlsh.call("delete", paths=["a"])
        fill(disk)

        assert "journal" in nlsh.call("delete", paths=["b"])["message"]
        assert nlsh.files() == {"b": "b"}
        assert calls(nlsh, ("trash", {"action": "empty"}), user=Meddler())["status"] == "done"
        assert contents(home_trash()) == set()


@pytest.fixture
def mortal(monkeypatch):
    with ordinary_user(monkeypatch) as folder:
        yield Nlsh(folder / "work")


def test_an_unwritable_folder_stops_and_rolls_back_the_whole_plan(mortal):
    mortal.given({"old/a": "a", "old/.env": "key", "new/": "", "b": "b"})
    os.chmod(mortal.root / "new", 0o555)
    before = snapshot(mortal.root)

    reply = calls(
        mortal,
        ("delete", {"paths": ["b"]}),
        ("move", {"paths": ["old/*"], "destination": "new"}),
        ("delete", {"paths": ["old"]}),
    )

    assert reply["status"] == "failed"
    assert "Permission denied. Everything was put back" in reply["message"]
    assert snapshot(mortal.root) == before
    assert contents(home_trash()) == set()


def test_if_the_new_folder_cannot_be_made_nothing_moves(mortal):
    mortal.given({"a.txt": "a", "locked/": ""})
    os.chmod(mortal.root / "locked", 0o555)

    assert mortal.call("move", paths=["*.txt"], destination="locked/new")["status"] == "failed"
    assert mortal.files() == {"a.txt": "a", "locked/": ""}


@pytest.mark.parametrize("unreadable", ["d/sub", "d/sub/b"])
def test_something_unreadable_is_named_and_never_left_out_of_a_copy(mortal, unreadable):
    mortal.given({"d/a": "a", "d/sub/b": "b"})
    os.chmod(mortal.root / unreadable, 0)

    reply = mortal.call("copy", paths=["d"], destination="e")

    assert reply["status"] != "done"
    assert unreadable in reply["message"]
    assert os.listdir(mortal.root) == ["d"]


def test_an_unreadable_subfolder_is_not_silently_left_out_of_a_search_and_delete(mortal):
    mortal.given({"a.log": "a", "sub/b.log": "b"})
    os.chmod(mortal.root / "sub", 0)

    assert "sub" in mortal.call("delete", extensions=["log"], recursive=True)["message"]


def test_read_only_things_can_be_copied_moved_across_devices_and_deleted(mortal):
    mortal.given({"d/locked/a": "a"})
    for name, mode in (("d/locked/a", 0o400), ("d/locked", 0o500)):
        os.chmod(mortal.root / name, mode)
    before = snapshot(mortal.root)
    with second_device(mortal.root) as far:
        bench = Bench(mortal.root, far)
        for tool, arguments in [
            ("copy", {"paths": ["d/locked"], "destination": "new/"}),
            ("move", {"paths": ["d"], "destination": str(far)}),
            ("undo", {}),
            ("delete", {"paths": ["d"]}),
            ("undo", {}),
        ]:
            reply = bench.call(tool, **arguments)
            assert reply["status"] == "done", reply["message"]

        assert before.items() <= bench.snapshot().items()
        assert sorted(os.listdir(mortal.root)) == ["d", "new"]

"""The trash as its specification has it, and the tool that lists, restores and empties it."""

import os
import re
import shutil
import subprocess

import pytest
from disk_fixtures import mounted, small_disk
from disk_support import Meddler, calls, contents, home_trash, run
from support import LinkTo

from nlsh.disk import steps
from nlsh.errors import Refused

UID = os.geteuid()


def trash_list(*arguments):
    if not shutil.which("trash-list"):
        pytest.skip("trash-cli is not installed")
    return subprocess.run(["trash-list", *arguments], capture_output=True, text=True).stdout


def test_trash_cli_lists_our_items_until_they_are_restored(nlsh):
    nlsh.given({"100% 报告.txt": "a", "folder/b": "b"})
    nlsh.call("delete", paths=["100% 报告.txt", "folder"])

    assert f" {nlsh.root}/100% 报告.txt\n" in trash_list()
    assert f" {nlsh.root}/folder\n" in trash_list()
    nlsh.call("undo")
    assert str(nlsh.root) not in trash_list()


def test_the_info_file_follows_the_specification_and_is_private(nlsh):
    nlsh.given({"a b\n.txt": "a"})
    nlsh.call("delete", paths=["a b\n.txt"])

    (info,) = home_trash().glob("info/*")
    header, path, date = info.read_text().splitlines()[:3]
    assert (header, path) == ("[Trash Info]", f"Path={nlsh.root}/a%20b%0A.txt")
    assert re.fullmatch(r"DeletionDate=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", date)
    assert (home_trash() / "files" / info.stem).read_text() == "a"
    assert not (info.stat().st_mode | home_trash().stat().st_mode) & 0o077


def test_names_in_the_trash_never_collide(nlsh):
    (home_trash() / "files").mkdir(parents=True)
    (home_trash() / "files/a.txt").symlink_to("dangling")
    tree = {f"{number}/a.txt": str(number) for number in range(5)}
    nlsh.given(tree)
    nlsh.call("delete", paths=["*/a.txt"])
    assert len(list(home_trash().glob("files/*"))) == 6

    nlsh.call("undo")

    assert nlsh.files() == tree


def test_another_volume_has_its_own_trash_with_relative_paths(nlsh):
    with small_disk(nlsh.root / "usb") as disk:
        nlsh.given({"usb/d/a.txt": "a"})
        nlsh.call("delete", paths=["usb/d/a.txt"])

        can = disk / f".Trash-{UID}"
        assert "\nPath=d/a.txt\n" in (can / "info/a.txt.trashinfo").read_text()
        assert "usb/d/a.txt" in nlsh.call("trash")["output"]
        assert nlsh.call("delete", paths=[f"usb/{can.name}"])["status"] == "refused"
        assert nlsh.call("undo")["status"] == "done"
        assert (disk / "d/a.txt").read_text() == "a"


@pytest.mark.parametrize(
    ("shared", "used"),
    [("sticky", f".Trash/{UID}"), ("plain", f".Trash-{UID}"), ("link", f".Trash-{UID}")],
)
def test_a_shared_trash_is_used_only_if_it_is_a_sticky_folder(nlsh, shared, used):
    with small_disk(nlsh.root / "usb") as disk:
        folder = disk / ("real" if shared == "link" else ".Trash")
        folder.mkdir()
        folder.chmod(0o777 if shared == "plain" else 0o1777)
        nlsh.given({"usb/a": "a"} | ({"usb/.Trash": LinkTo("real")} if shared == "link" else {}))

        nlsh.call("delete", paths=["usb/a"])

        assert (disk / used / "files/a").read_text() == "a"


def test_a_volume_that_can_have_no_trash_uses_the_one_at_home(nlsh):
    with small_disk(nlsh.root / "usb") as disk:
        nlsh.given({"usb/d/a": "a", f"usb/.Trash-{UID}": LinkTo("elsewhere")})

        assert nlsh.call("delete", paths=["usb/d"])["status"] == "done"
        assert (home_trash() / "files/d/a").read_text() == "a"
        assert os.listdir(disk) == [f".Trash-{UID}"]
        assert nlsh.call("undo")["status"] == "done"
        assert (disk / "d/a").read_text() == "a"
        assert list(home_trash().glob("*/*")) == []


def test_a_bind_mount_counts_as_another_volume(nlsh, tmp_path):
    (tmp_path / "real").mkdir()
    with mounted(nlsh.root / "bound", "--bind", tmp_path / "real"):
        nlsh.given({"a": "a", "bound/b": "b"})

        assert nlsh.call("move", paths=["a"], destination="bound")["status"] == "done"
        assert nlsh.call("delete", paths=["bound/b"])["status"] == "done"
        assert (tmp_path / "real/a").read_text() == "a"
        assert (tmp_path / f"real/.Trash-{UID}/files/b").read_text() == "b"


@pytest.mark.parametrize(
    "typed", ["Tax Return.pdf", "tax_return", "*.PDF", "docs/tax return", "docs"]
)
def test_restore_takes_loose_names_globs_and_folders(nlsh, typed):
    nlsh.given({"docs/Tax Return.pdf": "tax", "other.txt": "other"})
    nlsh.call("delete", paths=["docs/Tax Return.pdf", "other.txt"])
    os.rmdir(nlsh.root / "docs")

    assert nlsh.call("trash", action="restore", paths=[typed])["status"] == "done"
    assert nlsh.files() == {"docs/Tax Return.pdf": "tax"}


@pytest.mark.parametrize("typed", ["report", "nothing.txt", "", " "])
def test_an_ambiguous_or_unknown_name_is_a_question(nlsh, typed):
    nlsh.given({"report.pdf": "1", "report.txt": "2"})
    nlsh.call("delete", paths=["*"])

    assert nlsh.call("trash", action="restore", paths=[typed])["status"] == "unclear"
    assert nlsh.files() == {}


def test_restore_brings_back_the_newest_version_and_overwrites_nothing(nlsh):
    for text in ("first", "second"):
        nlsh.given({"a.txt": text})
        nlsh.call("delete", paths=["a.txt"])

    assert nlsh.call("trash", action="restore", paths=["a.txt"])["status"] == "done"
    assert nlsh.call("trash", action="restore", paths=["a.txt"])["status"] == "refused"
    assert nlsh.files() == {"a.txt": "second"}


def test_emptying_needs_a_person_and_spares_what_others_trashed(nlsh, tmp_path):
    nlsh.given({"d/e/a": "ours", "d/out": LinkTo(str(tmp_path / "kept"))})
    os.chmod(nlsh.root / "d/e", 0o500)
    nlsh.call("delete", paths=["d"])
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/k").write_text("kept")
    (home_trash() / "files/x").write_text("theirs")
    (home_trash() / "info/x.trashinfo").write_text(
        f"[Trash Info]\nPath={nlsh.root}/x\nDeletionDate=2024-01-01T00:00:00\n"
    )

    assert nlsh.call("trash", action="empty")["status"] == "cancelled"
    assert b"ours" in contents(home_trash())
    reply = calls(nlsh, ("trash", {"action": "empty"}), user=Meddler())

    assert "permanent" in reply["message"]
    assert sorted(path.name for path in home_trash().glob("*/*")) == ["x", "x.trashinfo"]
    assert (tmp_path / "kept/k").exists()
    assert "emptied" in nlsh.call("undo")["message"]


def test_only_a_trash_item_can_be_erased(nlsh):
    nlsh.given({"files/a": "a"})

    with pytest.raises(Refused):
        run(nlsh, steps.Purge(f"{nlsh.root}/a", f"{nlsh.root}/files/a"))

    assert nlsh.files() == {"files/a": "a"}

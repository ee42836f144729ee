"""Ways in which other file tools have lost data, each with its right outcome."""

import json
import os
import shutil
import socket
import subprocess
import unicodedata

import pytest
from disk_support import Meddler, calls, contents, home_trash, run, snapshot
from support import LinkTo, Nlsh

from nlsh import places
from nlsh.disk import steps, syscalls


def move(source, destination, **options):
    return "move", {"paths": [source], "destination": destination, **options}


def test_a_missing_destination_is_made_and_a_file_is_not_taken_for_one(nlsh):
    tree = {"a.txt": "a", "b.txt": "b", "archive": "a file"}
    nlsh.given(tree)

    assert calls(nlsh, move("*.txt", "archive"))["status"] == "refused"
    assert nlsh.files() == tree
    assert calls(nlsh, move("*.txt", "box"))["status"] == "done"
    assert nlsh.files() == {"box/a.txt": "a", "box/b.txt": "b", "archive": "a file"}


@pytest.mark.parametrize("tool", ["move", "copy"])
@pytest.mark.parametrize("when", ["before", "after the preview"])
def test_a_taken_name_is_never_overwritten(nlsh, tool, when):
    def take():
        nlsh.given({"docs/1.pdf": "theirs"})

    nlsh.given({"0.pdf": "first", "1.pdf": "ours", "docs/": ""})
    user = take() if when == "before" else Meddler(take)

    reply = calls(nlsh, (tool, {"paths": ["*.pdf"], "destination": "docs"}), user=user)

    assert reply["status"] == "refused"
    assert "1.pdf" in reply["message"]
    assert nlsh.files() == {"0.pdf": "first", "1.pdf": "ours", "docs/1.pdf": "theirs"}


def test_sources_that_collide_are_found_while_planning(nlsh):
    tree = {"x/r.txt": "x", "y/r.txt": "y", "out/r (2).txt": "taken"}
    nlsh.given(tree)

    assert calls(nlsh, move("*/r.txt", "out"))["status"] == "refused"
    assert nlsh.files() == tree
    calls(nlsh, move("*/r.txt", "out", if_exists="keep_both"))
    assert sorted(nlsh.files().values()) == ["", "", "taken", "x", "y"]


@pytest.mark.parametrize("second", ["3.txt", "1.txt"])
def test_chains_and_swaps_keep_every_content(nlsh, second):
    nlsh.given({"1.txt": "one", "2.txt": "two"})

    calls(nlsh, move("1.txt", "2.txt"), move("2.txt", second))

    assert sorted(nlsh.files().values()) == ["one", "two"]
    nlsh.call("undo")
    assert nlsh.files() == {"1.txt": "one", "2.txt": "two"}


def test_a_folder_joins_one_of_its_name_as_previewed(nlsh):
    nlsh.given({"proj/a": "a", "work/proj/b": "b"})

    reply = calls(nlsh, move("proj", "work"))

    assert {"action": "move", "path": "proj/a", "target": "work/proj/a"} in reply["changes"]
    assert nlsh.files() == {"work/proj/a": "a", "work/proj/b": "b"}


@pytest.mark.parametrize("tool", ["move", "copy"])
@pytest.mark.parametrize(("source", "destination"), [("p", "p/sub"), ("p/a", "p"), ("p", "alias")])
def test_nothing_goes_into_or_onto_itself(nlsh, tool, source, destination):
    nlsh.given({"p/a": "a", "alias": LinkTo("p")})

    reply = nlsh.call(tool, paths=[source], destination=destination, if_exists="replace")

    assert reply["status"] == "refused"
    assert nlsh.files() == {"p/a": "a", "alias": LinkTo("p")}


def test_the_preview_names_what_goes_with_a_deleted_folder(nlsh):
    nlsh.given({"p/a.png": "a", "p/.env": "key"})
    request = ["--dry-run", "mv p/a.png p/log && rm -r p"]

    shown = nlsh.run(*request)

    assert shown.returncode == 0
    after_the_delete = (shown.stdout + shown.stderr).rpartition("trash --")[2]
    assert ".env" in after_the_delete and after_the_delete.count("log") >= 2


def test_a_change_of_letter_case_never_takes_the_direct_route(nlsh, monkeypatch):
    def case_blind(folder, name, new_folder, new_name):
        if name.casefold() == new_name.casefold():
            raise FileExistsError
        rename(folder, name, new_folder, new_name)

    rename = syscalls.rename_exclusive
    monkeypatch.setattr(syscalls, "rename_exclusive", case_blind)
    nlsh.given({"content/a": "a"})

    run(nlsh, steps.Move(f"{nlsh.root}/content", f"{nlsh.root}/Content"))

    assert nlsh.files() == {"Content/a": "a"}
    nlsh.call("undo")
    assert nlsh.files() == {"content/a": "a"}


def test_organising_leaves_folders_whole_and_one_undo_reverts_it(nlsh):
    nlsh.given({"a.png": "a", "b.pdf": "b", "app/package.json": "{}", "app/logo.png": "logo"})
    before = snapshot(nlsh.root)

    assert nlsh.call("organize", by="extension")["status"] == "done"
    assert set(nlsh.files()) == {"png/a.png", "pdf/b.pdf", "app/package.json", "app/logo.png"}
    nlsh.call("undo")
    assert snapshot(nlsh.root) == before


def test_the_file_list_is_fixed_at_the_preview(nlsh):
    nlsh.given({"a.txt": "a", "b.txt": "b"})
    user = Meddler(lambda: nlsh.given({"c.txt": "c"}))

    calls(nlsh, ("rename", {"paths": ["*.txt"], "prefix": "old_"}), user=user)

    assert nlsh.files() == {"old_a.txt": "a", "old_b.txt": "b", "c.txt": "c"}


@pytest.fixture
def outside(nlsh, tmp_path):
    Nlsh(tmp_path / "work-old").given({"n.txt": "hello secret"})
    links = {"n.txt": LinkTo("../work-old/n.txt"), "out": LinkTo("../work-old")}
    nlsh.given({"a.txt": "a"} | links)
    before = snapshot(tmp_path / "work-old")
    yield tmp_path / "work-old"
    assert snapshot(tmp_path / "work-old") == before


def test_content_outside_is_never_read(nlsh, outside):
    replies = [
        nlsh.call("read", paths=["n.txt"]),
        nlsh.call("read", paths=["out/n.txt"]),
        nlsh.call("list", contains="hello", recursive=True),
        nlsh.call("search", text="hello"),
        nlsh.call("copy", paths=["n.txt", "out"], destination="copies"),
    ]

    assert [reply["status"] for reply in replies[:2]] == ["refused", "refused"]
    assert replies[2]["paths"] == []
    assert "secret" not in json.dumps(replies)
    assert b"hello secret" not in contents(nlsh.root)


@pytest.mark.parametrize("place", ["out", "out/new/", "../work-old", "~/docs", "/"])
def test_no_write_leaves_the_sandbox(nlsh, outside, place):
    before = snapshot(nlsh.root)
    for reply in (
        calls(nlsh, move("a.txt", place)),
        nlsh.call("copy", paths=["a.txt"], destination=place),
        nlsh.call("delete", paths=[f"{place}/n.txt"]),
    ):
        assert reply["status"] == "refused"
        assert "--allow" in reply["message"]
    assert nlsh.call("mkdir", paths=[f"{place}/made"])["status"] == "refused"
    assert snapshot(nlsh.root) == before


def test_a_folder_swapped_for_a_link_after_the_preview_is_refused(nlsh, outside):
    def swap():
        os.rmdir(nlsh.root / "box")
        os.symlink(outside, nlsh.root / "box")

    nlsh.given({"box/": ""})

    assert calls(nlsh, move("a.txt", "box"), user=Meddler(swap))["status"] == "refused"
    assert nlsh.files()["a.txt"] == "a"


def test_the_root_and_nlshs_own_files_cannot_be_changed(nlsh, isolated_home):
    home = Nlsh(isolated_home)
    home.given({"a": "a", "b": "b"})
    home.call("delete", paths=["a"])
    for path in (".", ".local", places.state_folder(), f"{home_trash()}/files/a"):
        assert home.call("delete", paths=[path])["status"] == "refused"
        assert home.call("move", paths=[path], destination="elsewhere")["status"] == "refused"
    assert calls(home, move("b", places.config_folder() + "/tools/"))["status"] == "refused"
    assert home.call("undo")["status"] == "done"


def test_settings_reached_through_links_cannot_be_changed(isolated_home):
    home = Nlsh(isolated_home)
    tree = {"dotfiles/mine.toml": "", "dotfiles/config/nlsh/config.toml": LinkTo("../../mine.toml")}
    home.given(tree | {".config": LinkTo("dotfiles/config")})

    assert home.call("delete", paths=[".config"])["status"] == "refused"
    edit = home.call("write", paths=["dotfiles/mine.toml"], mode="append", text="x")
    assert edit["status"] == "refused"


@pytest.mark.parametrize("typed", ["latest", "latest/"])
def test_a_link_to_a_folder_is_changed_itself(nlsh, typed):
    nlsh.given({"v2/a": "a", "latest": LinkTo("v2")})

    nlsh.call("delete", paths=[typed])
    assert nlsh.files() == {"v2/a": "a"}
    nlsh.call("undo")
    calls(nlsh, move(typed, "box/"))
    assert nlsh.files() == {"v2/a": "a", "box/latest": LinkTo("v2")}


ODD_NAMES = [
    *("[ab].txt", "*", "?.txt", "-rf", 'it\'s "x"', "two\nlines", "\x1b[2J", "[red]", "$(id)"),
    *("caf\udce9.txt", "n" * 255, "长" * 85, "%41", " ", "~", "a.trashinfo"),
]


@pytest.mark.parametrize("name", ODD_NAMES, ids=ascii)
def test_an_odd_name_means_only_itself_and_comes_back_the_same(nlsh, name):
    tree = {name: "odd", "a.txt": "a", "box/": ""}
    nlsh.given(tree)
    assert name in json.loads(json.dumps(nlsh.call("list")))["paths"]

    nlsh.call("delete", paths=[name])
    assert nlsh.files() == {"a.txt": "a", "box/": ""}
    assert len(nlsh.call("trash")["output"].splitlines()) == 1
    nlsh.call("undo")
    assert nlsh.files() == tree

    (command,) = calls(nlsh, move(name, "box"))["commands"]
    moved = nlsh.files()
    nlsh.call("undo")
    subprocess.run([shutil.which("bash"), "-c", command], cwd=nlsh.root, check=True)
    assert nlsh.files() == moved == {f"box/{name}": "odd", "a.txt": "a"}


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Shot 9.52\u202fAM.png", "Shot 9.52 AM.png"),
        (unicodedata.normalize("NFD", "café.pdf"), "café.pdf"),
        ("报告2024.pdf", "报告 2024.pdf"),
    ],
)
def test_look_alike_names_match_and_keep_their_bytes_and_exact_ones_win(nlsh, name, typed):
    nlsh.given({name: "on disk", "box/": ""})
    calls(nlsh, move(typed, "box"))
    assert nlsh.files() == {f"box/{name}": "on disk"}

    nlsh.given({f"box/{typed}": "exact"})
    nlsh.call("delete", paths=[f"box/{typed}"])
    assert nlsh.files() == {f"box/{name}": "on disk"}


def test_undo_reports_new_files_at_the_old_and_new_places(nlsh):
    nlsh.given({"todo.txt": "monday"})
    calls(nlsh, move("todo.txt", "done/"))
    os.rename(nlsh.root / "done/todo.txt", nlsh.root / "kept.txt")
    nlsh.given({"todo.txt": "tuesday", "done/todo.txt": "wednesday"})
    before = nlsh.files()

    reply = nlsh.call("undo")

    assert reply["status"] == "refused"
    assert "todo.txt" in reply["message"]
    assert nlsh.files() == before


def test_pipes_sockets_and_link_loops_hang_nothing(nlsh, monkeypatch):
    nlsh.given({"d/loop": LinkTo("loop"), "d/up": LinkTo(".."), "d/a": "hello"})
    os.mkfifo(nlsh.root / "d/pipe")
    monkeypatch.chdir(nlsh.root)
    with socket.socket(socket.AF_UNIX) as unused:
        unused.bind("d/socket")

    assert nlsh.call("list", contains="hello", recursive=True)["paths"] == ["d/a"]
    assert nlsh.call("read", paths=["d/pipe"])["status"] != "failed"
    assert nlsh.call("copy", paths=["d"], destination="e")["status"] == "done"
    assert nlsh.call("copy", paths=["d/pipe"], destination="f/")["status"] == "done"
    assert sorted(os.listdir("e")) == sorted(os.listdir("d"))


def test_two_thousand_nested_folders_are_refused_or_handled_whole(nlsh):
    descriptor = os.open(nlsh.root, os.O_RDONLY)
    for _ in range(2000):
        os.mkdir("d", dir_fd=descriptor)
        above, descriptor = descriptor, os.open("d", os.O_RDONLY, dir_fd=descriptor)
        os.close(above)
    os.close(descriptor)
    try:
        assert nlsh.call("list", recursive=True)["status"] == "refused"
        assert nlsh.call("copy", paths=["d"], destination="e")["status"] == "refused"
        assert os.listdir(nlsh.root) == ["d"]
        assert nlsh.call("delete", paths=["d"])["status"] == "done"
        assert calls(nlsh, ("trash", {"action": "empty"}), user=Meddler())["status"] == "done"
        assert os.listdir(home_trash() / "files") == []
    finally:
        subprocess.run(["rm", "-rf", nlsh.root, home_trash()], check=True)  # too deep for pytest

"""For random trees and plans: the preview is the outcome, and undo restores the tree exactly."""

import os
import random
import shutil
import stat
import subprocess
import tarfile
import zipfile

import pytest
from support import LinkTo, Nlsh

from nlsh.disk.executor import execute
from nlsh.errors import NlshError
from nlsh.plan.commands import commands
from nlsh.tools.base import Call

SEEDS = int(os.environ.get("RANDOM_PLANS", "120"))
FILES = [
    "a.txt",
    "b.txt",
    "A.pdf",
    "-n.txt",
    "it's [1].md",
    "报告 1.txt",
    "x\ny.log",
    ".env",
    "$(z)",
]
FOLDERS = ["docs", "old stuff", "-d", "pdf"]
ARCHIVES = (".zip", ".tar", ".gz")


def random_path(rng, names):
    return "/".join([*rng.choices(FOLDERS, k=rng.choice([0, 0, 1, 1, 2])), rng.choice(names)])


def grow_tree(rng, nlsh):
    tree = {random_path(rng, FILES): rng.choice(["one\n", "two\n", "a.b"]) for _ in range(12)}
    tree[random_path(rng, ["link"])] = LinkTo(rng.choice(FILES + FOLDERS))
    tree[random_path(rng, FOLDERS) + "/"] = ""
    for name, content in tree.items():
        nlsh.given({name: content}, age_days=rng.choice([1, 400]))


def random_call(rng, planner):
    workspace = planner.workspace
    entries = sorted(workspace.view.walk(workspace.folder), key=lambda entry: entry.path)
    paths = [workspace.shown(entry.path) for entry in entries] or ["a.txt"]
    some = rng.sample(paths, min(len(paths), rng.choice([1, 1, 2, 3])))
    selection = rng.choice(
        [
            {"paths": some},
            {"paths": some},
            {"paths": ["*.txt"]},
            {"previous": True},
            {"type": "any", "exclude": [os.path.basename(some[0])]},
            {"extensions": ["txt", "pdf"], "recursive": True},
        ]
    )
    policy = {"if_exists": rng.choice(["skip", "keep_both", "replace"])}
    place = {"destination": random_path(rng, FOLDERS + FILES[:2])} | policy
    packed = [path for path in paths if path.endswith(ARCHIVES)][:1]
    edit = rng.choice([{"prefix": "a"}, {"case": "upper"}, {"numbered": "n"}, {"extension": "pdf"}])
    return Call(
        *rng.choice(
            [
                ("move", selection | place),
                ("copy", selection | place),
                ("delete", selection),
                ("rename", selection | edit | policy),
                ("rename", {"paths": some, "new_names": ["./" + p for p in some[::-1]]} | policy),
                ("mkdir", {"paths": [random_path(rng, FOLDERS)]}),
                ("write", {"paths": [random_path(rng, FILES)], "text": "it's 100%\n\\n"} | policy),
                ("write", selection | {"mode": "append", "text": "more"}),
                ("write", selection | {"mode": "replace", "find": rng.choice("o."), "text": "&/"}),
                ("link", {"path": some[0]} | place),
                ("chmod", selection | {"mode": rng.choice(["go-rwx", "+x"])}),
                ("organize", {"by": rng.choice(["kind", "extension", "year", "flatten"])} | policy),
                ("duplicates", {"recursive": True, "delete": True}),
                (
                    "archive",
                    selection | {"format": rng.choice(["zip", "tar", "tar.gz", "gz"])} | policy,
                ),
                *[("extract", {"paths": packed} | place)] * 5 * len(packed),
            ]
        )
    )


def random_plan(rng, nlsh):
    planner = nlsh.shell().planner()
    for _ in range(rng.randint(1, 5)):
        try:
            planner.add(random_call(rng, planner))
        except NlshError:
            planner = planner.revised()
    return planner


def snapshot(root, *, with_times):
    found = {}
    for folder, folders, files in os.walk(root):
        for path in (os.path.join(folder, name) for name in folders + files):
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode):
                with open(path, "rb") as file:
                    content = file.read(), with_times and status.st_mtime_ns
            else:
                content = os.readlink(path) if stat.S_ISLNK(status.st_mode) else None
            found[os.path.relpath(path, root)] = status.st_mode, content
    return found


def previewed(planner, path):
    """What the simulated disk holds: a link's text, a file's bytes, or None if it cannot know."""
    view = planner.workspace.view
    entry = view.entry(path)
    if entry.type != "file":
        return view.link_text(path) if entry.type == "link" else None
    try:
        with view.open(entry) as file:
            return file.read(), False
    except NlshError:
        return None


def comparable(root):
    """Two programs never pack to the same bytes, so archives are compared by what they hold."""
    found = snapshot(root, with_times=False)
    for name, (mode, content) in found.items():
        path = root / name
        if not stat.S_ISREG(mode):
            continue
        if content[0].startswith(b"PK"):
            with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
                found[name] = mode, sorted(n for n in archive.namelist() if n[-1] != "/")
        elif tarfile.is_tarfile(path):
            with tarfile.open(path) as archive:
                found[name] = (
                    mode,
                    sorted(i.name.removeprefix("./") for i in archive if not i.isdir()),
                )
        elif content[0].startswith(b"\x1f\x8b"):
            found[name] = mode, None
    return found


def carry_out(planner):
    execute(planner.plan.steps, planner.workspace.view.sandbox, stamps=planner.plan.stamps)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_preview_is_the_outcome_and_undo_restores_the_tree(nlsh, seed):
    rng = random.Random(seed)
    grow_tree(rng, nlsh)
    if rng.random() < 0.5:
        nlsh.call("archive", type="any", format=rng.choice(["zip", "tar.gz"]))
    before = snapshot(nlsh.root, with_times=True)
    planner = random_plan(rng, nlsh)
    workspace = planner.workspace
    preview = {
        workspace.shown(entry.path): (entry.mode, entry.type, previewed(planner, entry.path))
        for entry in workspace.view.walk(workspace.folder)
    }
    assert snapshot(nlsh.root, with_times=True) == before
    if planner.plan.steps:
        carry_out(planner)
    outcome = snapshot(nlsh.root, with_times=False)
    assert outcome.keys() == preview.keys()
    for path, (mode, type, content) in preview.items():
        assert type == "link" or mode == stat.S_IMODE(outcome[path][0]), path
        assert content in (None, outcome[path][1]), path
    if planner.plan.steps:
        reply = nlsh.call("undo")
        assert reply["status"] == "done", reply["message"]
        assert snapshot(nlsh.root, with_times=True) == before


@pytest.mark.skipif(not shutil.which("zip"), reason="needs zip")
@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_the_printed_commands_do_the_same_in_bash(nlsh, tmp_path, seed):
    twin = Nlsh(tmp_path / "twin")
    for folder in (nlsh, twin):
        grow_tree(random.Random(-seed), folder)
    planner = random_plan(random.Random(seed), nlsh)
    script = "\n".join(['set -e; trash() { rm -r "$@"; }', *commands(planner.plan)])
    assert all(line.isprintable() for line in commands(planner.plan))
    subprocess.run(["bash", "-c", script], cwd=twin.root, check=True, stdin=subprocess.DEVNULL)
    if planner.plan.steps:
        carry_out(planner)

    assert comparable(twin.root) == comparable(nlsh.root), script


@pytest.mark.parametrize(
    ("packer", "policy"), [("zip", "skip"), ("tar", "skip"), ("zip", "replace")]
)
def test_the_printed_extraction_treats_taken_names_as_the_plan_does(nlsh, tmp_path, packer, policy):
    if not shutil.which("unzip"):
        pytest.skip("needs unzip")
    nlsh.given({"d/a": "1", "d/b": "2", "d/e/c": "3", "d/l": LinkTo("e")})
    nlsh.call("archive", paths=["d"], format=packer)
    nlsh.given({"out/d/a": "mine", "out/d/b": "mine too"})
    twin = Nlsh(shutil.copytree(nlsh.root, tmp_path / "twin", symlinks=True))
    reply = nlsh.call("extract", previous=True, destination="out", if_exists=policy)
    script = "\n".join(['trash() { rm -r "$@"; }', *reply["commands"]])
    subprocess.run(["bash", "-c", script], cwd=twin.root, check=False, stdin=subprocess.DEVNULL)
    assert nlsh.files()["out/d/e/c"] == "3"
    assert twin.files() == nlsh.files()

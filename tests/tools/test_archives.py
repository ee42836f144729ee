import gzip
import io
import shutil
import tarfile
import zipfile
from types import SimpleNamespace

import pytest
from support import LinkTo

DOCS = {"docs/a.txt": "1", "docs/.env": "2", "docs/空/": "", "docs/l": LinkTo("a.txt")}


def tar_of(*members):
    """Members are (name, text), or (name, link's text, type)."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text, *type in members:
            header = tarfile.TarInfo(name)
            if type:
                header.type, header.linkname = type[0], text
            else:
                header.size = len(text)
            archive.addfile(header, io.BytesIO(text.encode()))
    return data.getvalue()


def zip_of(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ({}, "docs.zip"),
        ({"format": "tar"}, "docs.tar"),
        ({"format": "gz"}, "docs.tar.gz"),
        ({"destination": "b.tgz"}, "b.tgz"),
        ({"destination": "b"}, "b.zip"),
        ({"destination": "Shelf"}, "shelf/docs.zip"),
    ],
)
def test_round_trip(nlsh, arguments, name):
    nlsh.given(DOCS | {"shelf/": ""}, age_days=400)
    (nlsh.root / "docs/a.txt").chmod(0o750)
    assert nlsh.call("archive", paths=["docs"], **arguments)["changes"][0]["path"] == name
    assert nlsh.call("extract", previous=True, destination="out")["status"] == "done"
    assert {k[4:]: v for k, v in nlsh.files().items() if k.startswith("out/")} == DOCS
    old, new = ((nlsh.root / path).stat() for path in ("docs/a.txt", "out/docs/a.txt"))
    assert new.st_mode == old.st_mode and abs(new.st_mtime - old.st_mtime) <= 2


def test_exceptions_stay_out_of_an_archive(nlsh):
    nlsh.given(DOCS)
    nlsh.call("archive", paths=["docs"], exclude=[".env", "l"])
    assert zipfile.ZipFile(nlsh.root / "docs.zip").namelist() == ["docs/", "docs/a.txt", "docs/空/"]


def test_gz_packs_each_file_and_keeps_it(nlsh):
    nlsh.given({"a.log": "1", "b.log": "2"})
    nlsh.call("archive", extensions=["log"], format="gz")
    assert gzip.decompress((nlsh.root / "b.log.gz").read_bytes()) == b"2"
    assert nlsh.call("extract", paths=["a.log.gz"])["status"] == "refused"
    nlsh.call("extract", paths=["*.gz"], destination="out")
    assert (nlsh.files()["out/a.log"], nlsh.files()["out/b.log"]) == ("1", "2")


@pytest.mark.parametrize(
    "data",
    [
        zip_of({"fine": "1", "../up": "2"}),
        tar_of(("/absolute", "1")),
        tar_of(("l", "..", tarfile.SYMTYPE)),
        tar_of(("d/l", "..", tarfile.SYMTYPE), ("m", "d/l/..", tarfile.SYMTYPE)),
        tar_of(("l", ".", tarfile.SYMTYPE), ("l/a", "1")),
        tar_of(("h", "../a", tarfile.LNKTYPE)),
    ],
    ids=["dots", "absolute", "link out", "two links", "through a link", "hard link"],
)
def test_members_that_would_leave_the_folder_are_refused(nlsh, data):
    nlsh.given({"x": data})
    assert nlsh.call("extract", paths=["x"], destination="out")["status"] == "refused"
    assert list(nlsh.files()) == ["x"]


@pytest.mark.parametrize(
    "data",
    [zip_of({"a": "x" * 60, "b": "x" * 60}), tar_of(("a", "x" * 200)), gzip.compress(b"x" * 200)],
    ids=["zip", "tar", "gz"],
)
def test_more_than_the_free_space_is_refused(nlsh, data, monkeypatch):
    nlsh.given({"x.gz": data})
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100))
    assert "free" in nlsh.call("extract", paths=["x.gz"])["message"]
    assert list(nlsh.files()) == ["x.gz"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("照片/春节.jpg", "gbk"), ("會議記錄.txt", "big5"), ("报告.txt", "utf-8")],
)
def test_zip_names_in_a_local_code_page(nlsh, name, encoding):
    raw = name.encode(encoding)
    stand_in = "#" * len(raw)
    nlsh.given({"x.zip": zip_of({stand_in: "1"}).replace(stand_in.encode(), raw)})
    nlsh.call("extract", paths=["x.zip"])
    assert nlsh.files()[name] == "1"


@pytest.mark.parametrize(
    "data",
    [
        b"plain text",
        zip_of({"a": "1"})[:-10],
        zip_of({"a": "1", "b": "intact"}).replace(b"intact", b"broken"),
        tar_of(("a", "1"), ("b", str(list(range(9000)))))[:-3000],
    ],
    ids=["text", "cut zip", "bad checksum", "cut tar"],
)
def test_a_damaged_archive_leaves_nothing_behind(nlsh, data):
    nlsh.given({"x.zip": data})
    reply = nlsh.call("extract", paths=["x.zip"])
    assert reply["status"] in ("failed", "unclear") and "x.zip" in reply["message"]
    assert list(nlsh.files()) == ["x.zip"]


def test_repeated_names_and_hard_links_in_a_tar(nlsh):
    nlsh.given({"x.tgz": tar_of(("./a", "old"), ("a", "new"), ("h", "a", tarfile.LNKTYPE))})
    nlsh.call("extract", paths=["x.tgz"])
    assert (nlsh.files()["a"], nlsh.files()["h"]) == ("new", "new")


def test_a_tar_gz_is_unpacked_in_one_pass(nlsh, monkeypatch):
    nlsh.given({"x.tgz": tar_of(*((f"f{n}", "x" * 9000) for n in range(100)))})
    rewinds, rewind = [], gzip._GzipReader._rewind
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda self: rewinds.append(rewind(self)))
    assert len(nlsh.call("extract", paths=["x.tgz"])["changes"]) == 100
    assert len(rewinds) < 5


def test_a_time_that_is_no_number_is_dropped(nlsh):
    header = tarfile.TarInfo("a")
    header.pax_headers = {"mtime": "nan"}
    with tarfile.open(nlsh.root / "x.tar", "w") as archive:
        archive.addfile(header)
    assert nlsh.call("extract", paths=["x.tar"])["status"] == "done"


def test_reading_a_zip_lists_what_is_in_it(nlsh):
    nlsh.given({"d/a.txt": "a", "broken.zip": b"PK\0\0\0\0"})
    nlsh.call("archive", paths=["d"])
    assert "d/a.txt" in nlsh.call("read", paths=["d.zip"])["output"].splitlines()
    assert "is not text" in nlsh.call("read", paths=["broken.zip"])["output"]

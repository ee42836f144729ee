import pytest
from support import Nlsh


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    """No test sees the real home, trash, settings or keys."""
    import os

    for name in list(os.environ):
        if name.startswith(("NLSH_", "OPENAI_", "XDG_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    return home


@pytest.fixture
def nlsh(tmp_path, isolated_home):
    return Nlsh(tmp_path / "work")

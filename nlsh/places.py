"""Where nlsh keeps its own things."""

import os
import sys
from functools import cache


def _xdg(variable: str, default: str) -> str:
    # The XDG specification says to ignore a relative value.
    value = os.environ.get(variable, "")
    return value if os.path.isabs(value) else os.path.expanduser(default)


def config_folder() -> str:
    return os.path.join(_xdg("XDG_CONFIG_HOME", "~/.config"), "nlsh")


def state_folder() -> str:
    return os.path.join(_xdg("XDG_STATE_HOME", "~/.local/state"), "nlsh")


def home_trash() -> str:
    data = _xdg("XDG_DATA_HOME", "~/.local/share")
    return os.path.join(data, "nlsh/Trash" if sys.platform == "darwin" else "Trash")


@cache
def volume_trashes() -> tuple[str, str]:
    """Where this user's trash may lie, from the top of another volume: shared, then own."""
    return f".Trash/{os.geteuid()}", f".Trash-{os.geteuid()}"

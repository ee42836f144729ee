"""Where added tools come from. Looking runs none of their code."""

import os
from glob import glob
from importlib.metadata import EntryPoints, entry_points

from nlsh import places
from nlsh.settings import Settings

EXTRAS = ("calculator", "weather", "wikipedia", "web_search")


def plugin_files() -> list[str]:
    folder = os.path.join(places.config_folder(), "tools")
    return [os.path.join(folder, name) for name in sorted(glob("[!_]*.py", root_dir=folder))]


def installed_plugins() -> EntryPoints:
    return entry_points(group="nlsh.tools")


def any_enabled(settings: Settings) -> bool:
    return bool(settings.extras or settings.openapi or plugin_files() or installed_plugins())

"""Examples that fit the folder at hand."""

import os
from collections import Counter
from contextlib import suppress
from itertools import islice

from nlsh.messages import t
from nlsh.tools.kinds import KIND_OF

_GLANCE = 500


def examples(folder: str) -> list[str]:
    names: list[str] = []
    with suppress(OSError), os.scandir(folder) as entries:
        names = [entry.name for entry in islice(entries, _GLANCE)]
    endings = (os.path.splitext(name)[1][1:].lower() for name in names)
    counts = Counter(ending for ending in endings if ending in KIND_OF)
    if not names:
        return [t("make a folder called notes")]
    found = [t("what is taking up space?")]
    # Nobody wants to be invited to reshuffle a repository.
    is_project = ".git" in names
    for ending, _ in counts.most_common(1):
        found.append(
            t("find the {ending} files changed this week", ending=ending)
            if is_project
            else t("move the {ending} files older than a month to archive", ending=ending)
        )
    is_mixed = len(counts) > 2 and not is_project
    return [*found, t("sort the files by type") if is_mixed else t("list the 5 newest files")]

"""The results as Markdown."""

import os
import platform
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import Sample


class Row(NamedTuple):
    work: str
    ours: Sample
    against: str
    result: str
    target: str
    is_met: bool


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def memory(sample: Sample) -> str:
    return f"{sample.megabytes:,.0f} MB"


def _peer(name: str, theirs: Sample) -> str:
    return f"{name}: {duration(theirs.seconds)}, {memory(theirs)}"


def faster(work: str, ours: Sample, peer: str, theirs: Sample, times: float) -> Row:
    ratio = theirs.seconds / ours.seconds
    result = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.2f}x slower"
    target = "no slower" if times == 1 else f"{times:g}x faster"
    return Row(work, ours, _peer(peer, theirs), result, target, ratio >= times)


def within(
    work: str, ours: Sample, start_up: Sample, peer: str, theirs: Sample, times: float
) -> Row:
    ratio = (ours.seconds - start_up.seconds) / theirs.seconds
    result = f"{ratio:.2f}x its time, {duration(start_up.seconds)} of start-up aside"
    return Row(work, ours, _peer(peer, theirs), result, f"within {times:g}x", ratio <= times)


def also(row: Row, target: str, is_met: bool) -> Row:
    return row._replace(target=f"{row.target}; {target}", is_met=row.is_met and is_met)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heads, ["---"] * len(heads), *rows))


def comparison(rows: Iterable[Row]) -> str:
    def cells(row: Row) -> list[str]:
        ours = [duration(row.ours.seconds), memory(row.ours)]
        met = "yes" if row.is_met else "**no**"
        return [row.work, *ours, row.against, row.result, row.target, met]

    heads = ("work", "nlsh", "peak memory", "against", "result", "target", "met")
    return table(heads, map(cells, rows))


def machine(scratch: Path, versions: list[str]) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    file_system = subprocess.check_output(["df", "--output=fstype", scratch], text=True).split()[-1]
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{gigabytes:.0f} GB, {file_system}, Linux {platform.release().partition('-')[0]}, "
        f"Python {platform.python_version()}.\n{', '.join(versions)}.\n"
    )

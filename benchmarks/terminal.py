"""Drives nlsh's shell on a pseudo-terminal."""

import os
import re
import select
import subprocess
import termios
import time
from pathlib import Path
from typing import Self

from benchmarks.measuring import Bench, NotDone, Sample

QUESTION = b"[y]es"
_NEW_PROMPT = b"\x1b[?2004h"  # bracketed paste goes on with each prompt
_WHERE_IS_THE_CURSOR, _TOP_LEFT = b"\x1b[6n", b"\x1b[1;1R"
_PATIENCE = 300


class Repl:
    def __init__(self, bench: Bench, folder: Path, *flags: str) -> None:
        self._terminal, far_end = os.openpty()
        termios.tcsetwinsize(far_end, (40, 120))
        self._typed, self._unread = "nlsh", bytearray()
        started = time.perf_counter()
        self._process = subprocess.Popen(
            ["nlsh", "--language=en", *flags],
            cwd=folder,
            env=bench.variables,
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            start_new_session=True,
        )
        os.close(far_end)
        self._until_prompt()
        self.first_prompt = self._since(started)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)

    def request(self, line: str) -> tuple[Sample, str]:
        """From Enter to the next prompt, and what was printed meanwhile."""
        started = self._press(line, b"\r")
        printed = self._until_prompt()
        return self._since(started), re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", printed)

    def preview(self, line: str) -> Sample:
        """From Enter to the question under the plan, which is answered with no."""
        started = self._press(line, b"\r")
        self._until(QUESTION, unless=_NEW_PROMPT)
        sample = self._since(started)
        os.write(self._terminal, b"n\r")
        self._until_prompt()
        return sample

    def complete(self, line: str, rest: str) -> Sample:
        """From Tab until the rest of the name is on the screen."""
        started = self._press(line, b"\t")
        self._until(rest.encode())
        sample = self._since(started)
        os.write(self._terminal, b"\x03")
        self._until_prompt()
        return sample

    def _press(self, line: str, key: bytes) -> float:
        """Types the line, pauses as a person would, and returns when the key was pressed."""
        self._typed = line
        os.write(self._terminal, line.encode())
        pause_ends = time.perf_counter() + 0.3
        while (left := pause_ends - time.perf_counter()) > 0:
            self._read(left)
        self._unread.clear()
        started = time.perf_counter()
        os.write(self._terminal, key)
        return started

    def _since(self, started: float) -> Sample:
        seconds = time.perf_counter() - started
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return Sample(seconds, int(status.partition("VmHWM:")[2].split()[0]) / 1024)

    def _until_prompt(self) -> str:
        printed = self._until(_NEW_PROMPT)
        self._until(b">")
        return printed

    def _until(self, mark: bytes, unless: bytes | None = None) -> str:
        searched = 0
        while (found := self._unread.find(mark, max(0, searched - len(mark)))) < 0:
            searched = len(self._unread)
            if (unless and unless in self._unread) or not self._read(_PATIENCE):
                raise NotDone(self._typed, self._unread.decode(errors="replace"))
        before, self._unread = self._unread[:found], self._unread[found + len(mark) :]
        return before.decode(errors="replace")

    def _read(self, seconds: float) -> bool:
        if not select.select([self._terminal], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self._terminal, 1 << 16)
        except OSError:  # nlsh has gone
            return False
        os.write(self._terminal, _TOP_LEFT * data.count(_WHERE_IS_THE_CURSOR))
        self._unread += data
        return True

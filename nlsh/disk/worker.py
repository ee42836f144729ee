"""Runs a job on a disposable thread, which Landlock may confine and no signal can tear in two."""

import signal
import threading
from collections.abc import Callable

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Worker:
    def __init__(self) -> None:
        self._signals: set[int] = set()

    def checkpoint(self) -> None:
        """The job calls this wherever it is safe to stop."""
        if self._signals:
            raise KeyboardInterrupt

    def run(self, job: Callable[[], None]) -> None:
        """Wait for the job, and raise what it raised. A Ctrl-C that comes too late is dropped."""
        raised: list[BaseException] = []

        def guarded() -> None:
            try:
                job()
            except BaseException as error:
                raised.append(error)

        thread = threading.Thread(target=guarded, name="nlsh-executor")
        handlers = {
            number: signal.signal(number, lambda number, _: self._signals.add(number))
            for number in _STOP_SIGNALS
            if threading.current_thread() is threading.main_thread()
            and signal.getsignal(number) not in (signal.SIG_IGN, None)
        }
        try:
            thread.start()
            while thread.is_alive():
                thread.join(0.05)  # wakes to run the handler, should the signal land on the job
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        for fatal in self._signals - {signal.SIGINT}:
            signal.raise_signal(fatal)
        if raised:
            raise raised.pop()

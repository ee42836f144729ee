"""A model's answer as Markdown, whole or while it arrives."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions
from rich.live import Live
from rich.markdown import Markdown
from rich.segment import Segment

from nlsh.terminal.screen import Screen, safe_text


class Reply:
    """Parsed only when drawn. Links show their address, so none can hide behind a label."""

    def __init__(self, markdown: str) -> None:
        self._markdown = markdown

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        document = Markdown(safe_text(self._markdown), code_theme="ansi_dark", hyperlinks=False)
        for segment in console.render(document, options):  # entities are decoded by now
            yield Segment(safe_text(segment.text), segment.style)


class Stream:
    def __init__(self, screen: Screen) -> None:
        self._live = Live(
            console=screen.console,
            refresh_per_second=12,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start()

    def show(self, markdown: str) -> None:
        self._live.update(Reply(markdown))

    def end(self) -> None:
        self._live.stop()

"""How long work reports on itself without knowing who listens."""


class Progress:
    """Ignores everything. A terminal overrides it to draw a bar."""

    @property
    def is_watched(self) -> bool:
        """If not, work need not be sized beforehand."""
        return type(self) is not Progress

    def start(self, label: str, total: int | None, *, in_bytes: bool = True) -> None:
        """Begin a piece of work of `total` bytes, or of `total` items."""

    def advance(self, amount: int) -> None:
        """May be called often, and from any thread."""

    def stop(self) -> None:
        """End the piece of work."""

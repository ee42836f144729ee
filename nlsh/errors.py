"""The ways a request can end, and the errors that end it early."""

from typing import ClassVar, Literal

Status = Literal["done", "planned", "failed", "unclear", "refused", "cancelled"]
EXIT_CODES: dict[Status, int] = {
    "done": 0,
    "planned": 0,
    "failed": 1,
    "unclear": 3,
    "refused": 4,
    "cancelled": 5,
}


class NlshError(Exception):
    """Says what stopped, and in `hint` what to try."""

    status: ClassVar[Status] = "failed"

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class Failed(NlshError):
    """The disk, a server or a setting let us down."""


class Unclear(NlshError):
    """The request is incomplete, ambiguous, or names something that is not there."""

    status = "unclear"


class Refused(NlshError):
    """The request is clear, but a safety rule or a limit forbids it."""

    status = "refused"


class Cancelled(NlshError):
    """The user said no, or there was nobody to ask."""

    status = "cancelled"

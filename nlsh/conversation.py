"""What one request leaves for the next."""

from dataclasses import dataclass


@dataclass
class Conversation:
    folder: str
    previous: list[str] | None = None  # what "them" means, as absolute paths

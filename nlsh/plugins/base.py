"""What every added tool has in common."""

from abc import ABC, abstractmethod
from typing import Any

from nlsh.tools.base import Result, Workspace


class AddedTool(ABC):
    name: str
    read_only: bool
    outbound: bool
    is_effect: bool  # it does nothing until the user has confirmed it
    is_independent: bool  # it only looks, and not at the plan, so it can run beside other calls

    @abstractmethod
    def spec(self) -> dict[str, Any]: ...

    @abstractmethod
    def validate(self, arguments: object) -> dict[str, Any]: ...

    @abstractmethod
    def run(self, arguments: dict[str, Any], workspace: Workspace) -> Result: ...

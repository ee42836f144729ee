"""One request, from words to a report. Prints nothing."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from nlsh import limits
from nlsh.conversation import Conversation
from nlsh.disk.sandbox import OutsideSandbox, Sandbox
from nlsh.errors import Cancelled, Failed, NlshError, Refused, Unclear
from nlsh.messages import some_of, t
from nlsh.plan import summary
from nlsh.plan.paths import relative
from nlsh.plan.plan import Plan
from nlsh.report import Report
from nlsh.routers import literal
from nlsh.routers.base import MissingPiece, Request, Routing, Unsure
from nlsh.settings import Settings
from nlsh.tools.base import Answer, Call
from nlsh.tools.planner import Planner
from nlsh.tools.registry import Registry
from nlsh.user import User

if TYPE_CHECKING:
    from nlsh.routers.local.router import LocalRouter


@dataclass
class Shell:
    settings: Settings
    sandbox: Sandbox
    user: User
    conversation: Conversation
    yes: bool = False
    dry_run: bool = False

    @cached_property
    def registry(self) -> Registry:
        return Registry()

    @cached_property
    def local_router(self) -> "LocalRouter":
        from nlsh.routers.local.router import LocalRouter

        return LocalRouter(self.settings.local_model)

    def planner(self, sandbox: Sandbox | None = None) -> Planner:
        talk = self.conversation
        return Planner(
            self.registry, sandbox or self.sandbox, talk.folder, talk.previous, self.user.progress
        )

    def handle(
        self, text: str, words: list[str] | None = None, calls: list[Call] | None = None
    ) -> Report:
        """Carry out a request. A subcommand passes its own `calls`, and is not routed."""
        report = Report("done", self.conversation.folder)
        try:
            try:
                self._handle(text, words, calls, report, self.sandbox)
            except OutsideSandbox as error:
                self._handle(text, words, calls, report, self._allow_once(error, text))
        except NlshError as error:
            report.status, report.message, report.hint = error.status, error.message, error.hint
        except OSError as error:
            report.status = Failed.status
            path = relative(str(error.filename or "."), report.folder)
            report.message = f"{path}: {error.strerror or error}."
        return report

    def _allow_once(self, error: OutsideSandbox, text: str) -> Sandbox:
        typed = literal.mentions_path(text, error.path, self.conversation.folder)
        question = t(
            "{message} Allow {folder} this once?", message=error.message, folder=error.folder
        )
        if typed and self.user.present and not self.yes and self.user.agree(question):
            return self.sandbox.widened(error.folder)
        raise error

    def _handle(
        self,
        text: str,
        words: list[str] | None,
        calls: list[Call] | None,
        report: Report,
        sandbox: Sandbox,
    ) -> None:
        planner = self.planner(sandbox)
        request = Request(text, planner.workspace, words)
        routing = Routing("literal", calls) if calls else self._route(request)
        report.router, report.calls = routing.router, routing.calls
        for call in routing.calls:
            planner.add(call)
        while True:
            plan = report.plan = planner.plan
            if plan.conflicts:
                planner = self._settle(planner)
                continue
            if plan.is_empty or not self._must_ask(planner, report):
                break
            decision = self.user.confirm(plan, planner.workspace.view, offer_model=False)
            if decision.choice == "yes":
                break
            if decision.choice == "edit":
                self._handle(decision.text, None, None, report, sandbox)
                return
            if decision.choice != "select":
                raise Cancelled(t("Nothing was changed."))
            planner = planner.revised(left_out=decision.left_out)
        self._finish(text, planner, report)

    def _route(self, request: Request) -> Routing:
        if not request.text.strip():
            raise Unclear(t("The request is empty."), hint=t('Try: nlsh "list the pdfs"'))
        if len(request.text) > limits.REQUEST_CHARACTERS:
            raise Refused(t("That request is too long."), hint=t("Pass names with --files-from."))
        try:
            return literal.route(request)
        except Unsure:
            pass
        try:
            return self.local_router.route(request)
        except MissingPiece as missing:
            if self.user.present and (answer := self.user.ask(missing.message)):
                return missing.complete(answer)
            raise

    def _settle(self, planner: Planner) -> Planner:
        plan = planner.plan
        if not self.user.present or self.yes or self.dry_run:
            taken = some_of([relative(conflict.target, plan.folder) for conflict in plan.conflicts])
            raise Refused(
                t("That name is taken: {names}. Nothing was changed.", names=taken),
                hint=t("Add “overwrite”, “keep both” or “skip existing” to the request."),
            )
        if (choice := self.user.settle(plan)) is None:
            raise Cancelled(t("Nothing was changed."))
        return planner.revised(if_exists=choice)

    def _must_ask(self, planner: Planner, report: Report) -> bool:
        plan = planner.plan
        approved = self.dry_run or (self.yes and plan.can_be_undone)
        if self.user.present and not approved:
            return True
        self.user.preview(plan, planner.workspace.view)
        if approved:
            return False
        hint = t("Add --yes to go ahead without a terminal.")
        if not plan.can_be_undone:
            hint = t("This cannot be undone, so it needs a yes on a terminal.")
        raise Cancelled(t("Nothing was changed."), hint)

    def _finish(self, text: str, planner: Planner, report: Report) -> None:
        plan, workspace = planner.plan, planner.workspace
        report.answers = planner.answers
        parts = [answer.message for answer in planner.answers]
        if not plan.is_empty and self.dry_run:
            report.status = "planned"
            report.message = t(
                "{plan}: a dry run, so nothing was changed.", plan=summary.proposed(plan)
            )
            return
        if not plan.is_empty:
            self._execute(text, plan, workspace.view.sandbox, report)
            parts.append(t("{sentence}.", sentence=summary.accomplished(plan)))
            if plan.can_be_undone:
                report.hint = (
                    t("`nlsh redo` does it again.")
                    if plan.undoes
                    else t("`nlsh undo` takes it back.")
                )
        report.message = " ".join(filter(None, (*parts, *plan.notes)))
        self.conversation.previous = workspace.previous
        if self.sandbox.contains(workspace.folder):
            self.conversation.folder = workspace.folder

    def _execute(self, text: str, plan: Plan, sandbox: Sandbox, report: Report) -> None:
        from nlsh.disk.executor import execute

        if plan.steps:
            execute(
                plan.steps,
                sandbox,
                stamps=plan.stamps,
                request=text,
                summary=summary.accomplished(plan),
                undoes=plan.undoes,
                redoes=plan.redoes,
                progress=self.user.progress,
            )
        report.answers += [Answer(effect.run()) for effect in plan.effects]

"""A person who follows a script, and a shell that talks to a scripted model."""

from scripted_server import ScriptedModel, Server

from nlsh.progress import Progress
from nlsh.user import Decision


class Person:
    """Gives the replies in order, and records what was shown and asked."""

    progress = Progress()

    def __init__(self, *replies, present=True):
        self.replies, self.present = list(replies), present
        self.previews, self.questions, self.notices, self.streamed, self.traces = [], [], [], [], []
        self.offered_model = None

    def preview(self, plan, view):
        self.previews.append(plan)

    def confirm(self, plan, view, *, offer_model):
        self.previews.append(plan)
        self.offered_model = offer_model
        reply = self.replies.pop(0)
        return reply if isinstance(reply, Decision) else Decision(reply)

    def agree(self, question):
        self.questions.append(question)
        return self.replies.pop(0)

    ask = agree

    def notify(self, message):
        self.notices.append(message)

    def stream(self, markdown):
        self.streamed.append(markdown)

    def trace(self, message, level=1):
        self.traces.append(message)


class Bench:
    def __init__(self, nlsh, servers):
        self.nlsh, self._servers = nlsh, servers
        self.model = self.user = self.shell = None

    def serve(self, answer):
        return self._servers.enter_context(Server(answer))

    def script(self, *replies):
        self.model = self._servers.enter_context(ScriptedModel(*replies))
        return self

    def start(self, user=None, **settings):
        """With no user, nobody is at the terminal and --yes is on."""
        self.user = user or Person(present=False)
        settings = {"router": "llm", "base_url": self.model.base_url} | settings
        self.shell = self.nlsh.shell(self.user, yes=settings.pop("yes", not user), **settings)
        return self.shell

    def ask(self, request="do it", user=None, **settings):
        return self.start(user, **settings).handle(request).to_json()

    @property
    def sent(self):
        return b"".join(request.body for request in self.model.received).decode()

    @property
    def results(self):
        """The tool results in the last request."""
        return [m["content"] for m in self.model.requests[-1]["messages"] if m["role"] == "tool"]

    def offered(self, number=0):
        return [spec["function"]["name"] for spec in self.model.requests[number]["tools"]]

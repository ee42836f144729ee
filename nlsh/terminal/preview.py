class Preview:
    def __init__(self, plan, view):
        self.plan = plan

    def lines(self, screen, whole=False):
        from nlsh.plan.commands import commands

        return [[("  " + c, "")] for c in commands(self.plan)]

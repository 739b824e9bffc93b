"""An agent for doors.py."""


class Listener:
    def __init__(self, lead: int = 3):
        self.lead, self.balance = lead, 0

    def act(self, percept):
        self.balance += {"left": 1, "right": -1, None: 0}[percept.growl]
        if abs(self.balance) < self.lead:
            return "listen"
        return "right" if self.balance > 0 else "left"

    def explain(self):
        return f"Growls on the left less those on the right: {self.balance}."

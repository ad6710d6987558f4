"""An agent that speaks CDP itself, and so can say anything."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect


class RawAgent:
    def __init__(self, socket):
        self.socket, self.heard = socket, []

    def send(self, method, session=None, **params):
        number = len(self.heard) + 1
        self.socket.send(json.dumps({"id": number, "method": method, "params": params, "sessionId": session}))
        while True:
            self.heard.append(message := json.loads(self.socket.recv(30)))
            if message.get("id") == number:
                return message.get("result", message.get("error"))

    def windows(self):
        return [target["targetId"] for target in self.send("Target.getTargets")["targetInfos"]]

    def attach(self):
        return self.send("Target.attachToTarget", targetId=self.windows()[0])["sessionId"]


@contextmanager
def raw_agent(lease):
    with connect(lease.cdp_url, proxy=None, open_timeout=60) as socket:
        yield RawAgent(socket)

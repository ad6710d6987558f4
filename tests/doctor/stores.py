"""Small context stores, each broken in one way that real ones have been."""

from collections import defaultdict

from sessiondesk.doctor import Key, Traced

A, B = Key("acme", "shopper", "s-101"), Key("acme", "shopper", "s-102")


class Correct:
    read_scope = write_scope = "session"

    def __init__(self):
        self.rows = defaultdict(list)
        self.log = []

    def write_namespace(self, key):
        if not all(key):
            raise ValueError("the key is not whole")
        return ":".join(key)

    def read_namespace(self, key):
        return Correct.write_namespace(self, key)

    def visible(self, namespace):
        return self.rows[namespace]

    def write(self, key, text):
        namespace, msg_id = self.write_namespace(key), f"m{len(self.log) + 1}"
        self.rows[namespace].append((msg_id, text))
        self._log(key, "write", self.write_scope, namespace, [msg_id])
        return Traced(msg_id, self.write_scope, namespace)

    def read(self, key, query):
        namespace = self.read_namespace(key)
        hits = {msg_id: text for msg_id, text in self.visible(namespace) if query in text}
        self._log(key, "read", self.read_scope, namespace, list(hits))
        return Traced(hits.values(), self.read_scope, namespace)

    def _log(self, key, op, scope, namespace, msg_ids):
        number = len(self.log) + 1
        call = {"op": op, "scope": scope, "namespace": namespace, "hit_msg_ids": msg_ids}
        self.log.append({"ts": f"T{number}", "req_id": f"r{number}", **key._asdict(), **call})

    def serve_two_sessions(self):
        self.write(A, "A's basket")
        self.write(B, "B's basket")
        self.read(A, "basket")
        self.read(B, "basket")
        return self.log


class DropsSession(Correct):
    def write_namespace(self, key):
        return f"{key.tenant_id}:{key.agent_id}"

    read_namespace = write_namespace


class DropsTenant(Correct):
    def write_namespace(self, key):
        return Correct.write_namespace(self, key).partition(":")[2]

    read_namespace = write_namespace


class LooksUpTheWrongName(Correct):
    """Asks for `sessionId`, never finds it, and falls back."""

    def write_namespace(self, key):
        return f"{key.tenant_id}:{key.agent_id}:{key._asdict().get('sessionId', 'default')}"

    read_namespace = write_namespace


class FallsBackWhenKeyless(Correct):
    def write_namespace(self, key):
        return f"{key.tenant_id}:{key.agent_id}:{key.session_id or 'default'}"

    read_namespace = write_namespace


class SkipsAnEmptyFilter(Correct):
    def read_namespace(self, key):
        return ":".join(filter(None, key))

    def visible(self, namespace):
        return [row for name, rows in self.rows.items() if name.startswith(namespace) for row in rows]


class JoinsDifferently(Correct):
    def read_namespace(self, key):
        return "/".join(key)


class ReadsTooWidely(SkipsAnEmptyFilter):
    read_scope = "agent"

    def read_namespace(self, key):
        return f"{key.tenant_id}:{key.agent_id}:"


class WritesTooWidely(Correct):
    write_scope = "agent"

    def write_namespace(self, key):
        return f"{key.tenant_id}:{key.agent_id}"

    def visible(self, namespace):
        return self.rows[namespace] + self.rows[namespace.rpartition(":")[0]]


class WritesToTheFirstSession(Correct):
    """Remembers its namespace on first use, as a lazily made singleton does."""

    remembered = None

    def write_namespace(self, key):
        self.remembered = self.remembered or super().write_namespace(key)
        return self.remembered


class ReadsFromTheFirstSession(Correct):
    def read_namespace(self, key):
        return next(iter(self.rows))

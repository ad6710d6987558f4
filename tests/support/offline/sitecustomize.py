"""On the path of the desks and hosts that tests start, so that their browsers find no name beyond this machine.

Agents' tools load things of their own: browser-use puts its maker's logo on every blank tab.
"""

import socket

look_up = socket.getaddrinfo


def look_up_loopback(host, *args, **kwargs):
    if host not in (None, "localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1"):
        raise socket.gaierror(socket.EAI_NONAME, "Tests look up no outside names.")
    return look_up(host, *args, **kwargs)


socket.getaddrinfo = look_up_loopback

"""Ports for servers that are told theirs before they start."""

import atexit
import socket


def reserved_port():
    """It stays bound, though not listened on, so that the system gives it to nobody else while the server starts."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # The server's own socket has this too.
    holder.bind(("127.0.0.1", 0))
    atexit.register(holder.close)
    return holder.getsockname()[1]

"""Loaded by every Python process of these tests: nothing may look up or reach a host other than the loopback."""

import sys


def _loopback_only(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host != "127.0.0.1":
        raise OSError(f"{host} is not a provider of these tests")


sys.addaudithook(_loopback_only)

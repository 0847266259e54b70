"""The child process: reads its settings from standard input, prints its address, and ends when its parent does."""

import json
import os
import signal
import sys
from pathlib import Path

import xllamacpp


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    settings = json.loads(sys.stdin.readline())
    to_parent = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # llama.cpp prints too.

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.model_alias = {Path(settings["path"]).stem}
    params.n_ctx = settings["context"]
    params.n_cache_reuse = 256
    params.api_keys = [settings["key"]]  # Without one, any web page could use the port.
    params.ui = params.endpoint_slots = False
    server = xllamacpp.Server(params)

    os.write(to_parent, f"{server.listening_address}\n".encode())
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()

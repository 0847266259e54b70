"""The model servers that `.ci/run` provides."""

import os
from contextlib import ExitStack

import pytest
from filelock import FileLock

VARIABLES = {"llamacpp": "TEST_LLAMA_URL", "ollama": "TEST_OLLAMA_URL"}


@pytest.fixture
def real_server(tmp_path_factory):
    """Gives a server's address, or skips. One test has it at a time: another's prompt would displace its cache."""
    with ExitStack() as locks:

        def take(kind):
            if not (url := os.environ.get(VARIABLES[kind])):
                pytest.skip(f"set {VARIABLES[kind]} to the server's /v1 address")
            locks.enter_context(FileLock(tmp_path_factory.getbasetemp().parent / f"{kind}.lock"))
            return url

        yield take

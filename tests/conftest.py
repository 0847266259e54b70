import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.databases import databases, template_database  # noqa: F401
from tests.real_servers import real_server  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_runtest_setup():
    """As the real process does. A search of all that earlier tests loaded could outlast Discord's three seconds."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def no_operator_settings(monkeypatch):
    """A developer's own tokens must never reach a test."""
    for name in [name for name in os.environ if name.startswith("INNKEEP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("INNKEEP_RECALL__EMBEDDINGS", "off")  # The default would download a model.


@pytest.fixture(autouse=True)
def no_signs_of_progress(monkeypatch):
    """What a command shows must not depend on how busy the machine is."""
    monkeypatch.setattr("innkeep.bot.commands.dispatch.PROGRESS_SECONDS", 600)


@pytest.fixture(autouse=True)
def patient_recall(monkeypatch):
    """What is recalled must not depend on how busy the machine is."""
    for name in ("TURN_SECONDS", "SEARCH_SECONDS"):
        monkeypatch.setattr(f"innkeep.core.memory.recall.fast.{name}", 600)

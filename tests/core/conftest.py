import pytest

from innkeep.core.store.database import open_database


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "data") as database:
        yield database

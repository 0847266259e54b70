import pytest


@pytest.fixture
async def db(tmp_path, databases):
    async with databases.open(tmp_path / "data") as database:
        yield database

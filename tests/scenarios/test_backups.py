import os

from sqlalchemy import update

from innkeep.bot.features.backups import Backups
from innkeep.core.store.tables.sharing import Job
from innkeep.periods import DAY
from tests.databases import file_rows
from tests.scenarios.conftest import on


@on("terminal")
async def test_a_backup_is_taken_each_day_across_restarts_and_old_ones_go(table):
    folder = table.folder / "data/backups"

    async def after(days):
        async with table.inn.db.write() as session:
            await session.execute(update(Job).values(ran_at=Job.ran_at - days * DAY))
        for path in folder.glob("*"):
            os.utime(path, (path.stat().st_mtime - days * DAY,) * 2)
        await table.restart()
        await table.inn.plugins[Backups].run_if_due()
        return sorted(folder.glob("*"))

    await table.start()
    await table.exchange("Hello", "Well met")
    assert await after(0) == await after(0.5) == []
    (first,) = await after(0.5)
    assert "Well met" in [row["text"] for row in file_rows(first)["messages"]]
    assert len(await after(4)) == 2
    assert len(kept := await after(4)) == 2 and first not in kept

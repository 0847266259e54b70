from tests.process.conftest import linux_only, run
from tests.process.test_chat import configure


@linux_only
async def test_every_file_is_its_owners_alone_even_in_a_folder_that_is_open_to_all(llm, tmp_path):
    configure(tmp_path, llm.api_url)
    (tmp_path / "data").mkdir(mode=0o755)
    assert (await run(tmp_path, "chat", typed="Hello\n/privacy export\n"))[0] == 0
    assert (await run(tmp_path, "backup"))[0] == 0

    files = [*tmp_path.glob("*.zip"), *(tmp_path / "data").rglob("*")]
    assert {"innkeep-data-1.zip", "terminal.log", "backups"} <= {path.name for path in files}
    assert [path.name for path in files if path.stat().st_mode & 0o077] == []

from tests.process.conftest import run


async def test_advice_names_the_script_that_the_operator_started(tmp_path, monkeypatch):
    monkeypatch.setenv("INNKEEP_PROGRAM", "python3 start.py")
    _, advice = await run(tmp_path, "run")
    assert "run `python3 start.py init`" in advice

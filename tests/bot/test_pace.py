from innkeep.bot.play.pace import PATIENCE_SECONDS, quiet_until


def test_a_quiet_spell_runs_from_the_last_message_or_the_end_of_typing():
    assert quiet_until([100, 102], [], 3) == 105
    assert quiet_until([100, 102], [90, 111], 3) == 111


def test_neither_typing_nor_chatter_puts_an_answer_off_for_ever():
    assert quiet_until([100], [1000], 3) == quiet_until(range(100, 1000), [], 3) == 103 + PATIENCE_SECONDS

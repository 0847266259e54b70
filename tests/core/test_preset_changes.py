import random

from innkeep.bot.commands.dials import Range
from innkeep.bot.commands.lore_settings import SETTINGS
from innkeep.core.formats.lorebooks import LoreSettings
from innkeep.core.formats.preset_changes import STAGES, set_order, set_value
from innkeep.core.formats.presets import Preset
from innkeep.errors import UserError


def test_reordering_loses_no_sampler_and_moves_no_other():
    chance = random.Random(3)
    for _ in range(300):
        before = chance.sample([*STAGES, "typ_p", "top_n_sigma"], chance.randint(0, 9))
        first = chance.sample(STAGES, chance.randint(0, 7))
        set_order(preset := {"samplers": list(before)}, first)
        after = preset["samplers"]
        assert sorted(after) == sorted({*before, *STAGES})
        assert [each for each in after if each in STAGES][: len(first)] == first
        assert all(after[place] == each for place, each in enumerate(before) if each not in STAGES)


def test_the_order_is_written_for_every_backend_that_the_preset_has_one_for():
    preset = {"sampler_order": [6, 0, 1, 3, 4, 2, 5], "sampler_priority": ["top_a", "top_k"], "temperature_last": True}
    set_order(preset, STAGES)
    assert preset["sampler_order"] == [5, 0, 1, 3, 4, 2, 6] and preset["temperature_last"] is False
    assert preset["sampler_priority"][:3] == ["top_a", "temperature", "top_k"]


def test_a_value_that_is_set_is_the_one_that_is_read():
    for preset in ({}, {"temp": 1}, {"temperature": 1}, {"temp": 1, "temperature": 1}, {"prompts": [], "temp": 1}):
        set_value(preset, "temperature", 0.4)
        assert Preset.model_validate(preset).temperature == 0.4


def test_any_text_is_a_number_in_range_or_is_refused():
    chance, taken = random.Random(5), 0
    for _ in range(2000):
        text = "".join(chance.choices("0011259.,-e n٣", k=chance.randint(0, 5)))
        for allowed in (Range(-2, 2), Range(0, 100, whole=True)):
            try:
                number = allowed.read(text)
            except UserError:
                continue
            assert allowed.low <= number <= allowed.high and number == float(text.replace(",", "."))
            taken += 1
    assert taken > 100


def test_every_lore_setting_can_be_changed_from_chat():
    assert {each.key for each in SETTINGS} == LoreSettings().model_dump(by_alias=True).keys()

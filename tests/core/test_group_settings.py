from innkeep.core.chats.group import CardMode, Strategy, TurnTaking
from innkeep.core.chats.settings import change_group, group_of
from innkeep.core.store.tables import Chat


def test_an_imported_group_keeps_its_settings_and_has_no_witnesses_until_asked():
    chat = Chat(settings={"group": {"members": ["a.png"], "activation_strategy": 3, "generation_mode": "nonsense"}})
    group = group_of(chat)
    assert (group.activation_strategy, group.generation_mode) == (Strategy.POOLED, CardMode.SWAP)
    assert not group.witnesses
    change_group(chat, witnesses=True, activation_strategy=Strategy.LIST)
    assert group_of(chat).witnesses and chat.settings["group"]["activation_strategy"] == 1


def test_turn_taking_does_not_turn_a_solo_chat_into_a_tavern_group():
    chat = Chat(settings={})
    change_group(chat, turn_taking=TurnTaking.ROUNDS)
    assert group_of(chat).turn_taking is TurnTaking.ROUNDS and group_of(chat).witnesses
    assert "group" not in chat.settings

import asyncio

from innkeep.core.llm.queue import FairQueue, Ticket


async def line_up(queue, tickets, served, release=None):
    async def call(ticket):
        async with queue.place(ticket):
            served.append(ticket.chat_id)
            await (release.wait() if release else asyncio.sleep(0))

    tasks = [asyncio.create_task(call(ticket)) for ticket in tickets]
    await asyncio.sleep(0)
    return tasks


async def test_spaces_and_their_chats_take_turns_in_the_order_that_players_are_told():
    queue, served = FairQueue(1), []
    agents = [Ticket("big", 1, purpose="agents", waiting=True)] * 3
    async with queue.place(Ticket("other")):
        tickets = [Ticket("big", 9, purpose="extraction"), *agents, Ticket("big", 2), Ticket("small", 3)]
        tasks = await line_up(queue, tickets, served)
        assert [queue.position(chat) for chat in (1, 3, 2, 9)] == [1, 2, 3, None]
    await asyncio.gather(*tasks)
    assert served == [1, 3, 2, 1, 1, 9] and (queue.running, queue.waiting) == (0, 0)


async def test_one_who_gives_up_leaves_the_line_at_once():
    queue, served = FairQueue(1), []
    async with queue.place(Ticket("other")):
        first, second = await line_up(queue, [Ticket("a", 1), Ticket("b", 2)], served)
        first.cancel()
        await asyncio.wait([first])
        assert (queue.position(2), queue.waiting) == (1, 1)
    await second
    assert served == [2]


async def test_background_work_leaves_a_place_for_a_reply():
    queue, served, release = FairQueue(3), [], asyncio.Event()
    tasks = await line_up(queue, [Ticket("a", 1, purpose="extraction")] * 5 + [Ticket("b", 2)], served, release)
    assert served == [1, 1, 2]
    release.set()
    await asyncio.gather(*tasks)

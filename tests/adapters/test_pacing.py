import asyncio

from innkeep.adapters.pacing import Budget, Priority


async def spend(budget, priority=Priority.URGENT):
    async with budget.spend(priority):
        pass


async def test_previews_and_arrows_leave_room_for_what_is_urgent():
    budget, previews = Budget(10, 3600), 0
    while budget.has_spare():
        await spend(budget)
        previews += 1
    await spend(budget, Priority.TRIMMING)
    arrow = asyncio.create_task(spend(budget, Priority.TRIMMING))
    urgent = [asyncio.create_task(spend(budget)) for _ in range(3)]
    await asyncio.wait(urgent[:2])

    assert previews == 7 and not arrow.done() and not urgent[2].done()
    arrow.cancel(), urgent[2].cancel()


async def test_a_large_budget_keeps_only_a_few_calls_from_previews():
    budget, previews = Budget(48, 3600), 0
    while budget.has_spare():
        await spend(budget)
        previews += 1
    assert previews == 42


async def test_waiting_calls_go_in_order_as_the_budget_frees():
    budget, order = Budget(2, 0.02), []

    async def call(number):
        async with budget.spend(Priority.URGENT):
            order.append(number)

    await asyncio.gather(*map(call, range(8)))
    assert order == list(range(8))

import asyncio

import httpx
import pytest

from sessiondesk import AsyncDesk, errors
from tests.client.conftest import order


@pytest.fixture
def with_lease(desk_server, key, shop, identity):
    def run(scenario, **options):
        async def main():
            async with AsyncDesk(desk_server.url, key, **options) as desk, desk.task("Reorder paper") as task:
                return await scenario(await task.lease(shop.url, identity=identity, may=["place_order"]))

        return asyncio.run(asyncio.wait_for(main(), 60))

    return run


def test_windows_take_turns_on_one_object(with_lease, person):
    inside, most = set(), []

    async def window(lease):
        async with order(lease, on_wait=lambda action: asyncio.to_thread(person.approve, action.id)) as action:
            inside.add(action)
            await lease.whoami()
            most.append(len(inside))
            inside.remove(action)
        return action.state

    assert with_lease(lambda lease: asyncio.gather(*(window(lease) for _ in range(4)))) == ["succeeded"] * 4
    assert most == [1] * 4


def test_cancelling_inside_the_block_leaves_the_result_unknown(with_lease, desk, approve):
    async def scenario(lease):
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(None) as limit, order(lease, on_wait=approve) as action:
                limit.reschedule(0)
                await asyncio.Event().wait()
        return action.id

    assert desk.action(with_lease(scenario)).state == "unknown"


def test_cancelling_the_wait_takes_the_request_back(with_lease):
    async def scenario(lease):
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(None) as limit, (action := order(lease, on_wait=lambda _: limit.reschedule(0))):
                pytest.fail("The block ran.")
        return action.state

    assert with_lease(scenario) == "cancelled"


def test_a_denial_is_raised(with_lease, shop):
    async def scenario(lease):
        async with lease.action("change_card", url=f"{shop.url}/wallet"):
            pytest.fail("The block ran.")

    with pytest.raises(errors.Denied):
        with_lease(scenario)


def test_forgetting_async_cannot_skip_the_approval(with_lease):
    async def scenario(lease):
        with order(lease):
            pytest.fail("The block ran.")

    with pytest.raises(TypeError, match="async with"):
        with_lease(scenario)


def test_the_heartbeat_runs_while_the_task_is_open_and_no_longer(with_lease):
    beats = asyncio.Queue()

    class Counting(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            response = await super().handle_async_request(request)
            if request.url.path.endswith("/heartbeat"):
                beats.put_nowait(response.status_code)
            return response

    async def scenario(lease):
        seen = [await beats.get(), await beats.get()]
        running = asyncio.all_tasks()
        await lease.task.finish()
        return seen, sum(each.cancelled() for each in running)

    assert with_lease(scenario, heartbeat=0.01, transport=Counting()) == ([200, 200], 1)

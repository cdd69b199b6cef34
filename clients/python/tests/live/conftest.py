import contextlib

import pytest
from deepsix import Api, Session, Timing
from rig import PASSWORD, Rig


@pytest.fixture
async def rig(tmp_path):
    rig = Rig(tmp_path)
    await rig.open()
    yield rig
    await rig.close()


@pytest.fixture
async def join(rig):
    """Registers a bot and opens its session, through the relay unless `direct`."""

    async def join(name, direct=False):
        url = f"http://127.0.0.1:{rig.port}" if direct else rig.url
        api = await opened.enter_async_context(Api(url, timing=Timing(first_retry=0.02, longest_retry=0.2)))
        await api.sign_in_or_register(name, PASSWORD, bot=True)
        session = await opened.enter_async_context(Session(api))
        await session.until(lambda: session.is_caught_up)
        return session

    async with contextlib.AsyncExitStack() as opened:
        yield join

"""A task group whose failure can be caught with a plain `except`."""

import asyncio
import contextlib
from collections.abc import AsyncIterator


@contextlib.asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """Raises the first failure itself, in place of an `ExceptionGroup`."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__

"""Times small commands through the Python client. For each line that names a form, it prints the median in ms."""

import asyncio
import sys
import time
from statistics import median

import paddock

IMAGE, COUNT = sys.argv[1], int(sys.argv[2])
ECHO = ["/bin/echo", "hello"]


async def with_asyncio(session: paddock.Session) -> list[float]:
    seconds = []
    for _ in range(COUNT):
        started_at = time.perf_counter()
        assert (await session.exec(ECHO)).stdout == "hello\n"
        seconds.append(time.perf_counter() - started_at)
    return seconds


def blocking(session: paddock.sync.Session) -> list[float]:
    seconds = []
    for _ in range(COUNT):
        started_at = time.perf_counter()
        assert session.exec(ECHO).stdout == "hello\n"
        seconds.append(time.perf_counter() - started_at)
    return seconds


with paddock.sync.open_session("docker", {"image": IMAGE}) as opened:
    for line in sys.stdin:
        times = asyncio.run(with_asyncio(opened.aio)) if line.strip() == "asyncio" else blocking(opened)
        print(median(times) * 1000, flush=True)

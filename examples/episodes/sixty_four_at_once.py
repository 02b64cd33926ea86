"""Plays one batch of 64 episodes at once, as a training loop would: eight tries at each of eight tasks.

python examples/episodes/sixty_four_at_once.py                    on this machine
python examples/episodes/sixty_four_at_once.py docker debian:12   in containers
"""

import asyncio
import sys
from pathlib import Path
from statistics import mean

import paddock

TASKS = sorted((Path(__file__).parents[1] / "benchmark").iterdir())
TRIES = 8


class Model:
    """Put your model here. Like a real one, it answers a whole batch at once."""

    def __init__(self, batch_size: int) -> None:
        self.prompts: list[str] = []
        self._missing = batch_size
        self._is_full = asyncio.Event()

    def count_arrival(self) -> None:
        """An episode has its prompt, or has failed to open."""
        self._missing -= 1
        if self._missing == 0:
            self._is_full.set()

    async def command_for(self, prompt: str, task: Path, number: int) -> str:
        self.prompts.append(prompt)
        self.count_arrival()
        await self._is_full.wait()
        # This one replays the task's own solution on every other try.
        return (task / "solution/solve.sh").read_text() if number % 2 else "ls"


async def play(model: Model, task: Path, number: int, env: str, image: str | None) -> float | None:
    episode = None
    params = {"image": image} if image else {}
    try:
        # The wait for the rest of the batch must not count as the agent's time.
        async with paddock.open_task(task, env=env, env_params=params, ignore_agent_timeout=True) as episode:
            command = await model.command_for(episode.instruction, task, number)
            await episode.session.exec(command, timeout=300)
            return (await episode.verify()).rewards["reward"]
    except paddock.PaddockError as error:
        # An episode that raises has no score. Leave it out of the batch, and do not count it as 0.
        print(f"{task.name} has no score ({error.code}): {error}", file=sys.stderr)
        if episode is None:
            model.count_arrival()
        return None


async def main(env: str = "host_process", image: str | None = None) -> int:
    model = Model(len(TASKS) * TRIES)
    groups = await asyncio.gather(
        *(asyncio.gather(*(play(model, task, number, env, image) for number in range(TRIES))) for task in TASKS)
    )
    print(f"{len(model.prompts)} episodes were open at once")
    scored: list[float] = []
    for task, group in zip(TASKS, groups, strict=True):
        rewards = [reward for reward in group if reward is not None]
        print(f"{task.name}: advantages", *(f"{reward - mean(rewards):+.1f}" for reward in rewards))
        scored += rewards
    print(f"{len(scored)} of {len(TASKS) * TRIES} scored, with a mean reward of {mean(scored or [float('nan')]):.2f}")
    return int(len(scored) < len(TASKS) * TRIES)


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))

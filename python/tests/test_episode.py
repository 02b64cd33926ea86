import asyncio
import json
from pathlib import Path

import pytest
from support import ROOT, is_running, run_python, write_files

import paddock

EDIT_INI = ROOT / "examples/benchmark/edit-ini"
REWARD_FILE = '"$PADDOCK_LOGS_DIR/verifier/reward.txt"'


def make_task(folder: Path, test: str, toml: str = "") -> Path:
    return write_files(folder / "task", {"instruction.md": "Work", "task.toml": toml, "tests/test.sh": test})


@pytest.mark.parametrize("reward", [0, 1])
async def test_an_episode_scores_the_work(reward: int) -> None:
    async with paddock.open_task(EDIT_INI, env="host_process") as episode:
        assert episode.instruction == (EDIT_INI / "instruction.md").read_text()
        if reward:
            await episode.session.exec((EDIT_INI / "solution/solve.sh").read_text())
        assert (await episode.verify()).rewards == {"reward": reward}
        assert not await episode.next_step()
        with pytest.raises(paddock.SessionEndedError):
            await episode.session.exec("true")
    result = await episode.close()
    assert (result.status, result.rewards) == ("completed", {"reward": reward})
    assert result.record == json.loads((episode.log_dir / "result.json").read_text())
    assert episode.log_dir.is_relative_to(Path.cwd())


async def test_no_reward_is_an_error_and_not_zero(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    async with paddock.open_task(make_task(tmp_path, "true")) as episode:
        with pytest.raises(paddock.TaskError) as caught:
            await episode.verify()
    result = await episode.close()
    assert (caught.value.code, result.error.code, result.rewards) == ("reward_missing", "reward_missing", None)
    assert "no isolation" in caplog.text


async def test_work_is_scored_after_the_agents_time_out(tmp_path: Path) -> None:
    task = make_task(tmp_path, f"echo 0.5 >{REWARD_FILE}", "[agent]\ntimeout_sec = 100")
    async with paddock.open_task(task, env="host_process", agent_timeout_multiplier=0.005) as episode:
        with pytest.raises(paddock.AgentTimeoutError):
            await episode.session.exec("sleep 600")
        assert episode.timed_out
        assert (await episode.verify()).rewards == {"reward": 0.5}


async def test_steps(tmp_path: Path) -> None:
    files = {
        "task.toml": '[[steps]]\nname = "one"\nagent = { timeout_sec = 0.2 }\n[[steps]]\nname = "two"',
        "steps/one/instruction.md": "First",
        "steps/one/tests/test.sh": f"echo 0 >{REWARD_FILE}",
        "steps/two/instruction.md": "Second",
        "steps/two/tests/test.sh": f"cat answer >{REWARD_FILE}",
    }
    async with paddock.open_task(write_files(tmp_path / "task", files), env="host_process") as episode:
        assert (episode.instruction, episode.step) == ("First", paddock.Step(name="one", number=1, count=2))
        with pytest.raises(TimeoutError):
            await episode.session.exec("sleep 600")
        assert episode.timed_out
        assert await episode.next_step()
        assert (episode.instruction, episode.step.number, episode.timed_out) == ("Second", 2, False)
        await episode.session.write_file("answer", "1")
        assert not await episode.next_step()
    assert (await episode.close()).rewards == {"reward": 0.5}


async def test_cancelling_verify_kills_the_tests(tmp_path: Path) -> None:
    pid_file = tmp_path / "pid"
    task = make_task(tmp_path, f"echo $$ >{pid_file}.new; mv {pid_file}.new {pid_file}; sleep 600")
    async with paddock.open_task(task, env="host_process") as episode:
        verifying = asyncio.create_task(episode.verify())
        while not pid_file.exists():
            await asyncio.wait([verifying], timeout=0.05)
            assert not verifying.done()
        verifying.cancel()
        await asyncio.wait([verifying])
    assert not is_running(int(pid_file.read_text()))
    assert (await episode.close()).status == "cancelled"


def test_the_example_plays_64_episodes_at_once() -> None:
    output = run_python(ROOT / "examples/episodes/sixty_four_at_once.py")
    assert "64 episodes were open at once" in output
    assert "64 of 64 scored, with a mean reward of 0.50" in output

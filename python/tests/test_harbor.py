import json
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import pytest
from support import DIFFERENTIAL, has_container, run_python, write_files

import paddock

if sys.version_info < (3, 12):
    pytest.skip("Harbor needs Python 3.12", allow_module_level=True)

from harbor.models.task.config import EnvironmentConfig, NetworkPolicy
from harbor.models.trial.paths import TrialPaths

from paddock.harbor import PaddockEnvironment

# `npm run differential -- --plugin` runs all of them.
TASKS = ["agent-exit-code", "env-by-phase", "separate-verifier", "user-agent", "workdir-task-toml"]
FETCH = "curl -so /dev/null --max-time 20 -w '%{http_code}' allowed.test"


def make_environment(image: str, **options: Any) -> PaddockEnvironment:
    config = EnvironmentConfig(docker_image=image)
    return PaddockEnvironment(Path("environment"), "task", "trial", TrialPaths(Path("trial")), config, **options)


@pytest.fixture(scope="module")
async def environment(image: str) -> AsyncIterator[PaddockEnvironment]:
    later = [NetworkPolicy(network_mode="no-network")]
    started = make_environment(image, phase_network_policies=later, persistent_env={"WORD": "kept"})
    await started.start(force_build=False)
    yield started
    await started.stop(delete=True)
    assert not has_container(started._started.session.id)


def test_harbor_run_gives_the_scores_of_its_own_docker_environment(image: str, tmp_path: Path) -> None:
    names = [word for name in TASKS for word in ("--include-task-name", name)]
    flags = ["--agent", "oracle", "--env", "paddock.harbor:PaddockEnvironment", "--ek", 'params={"pids_limit": 999}']
    run_python(
        Path(sys.executable).with_name("harbor"), "run", "--path", DIFFERENTIAL / "tasks", "--yes", *flags, *names
    )
    trials = [json.loads(path.read_text()) for path in tmp_path.glob("jobs/*/*__*/result.json")]
    scores = {Path(t["task_id"]["path"]).name: t["reward_valid"] and t["verifier_result"]["rewards"] for t in trials}
    recorded = json.loads((DIFFERENTIAL / "harbor-scores.json").read_text())["tasks"]
    assert scores == {name: recorded[name]["oracle"]["rewards"] for name in TASKS}


async def test_commands_behave_as_in_harbors_docker(environment: PaddockEnvironment) -> None:
    heard: list[str] = []

    async def listen(text: str, stream: str) -> None:
        heard.append(text)

    with environment.scoped_output_callback(listen), environment.with_default_user("tester"):
        result = await environment.exec("echo $WORD >&2; whoami; kill -TERM $$")
    assert (result.stdout, result.stderr, result.return_code) == ("kept\ntester\n", None, 143)
    assert "".join(heard) == result.stdout
    assert (await environment.exec("true", cwd="/absent")).return_code == 126
    with pytest.raises(RuntimeError, match="timed out"):
        await environment.exec("sleep 601", timeout_sec=1)
    assert (await environment.exec("until pgrep -f 'sleep 60[1]'; do sleep 0.1; done", timeout_sec=60)).stdout


async def test_files_are_copied_as_docker_copies_them(environment: PaddockEnvironment, tmp_path: Path) -> None:
    write_files(tmp_path, {"note": "one", "tree/inner": "two"})
    await environment.exec("mkdir /real && ln -s real /link")
    await environment.upload_file("note", "/link")
    await environment.upload_dir("tree", "/link")
    await environment.download_dir("/link", "copy")
    await environment.download_file("/real/note", "tree")
    assert sorted(path.name for path in tmp_path.glob("copy/*")) == ["inner", "note"]
    assert Path("tree/note").read_text() == "one"


async def test_the_network_policy_switches(environment: PaddockEnvironment) -> None:
    assert (await environment.exec(FETCH)).stdout == "200"
    await environment.set_network_policy(NetworkPolicy(network_mode="no-network"))
    assert (await environment.exec(FETCH)).stdout == "000"
    await environment.set_network_policy(NetworkPolicy(network_mode="allowlist", allowed_hosts=["allowed.test"]))
    assert (await environment.exec(FETCH)).stdout == "200"
    assert (await environment.exec(FETCH.replace("allowed", "denied"))).stdout == "000"


async def test_a_task_cannot_undo_the_users_policy(image: str) -> None:
    policies = {"network_policy": NetworkPolicy(network_mode="no-network"), "phase_network_policies": [NetworkPolicy()]}
    environment = make_environment(image, params={"network_policy": "no-network"}, **policies)
    await environment.start(force_build=False)
    try:
        await environment.set_network_policy(NetworkPolicy())
        assert (await environment.exec(FETCH)).stdout == "000"
    finally:
        await environment.stop(delete=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"provider": "host_process"}, "no file system of its own"),
        ({"params": {"run_network_policy": "no-network"}}, "run_network_policy would have no effect"),
        ({"mounts": [{"type": "bind", "source": "data", "target": "/data"}]}, "mounts"),
    ],
)
async def test_what_cannot_be_honoured_is_refused(options: dict[str, Any], message: str) -> None:
    with pytest.raises(paddock.UnsupportedError, match=message):
        await make_environment("unused", **options).start(force_build=False)

import json
import sys
from pathlib import Path

import pytest
from support import has_container, run_python, write_files

import paddock

if sys.version_info < (3, 11):
    pytest.skip("Inspect needs Python 3.11", allow_module_level=True)

from inspect_ai.log import read_eval_log

from paddock.inspect_ai import PaddockConfig, PaddockSandboxEnvironment

TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash

def reply(messages, tools, tool_choice, config):
    if messages[-1].role == "tool":
        output = ModelOutput.from_content("mockllm/model", messages[-1].text)
    else:
        output = ModelOutput.for_tool_call("mockllm/model", "bash", {"command": "cat /built note; ls /sys/class/net"})
    # Without a usage, the mock model downloads a tokenizer to count one.
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output

@task
def reads_files():
    solver = [use_tools(bash()), generate()]
    sample = Sample(input="Read the files", target="built given", files={"note": "given "})
    model = get_model("mockllm/model", custom_outputs=reply)
    return Task(dataset=[sample], solver=solver, scorer=includes(), model=model, sandbox="docker")
"""

COMPOSE = """
services:
  default:
    image: IMAGE
    command: python3 -m http.server 8000
    working_dir: /tmp
    environment: {WORD: "${SAMPLE_METADATA_WORD}", VERSION: 3.10, ANSWER: no}
    healthcheck: {test: curl -fs 127.0.0.1:8000, interval: 1s, retries: 120}
  client:
    image: IMAGE
    x-local: true
    command: sleep infinity
    depends_on: [default]
"""


def test_inspect_eval_finds_the_sandbox_and_runs_a_tool_in_it(image: str, tmp_path: Path) -> None:
    write_files(tmp_path, {"task.py": TASK, "Dockerfile": f"FROM {image}\nRUN printf 'built ' >/built\n"})
    run_python("-m", "inspect_ai._cli.main", "eval", "task.py", "--sandbox", "paddock", "--display", "plain")
    log = read_eval_log(next(tmp_path.glob("logs/*.eval")))
    assert (log.status, log.eval.sandbox.type) == ("success", "paddock"), log.error
    # As in Inspect's Docker sandbox, it has only its loopback.
    assert log.samples[0].output.completion.split() == ["built", "given", "lo"]
    assert log.results.scores[0].metrics["accuracy"].value == 1


async def test_a_compose_file_gives_one_sandbox_for_each_service(image: str, tmp_path: Path) -> None:
    files = {"compose.yaml": COMPOSE.replace("IMAGE", image), "Dockerfile": "This one is not used"}
    config = str(write_files(tmp_path / "task", files) / "compose.yaml")
    sandboxes = await PaddockSandboxEnvironment.sample_init("task", config, {"word": "hello"})
    try:
        assert list(sandboxes) == ["default", "client"]
        main = sandboxes["default"]
        await main.exec(["sh", "-c", "echo $WORD $VERSION $ANSWER $PWD >page"])
        assert (await sandboxes["client"].exec(["curl", "-s", "default:8000/page"])).stdout == "hello 3.10 no /tmp\n"
        assert (await main.exec(["/bin/sh", "-c", "exit 126"])).returncode == 126
        refused = await main.exec(["echo", "a\0b"])
        assert (refused.returncode, "NUL" in refused.stderr) == (126, True)
        long = await main.exec(["sh", "-c", "echo start; head -c 21000000 /dev/zero; echo end; exit 3"])
        assert (long.returncode, len(long.stdout), long.stdout.strip("\0")) == (3, 10 * 2**20, "end\n")
    finally:
        await PaddockSandboxEnvironment.sample_cleanup("task", config, sandboxes, False)
    assert not has_container(main.session.id)


async def test_a_config_is_stored_in_logs_and_read_from_a_file() -> None:
    config = PaddockConfig(provider="host_process", params={"resources": {"cpu": 1}})
    assert {PaddockSandboxEnvironment.config_deserialize(json.loads(config.model_dump_json()))} == {config}
    Path("paddock-sandbox.yaml").write_bytes(b"\xef\xbb\xbfprovider: host_process\r\n")
    with pytest.raises(paddock.UnsupportedError, match="no file system of its own"):
        await PaddockSandboxEnvironment.sample_init("task", "paddock-sandbox.yaml", {})

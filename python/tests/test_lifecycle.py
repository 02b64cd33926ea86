import asyncio
import inspect
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ROOT, has_container, is_running, wait_until

import paddock
from paddock import _server

OWNER = """
import asyncio, json, os, sys, paddock
from paddock import _server
style, env, params = sys.argv[1:]
def announce(session):
    return lambda chunk: print(session.id, _server._current.pipes.process.pid, chunk.text, end="", flush=True)
async def main():
    session = await paddock.open_session(env, json.loads(params))
    await session.exec("echo $$; sleep 600", on_output=announce(session))
if style == "asyncio":
    asyncio.run(main())
session = paddock.sync.open_session(env, json.loads(params))
if style == "forking" and os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
def work():
    try:
        session.exec("echo $$; sleep 600", on_output=announce(session))
    except KeyboardInterrupt:
        print(len(session.processes()), session.exec("echo alive").stdout, end="")
async def cell():
    work()
asyncio.new_event_loop().run_until_complete(cell()) if style == "notebook" else work()
"""


def start_owner(style: str, env: str = "host_process", params: str = "{}") -> subprocess.Popen[str]:
    command = [sys.executable, "-c", OWNER, style, env, params]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.fixture
def own_server() -> Iterator[None]:
    paddock.shutdown()
    yield
    paddock.shutdown()


def server_pid() -> int:
    return _server._current.pipes.process.pid


@pytest.mark.parametrize("style", ["asyncio", "blocking", "notebook"])
def test_ctrl_c_leaves_nothing(style: str) -> None:
    with start_owner(style) as owner:
        _, server, command = owner.stdout.readline().split()
        os.killpg(owner.pid, signal.SIGINT)
        assert owner.stdout.read() == ("" if style == "asyncio" else "0 alive\n")
    assert not is_running(int(server)) and not is_running(int(command))


def test_kill_9_leaves_no_container_even_if_a_forked_child_lives_on(image: str) -> None:
    with start_owner("forking", "docker", f'{{"image": "{image}"}}') as owner:
        name, server, _ = owner.stdout.readline().split()
        assert has_container(name)
        owner.kill()
        wait_until(lambda: not is_running(int(server)))
        assert not has_container(name)


async def test_a_cancelled_open_leaves_nothing_even_if_it_had_succeeded(monkeypatch: pytest.MonkeyPatch) -> None:
    connection = await _server.connect()
    send, sent = connection.send, []
    monkeypatch.setattr(connection, "send", lambda *arguments: sent.append(send(*arguments)) or sent[-1])
    opening = asyncio.create_task(paddock.open_session("host_process"))
    await asyncio.sleep(0)
    # Blocking the loop keeps the answer from the task.
    root_dir = Path(sent[0].response.result()["result"]["rootDir"])
    assert root_dir.exists()
    opening.cancel()
    await asyncio.wait([opening])
    assert opening.cancelled() and not root_dir.exists()


def square(number: int) -> tuple[int, int]:
    with paddock.sync.open_session("host_process") as session:
        return int(session.exec(f"echo $(({number} * {number}))").stdout), server_pid()


def test_threads_and_loops_share_one_server() -> None:
    async def blocking_call_in_a_loop() -> tuple[int, int]:
        return square(9)

    with ThreadPoolExecutor(4) as pool:
        results = [*pool.map(square, range(4)), asyncio.run(blocking_call_in_a_loop())]
    assert results == [(value, server_pid()) for value in (0, 1, 4, 9, 81)]


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_have_servers_of_their_own(method: str) -> None:
    with paddock.sync.open_session("host_process") as session:
        with multiprocessing.get_context(method).Pool(2) as pool:
            values, servers = zip(*pool.map(square, range(3)), strict=True)
        assert values == (0, 1, 4) and server_pid() not in servers
        wait_until(lambda: not any(map(is_running, servers)))
        assert session.exec("true").exit_code == 0


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_child_cannot_use_or_close_its_parents_session() -> None:
    def in_child() -> None:
        with session, pytest.raises(paddock.SessionEndedError, match="process that opened it"):
            session.exec("true")

    with paddock.sync.open_session("host_process") as session:
        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join()
        assert (child.exitcode, session.exec("true").exit_code) == (0, 0)


@pytest.mark.usefixtures("own_server")
def test_a_lost_server_fails_its_calls_and_is_replaced() -> None:
    with paddock.sync.open_session("host_process") as session:
        with pytest.raises(paddock.ServerError) as caught:
            session.exec("echo; sleep 600", on_output=lambda chunk: os.kill(server_pid(), signal.SIGKILL))
    assert (caught.value.code, caught.value.retryable) == ("server_lost", True)
    assert square(2)[0] == 4


@pytest.mark.usefixtures("own_server")
@pytest.mark.parametrize(
    "command", ["", "env absent-node main.js", "echo Welcome"], ids=["no paddock", "no node", "another program"]
)
def test_a_missing_server_says_how_to_install_it(command: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PADDOCK_COMMAND", command)
    if not command:
        monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(paddock.ServerError, match="needs Node 20.19.*npm install") as caught:
        paddock.sync.open_session("host_process")
    assert caught.value.code == "server_not_found"


@pytest.mark.usefixtures("own_server")
def test_another_protocol_version_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PADDOCK_COMMAND", shlex.join(["node", str(ROOT / "apps/cli/dist/main.js"), "serve"]))
    monkeypatch.setattr("paddock._connection.PROTOCOL_VERSION", 999)
    with pytest.raises(paddock.ServerError, match="same release") as caught:
        paddock.sync.open_session("host_process")
    assert caught.value.code == "protocol_mismatch"


def test_the_blocking_form_has_every_member() -> None:
    def members(value: object) -> set[str]:
        return {name for name in dir(value) if not name.startswith("_")} - {"aio"}

    task = ROOT / "examples/benchmark/edit-ini"
    with (
        paddock.sync.open_task(task, env="host_process") as episode,
        paddock.sync.open_session("host_process") as session,
        session.spawn("cat") as process,
    ):
        for blocking in (episode, episode.session, session, process, process.stdin, process.stdout):
            assert members(blocking) == members(blocking.aio)
            assert not any(inspect.iscoroutinefunction(getattr(blocking, name)) for name in members(blocking))
        process.stdin.write("a\nb\n")
        process.stdin.close()
        assert list(process.stdout) == [b"a\n", b"b\n"]
    for name in ("Service", "Snapshot", "ReverseEndpoint"):
        assert members(getattr(paddock.sync, name)) >= members(getattr(paddock, name))

import asyncio
import hashlib
import io
import logging
import os
import pickle
import random
import threading
import urllib.request
from collections.abc import AsyncIterator, Iterator
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import has_container, is_running, write_files

import paddock
from paddock import Session

LARGE = random.Random(1).randbytes(3_000_000)


async def test_exec_gives_text_bytes_and_status(session: Session) -> None:
    await session.write_file("sub/name", "")
    script = r'ls; printf "$GREETING\377" >&2; exit 3'
    result = await session.exec(script, cwd="sub", env={"GREETING": "é"})
    assert (result.outcome, result.exit_code, result.stdout) == ("exited", 3, "name\n")
    assert (result.stderr, result.stderr_bytes) == ("é\ufffd", b"\xc3\xa9\xff")
    assert (await session.exec(["echo", "$HOME\u2028", Path("a b")])).stdout == "$HOME\u2028 a b\n"
    killed = await session.exec("kill -TERM $$")
    assert (killed.outcome, killed.exit_code, killed.signal_number) == ("killed", None, 15)


async def test_times_are_seconds(session: Session) -> None:
    assert (await session.exec("sleep 0.2", timeout=100)).outcome == "exited"
    result = await session.exec("sleep 600", timeout=0.3)
    assert (result.outcome, result.exit_code) == ("timeout", None)
    assert 0.25 < result.duration < 250
    await session.exec("touch -t 200001010000 old")
    assert abs((await session.stat("old")).modified_at - 946_684_800) < 86_400


async def test_large_data_crosses_in_both_directions(session: Session) -> None:
    async def parts() -> AsyncIterator[bytes]:
        yield LARGE[:10]
        yield LARGE[10:]

    for data in (LARGE, io.BytesIO(LARGE), [LARGE[:5], LARGE[5:]], parts()):
        await session.write_file("large", data)
        assert await session.read_file("large") == LARGE
    result = await session.exec("tee copy; cat copy >&2", stdin=LARGE)
    assert result.stdout_bytes == result.stderr_bytes == LARGE
    assert (await session.exec("head -c 1", stdin=LARGE)).stdout_bytes == LARGE[:1]
    capped = await session.exec("cat large", max_output_bytes=10)
    assert (capped.stdout_bytes, capped.stdout_truncated) == (LARGE[:5] + LARGE[-5:], True)


async def test_a_failed_input_does_not_pass_for_a_whole_one(session: Session) -> None:
    def parts() -> Iterator[bytes]:
        yield LARGE
        raise KeyError("the source")

    with pytest.raises(KeyError, match="the source"):
        await session.exec("cat >/dev/null; touch whole", stdin=parts())
    assert await session.list(".") == []


async def test_a_slow_listener_blocks_its_command_and_no_other(session: Session) -> None:
    has_output, may_go_on, digest = asyncio.Event(), asyncio.Event(), hashlib.sha256()

    async def listen(chunk: paddock.OutputChunk) -> None:
        has_output.set()
        await may_go_on.wait()
        digest.update(chunk.data)

    command = "head -c 30000000 /dev/zero; touch done"
    running = asyncio.create_task(session.exec(command, on_output=listen, max_output_bytes=0))
    await has_output.wait()
    assert (await session.exec("sleep 1; ls")).stdout == ""
    may_go_on.set()
    assert (await running).exit_code == 0
    assert digest.digest() == hashlib.sha256(bytes(30_000_000)).digest()


async def test_a_listener_gets_whole_characters_and_can_stop_the_command(session: Session) -> None:
    chunks: list[paddock.OutputChunk] = []
    await session.exec(r"printf '\303'; sleep 0.1; printf '\251'; echo no >&2", on_output=chunks.append)
    texts = {name: "".join(c.text for c in chunks if c.stream == name) for name in ("stdout", "stderr")}
    assert texts == {"stdout": "é", "stderr": "no\n"}

    def refuse(chunk: paddock.OutputChunk) -> None:
        raise LookupError(int(chunk.text))

    with pytest.raises(LookupError) as caught:
        await session.exec("echo $$; sleep 600", on_output=refuse)
    assert not is_running(caught.value.args[0])
    with pytest.raises(paddock.InvalidSpecError, match="timeoutMs"):
        await session.exec("true", timeout=-1, on_output=refuse)
    with pytest.raises(paddock.InvalidSpecError, match="env.A"):
        await session.exec("true", env={"A": 1}, on_output=refuse)


async def test_cancelling_kills_the_command(session: Session) -> None:
    running = asyncio.create_task(session.exec("sleep 600 & echo $! >new; mv new pid; wait"))
    pid = int((await session.exec("until cat pid 2>/dev/null; do sleep 0.05; done")).stdout)
    assert is_running(pid)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert not is_running(pid)


async def test_spawn_streams_and_a_cancelled_read_loses_nothing(session: Session) -> None:
    async with session.spawn(["cat"]) as process:
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(process.stdout.readline(), 0.1)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(process.wait(), 0.1)
        await process.stdin.write("one\ntwo\nthr")
        assert await process.stdout.readline() == b"one\n"
        await process.stdin.close()
        assert (await process.wait()).exit_code == 0
        assert [line async for line in process.stdout] == [b"two\n", b"thr"]
        assert await process.stderr.read() == b""
        with pytest.raises(BrokenPipeError):
            await process.stdin.write("late")


async def test_unread_streams_hold_a_process_back_until_it_is_closed(session: Session) -> None:
    async with session.spawn("echo $$; head -c 50000000 /dev/zero; touch done") as process:
        pid = int(await process.stdout.readline())
        writing = asyncio.create_task(process.stdin.write(LARGE * 5))
        assert (await session.exec("sleep 1; ls")).stdout == ""
        assert not writing.done()
    assert not is_running(pid)
    with pytest.raises(BrokenPipeError):
        await writing


async def test_files(session: Session, tmp_path: Path) -> None:
    write_files(tmp_path / "later/tree", {"a.txt": "\ufeffone\r\n", "b.pyc": ""})
    os.chdir("later")
    await session.upload("tree", "tree")
    await session.write_file("tree/run", "", mode=0o750)
    assert await session.read_text("tree/a.txt") == "\ufeffone\r\n"
    assert [entry.name for entry in await session.list("tree")] == ["a.txt", "b.pyc", "run"]
    assert (await session.stat("tree/run")).mode == 0o750
    await session.download("tree", "copy", exclude=["*.pyc"])
    assert sorted(os.listdir("copy")) == ["a.txt", "run"]
    assert await session.read_file(await session.share_folder("copy", name="tools") + "/run") == b""
    await session.remove("tree", recursive=True)
    assert await session.list(".") == []


async def test_errors_have_types_and_fields_and_survive_pickling(session: Session) -> None:
    with pytest.raises(FileNotFoundError) as missing:
        await session.read_file("absent")
    with pytest.raises(IsADirectoryError):
        await session.write_file(".", LARGE)
    with pytest.raises(paddock.InvalidSpecError, match="not JSON"):
        await session.exec(b"true")
    with pytest.raises(paddock.TooLargeError):
        await session.exec("x" * 2**25)
    with pytest.raises(paddock.UnsupportedError) as refused:
        await paddock.open_session("host_process", {"resources": {"memory_mb": 64}})
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (copy.path, copy.provider, copy.retryable) == (["resources", "memory_mb"], "host_process", False)
    assert pickle.loads(pickle.dumps(missing.value)).code == "file_not_found"

    await session.close()
    with pytest.raises(paddock.SessionEndedError):
        await session.exec("true")


async def test_an_open_sees_the_current_variables_and_phases(monkeypatch: pytest.MonkeyPatch, session: Session) -> None:
    params = {"run_env_variables": {"WORD": "${SET_LATER}"}}
    monkeypatch.setenv("SET_LATER", "hello")
    async with paddock.open_session("host_process", params) as other:
        await other.enter_phase("run")
        assert (other.phase, (await other.exec("echo $WORD; sleep 600 &")).stdout) == ("run", "hello\n")
        assert {process.phase for process in await other.processes()} == {"run"}
        await other.kill_processes(phase="run")
        assert await other.processes() == []
    monkeypatch.delenv("SET_LATER")
    with pytest.raises(paddock.InvalidSpecError, match="SET_LATER"):
        await paddock.open_session("host_process", params)


async def test_a_group_on_docker(image: str, tmp_path: Path) -> None:
    serve = ["python3", "-u", "-m", "http.server", "8000", "--directory", "/tmp"]
    check = {"command": "curl -fs 127.0.0.1:8000", "interval_seconds": 1, "retries": 120}
    services = {"web": {"image": image, "command": serve, "healthcheck": check}}
    params = {"setup": {"image": image, "services": services}, "network_events": True}
    async with paddock.open_session("docker", params) as session:
        assert session.services == ("main", "web")
        web = session.service("web")
        await web.write_file("/tmp/page", "from web")
        await session.set_network_policy("no-network")
        assert (await session.exec("curl -s web:8000/page; curl -s denied.test")).stdout == "from web"
        assert "GET /page" in (await web.log()).text
        await web.stop()
        with pytest.raises(paddock.ServiceStoppedError):
            await web.exec("true")
        with pytest.raises(paddock.InvalidSpecError, match="main, web"):
            session.service("db")
    assert "denied.test" in {event.host for event in (await session.network_events()).events}
    assert not has_container(session.id)


async def test_terminals_and_snapshots_on_docker(image: str, caplog: pytest.LogCaptureFixture) -> None:
    caplog.set_level(logging.INFO, "paddock")
    Path("Dockerfile").write_text(f"FROM {image}\nENV WORD={random.random()}\n")
    async with paddock.open_session("docker", {"setup": {"dockerfile": "Dockerfile"}}) as session:
        assert "build: " in caplog.text
        async with session.spawn("read line; stty size", pty=(100, 30)) as terminal:
            await terminal.resize(90, 20)
            await terminal.stdin.write("\n")
            assert b"20 90" in await terminal.stdout.read()
        await session.write_file("/tmp/state", "saved", user="tester")
        assert (await session.usage()).cpu_time != 0
        async with session.snapshot() as snapshot:
            async with paddock.open_session("docker", {"setup": {"snapshot": snapshot.id}}) as fork:
                assert (await fork.exec("stat -c %U /tmp/state")).stdout == "tester\n"


async def test_endpoints_in_both_directions(session: Session) -> None:
    Path("page").write_text("from the host")
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            async with session.reverse_endpoint(server.server_port) as reverse:
                fetch = ["curl", "--noproxy", "*", f"{reverse.url}/page"]
                assert (await session.exec(fetch)).stdout == "from the host"
            assert (await session.exec(fetch)).exit_code != 0
            endpoint = await session.endpoint(server.server_port)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{endpoint.url.rstrip('/')}/page") as reply:
                assert reply.read() == b"from the host"
        finally:
            server.shutdown()

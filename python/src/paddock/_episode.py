from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._connection import Request, Wire
from ._models import EpisodeResult, McpServer, Step, Verdict
from ._opening import Closable, opening
from ._sandbox import AgentSession, StrPath, host_path
from ._server import log_to, send_open


class Episode(Closable):
    """One attempt at a task, whose agent is the caller."""

    instruction: str
    """The prompt of the task, or of its current step."""
    step: Step | None
    """None for a task without steps."""

    def __init__(self, request: Request, info: Wire, timed_out_steps: set[int | None]) -> None:
        self._request = request
        self._timed_out_steps = timed_out_steps
        self._closing: Request | None = None
        self.session = AgentSession(request, info["session"])
        self.log_dir = Path(info["logDir"])
        self.mcp_servers = [McpServer._from_wire(server) for server in info["mcpServers"]]
        self.skills_dir: str | None = info.get("skillsDir")
        self._assign(info)

    @property
    def timed_out(self) -> bool:
        """Whether the agent's time is over. The session then raises `AgentTimeoutError`, and `verify` still works."""
        return (self.step.number if self.step else None) in self._timed_out_steps

    async def verify(self) -> Verdict:
        """Ends the agent's turn and runs the tests. If it raises, the episode has no score, which is not a 0."""
        return Verdict._from_wire(await self._request.call("episode.verify"))

    async def next_step(self) -> bool:
        """Verifies the current step unless you have, and returns True if another has begun."""
        assignment = await self._request.call("episode.nextStep")
        if assignment:
            self._assign(assignment)
        return assignment is not None

    async def close(self) -> EpisodeResult:
        """Saves the logs and removes the sandboxes. A second call gives the same result."""
        self._closing = self._closing or self._request.send("episode.close")
        try:
            return EpisodeResult._from_wire(await self._closing.answer())
        finally:
            self._request.release_soon()

    async def __aexit__(self, *exception: object) -> None:
        # A lost server has closed the episode, and the call that found it lost has raised already.
        if self._request.connection.is_usable:
            await self.close()

    def _assign(self, assignment: Wire) -> None:
        self.instruction = assignment["instruction"]
        self.step = Step._from_wire(assignment["step"]) if "step" in assignment else None


@opening
async def open_task(
    path: StrPath,
    *,
    env: str | None = None,
    env_params: Mapping[str, Any] | None = None,
    pass_env: Sequence[str] | None = None,
    allow_compose: Sequence[str] | None = None,
    kill_agent_processes: bool | None = None,
    ignore_agent_timeout: bool | None = None,
    timeout_multiplier: float | None = None,
    environment_build_timeout_multiplier: float | None = None,
    agent_timeout_multiplier: float | None = None,
    verifier_timeout_multiplier: float | None = None,
    output_dir: StrPath | None = None,
    logger: logging.Logger | None = None,
) -> Episode:
    """Opens a task's sandbox, ready for its agent. Pulls, builds and warnings go to `logger`."""
    log = log_to(logger)
    timed_out_steps: set[int | None] = set()

    def on_event(event: Wire) -> None:
        if event["kind"] == "agent-timeout":
            timed_out_steps.add(event.get("step"))
        log(event)

    arguments = {
        "path": host_path(path),
        "env": env,
        "envParams": env_params,
        "passEnv": pass_env,
        "allowCompose": allow_compose,
        "killAgentProcesses": kill_agent_processes,
        "ignoreAgentTimeout": ignore_agent_timeout,
        "timeoutMultiplier": timeout_multiplier,
        "environmentBuildTimeoutMultiplier": environment_build_timeout_multiplier,
        "agentTimeoutMultiplier": agent_timeout_multiplier,
        "verifierTimeoutMultiplier": verifier_timeout_multiplier,
        "outputDir": None if output_dir is None else host_path(output_dir),
    }
    request = await send_open("episode.open", arguments, on_event)
    return Episode(request, await request.result(), timed_out_steps)

"""Turns the config of an Inspect sandbox into the environment that the server opens."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from inspect_ai.util import ComposeConfig, is_compose_yaml, is_dockerfile
from pydantic import BaseModel, ConfigDict

from ._errors import InvalidSpecError, UnsupportedError
from ._plugin import OpenEnvironment, isolating_capabilities, open_environment

_COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"]
CONFIG_FILES = ["paddock-sandbox.yaml", *_COMPOSE_FILES, "Dockerfile"]

_DEFAULT_IMAGE = "python:3.12-bookworm"


class PaddockConfig(BaseModel):
    """The config of the sandbox type `paddock`. A file with the same keys works too."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    provider: str = "docker"
    params: dict[str, Any] = {}
    """The provider's params, which override the file's settings."""
    file: str | None = None
    """A Dockerfile or a Compose file."""
    pass_env: list[str] = []
    """The host's variables that a Compose file may read."""
    allow_compose: list[str] = []
    """What a Compose file may ask for, such as `privileged`."""

    def __hash__(self) -> int:
        # Inspect keeps configs in sets.
        return hash(json.dumps(self.model_dump(mode="json"), sort_keys=True))


class _TextLoader(yaml.SafeLoader):
    """Keeps `no`, `3.10` and `22:22` as they were written. The server converts what has to be a number or a flag."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def _read_yaml(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        document = yaml.load(file, Loader=_TextLoader)
    if not isinstance(document, dict):
        raise InvalidSpecError(f"{path} must be a YAML mapping")
    return document


def _config_of(given: BaseModel | str | None) -> PaddockConfig:
    if given is None or isinstance(given, ComposeConfig):
        return PaddockConfig()
    if isinstance(given, PaddockConfig):
        return given
    if not isinstance(given, str):
        raise InvalidSpecError(f"The sandbox paddock takes a PaddockConfig or a file, not a {type(given).__name__}")
    if is_dockerfile(given) or is_compose_yaml(given):
        return PaddockConfig(file=given)
    config = PaddockConfig.model_validate(_read_yaml(Path(given)))
    return config.model_copy(update={"file": config.file and str(Path(given).parent / config.file)})


def _with_main(document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Renames Inspect's default service to Paddock's `main`. The other services still reach it by its own name."""
    services = {name: dict(service or {}) for name, service in (document.get("services") or {}).items()}
    marked = [name for name, service in services.items() if str(service.get("x-default")).lower() == "true"]
    name = marked[0] if marked else "default"
    if name not in services:
        raise InvalidSpecError("The Compose file needs a service named default, or one with x-default: true")
    if name != "main" and "main" in services:
        raise UnsupportedError("Only the default service can be named main. Rename the other one")

    def renamed(other: str) -> str:
        return "main" if other == name else other

    for service in services.values():
        needs = service.get("depends_on")
        if isinstance(needs, dict):
            service["depends_on"] = {renamed(other): condition for other, condition in needs.items()}
        elif isinstance(needs, list):
            service["depends_on"] = [renamed(other) for other in needs]
        if service.get("network_mode") == f"service:{name}":
            service["network_mode"] = "service:main"
    main = services[name]
    # Without this, the server would follow Harbor and replace the image's command.
    main.setdefault("command", [])
    if len(services) > 1 and "network_mode" not in main:
        networks = main.get("networks") or ["default"]
        joined = networks if isinstance(networks, dict) else dict.fromkeys(networks)
        main["networks"] = {
            network: {**(own or {}), "aliases": [*(own or {}).get("aliases", []), name]}
            for network, own in joined.items()
        }
    return name, {**document, "services": {renamed(other): service for other, service in services.items()}}


def _single_container(config: PaddockConfig) -> dict[str, Any]:
    """As in Inspect's Docker sandbox, a container without a Compose file has no network."""
    if config.file:
        source: dict[str, Any] = {"build": {"context": ".", "dockerfile": Path(config.file).name}}
    else:
        source = {"image": _DEFAULT_IMAGE}
    return {"services": {"default": {**source, "command": "tail -f /dev/null", "network_mode": "none"}}}


async def open_sample(
    given: BaseModel | str | None, metadata: Mapping[str, object], logger: logging.Logger
) -> tuple[str, OpenEnvironment]:
    """Also returns the name of the default sandbox."""
    config = _config_of(given)
    await isolating_capabilities(config.provider)
    path = Path(config.file or "compose.yaml").absolute()
    if isinstance(given, ComposeConfig):
        document = given.model_dump(mode="json", by_alias=True, exclude_none=True)
    elif config.file and not is_dockerfile(config.file):
        document = _read_yaml(path)
    else:
        document = _single_container(config)
    name, document = _with_main(document)
    main = document["services"]["main"]
    # In Harbor, a Dockerfile beside the file would win over the service's image.
    image = {"docker_image": main["image"]} if main.get("image") and not main.get("build") else {}
    text = json.dumps(document, indent=1)
    variables = {f"SAMPLE_METADATA_{key.replace(' ', '_').upper()}": str(value) for key, value in metadata.items()}
    opened = await open_environment(
        logger,
        dir=path.parent,
        env=config.provider,
        envParams=config.params,
        passEnv=config.pass_env,
        allowCompose=config.allow_compose,
        environment={"build_timeout_sec": 3600, **image},
        compose={
            "name": f"{path.name} (as converted)",
            "text": text,
            "variables": {variable: value for variable, value in variables.items() if variable in text},
        },
    )
    return name, opened

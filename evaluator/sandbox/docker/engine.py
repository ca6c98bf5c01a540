"""The connection to a Docker engine, and its images."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import docker
from docker.errors import DockerException, ImageNotFound, NotFound

from evaluator.errors import MachineError
from evaluator.progress import Progress, silent
from evaluator.sandbox.protocol import NotAvailableError
from evaluator.sandbox.registries import is_offline

COMBINED = "holistic-evaluator-toolchain"
_ANSWER_SECONDS = 120


@dataclass(frozen=True)
class Image:
    name: str
    id: str
    env: dict[str, str]
    volumes: list[str]


@contextmanager
def explained(what: str, kind: type[MachineError] = MachineError) -> Iterator[None]:
    """The SDK's errors, and those of its connection, as one of ours."""
    try:
        yield
    except (DockerException, OSError) as error:
        raise kind(f"{what}: {str(getattr(error, 'explanation', None) or error).rstrip('.')}.") from error


class Engine:
    def __init__(self, progress: Progress = silent) -> None:
        """The one that the `docker` command would use."""
        self._progress = progress
        try:
            self._client = docker.from_env(timeout=_ANSWER_SECONDS)
            self.api = self._client.api
            facts = self.api.info()
        except (DockerException, OSError) as error:
            denied = "Permission denied" in str(error)
            remedy = "Add your user to the group `docker`." if denied else "Start Docker, or set DOCKER_HOST."
            where = f" at {host}" if (host := os.environ.get("DOCKER_HOST")) else ""
            raise MachineError(f"No Docker engine answers{where}. {remedy}") from error
        if facts.get("OSType") != "linux":
            self.close()
            raise MachineError("The Docker engine runs Windows containers. Switch it to Linux containers.")
        self.version: str = facts["ServerVersion"]
        security = " ".join(facts.get("SecurityOptions") or ())
        self.is_rootless, self.remaps_users = "name=rootless" in security, "name=userns" in security

    def close(self) -> None:
        self.api.close()

    def image(self, name: str) -> Image:
        """Pulled if it is not there. Raises NotAvailableError."""
        with explained(f"Docker cannot get the image {name}", NotAvailableError):
            if found := self.find(name):
                return found
            if is_offline():
                raise NotAvailableError(
                    f"Docker lacks the image {name}, and EVALUATOR_OFFLINE is set. Run `docker pull {name}`."
                )
            self._progress(f"Pulling the image {name}")
            for event in self.api.pull(name, stream=True, decode=True):
                if "error" in event:
                    raise DockerException(event["error"])
            if found := self.find(name):
                return found
            raise ImageNotFound("it is not there after the pull")

    def combined(self, node: str, python: str) -> Image:
        """Python's image with Node in it, since many apps need both. It is built once, without a network."""
        donor, base = self.image(node), self.image(python)
        digest = hashlib.sha256(f"{donor.id} {base.id}".encode()).hexdigest()[:12]
        name = f"{COMBINED}:{node.replace(':', '')}-{python.replace(':', '')}-{digest}"
        copies = "".join(f"COPY --from=node {folder} {folder}\n" for folder in ("/usr/local/", "/opt/"))
        recipe = io.BytesIO(f"FROM {node} AS node\nFROM {python}\n{copies}".encode())
        with explained(f"Docker cannot combine {node} with {python}"):
            if not self.find(name):
                self._progress(f"Combining the images {node} and {python}")
                self._client.images.build(
                    fileobj=recipe, tag=name, rm=True, forcerm=True, network_mode="none", use_config_proxy=False
                )
        return self.image(name)

    def find(self, name: str) -> Image | None:
        try:
            facts = self._client.images.get(name).attrs
        except NotFound:
            return None
        config = facts.get("Config") or {}
        env = dict(entry.partition("=")[::2] for entry in config.get("Env") or ())
        return Image(name, facts["Id"], env, sorted(config.get("Volumes") or ()))

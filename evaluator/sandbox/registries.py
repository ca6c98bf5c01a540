"""The caller's registry and certificate settings: all that a sandbox takes from their environment.

Settings are picked by name, and user names and passwords are cut from addresses, so no credential gets in.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

from evaluator.sandbox.hosts import endpoint
from evaluator.sandbox.npm_settings import npm_settings
from evaluator.sandbox.pip_settings import linked_folders, pip_settings
from evaluator.sandbox.processes import Address
from evaluator.sandbox.toolchain import Toolchain, inner_path

PUBLIC_HOSTS = {
    "npm": ("registry.npmjs.org",),
    "pip": ("pypi.org",),
    "files": ("files.pythonhosted.org", "registry.yarnpkg.com", "repo.yarnpkg.com"),
}
"""Where npm and pip go when nothing is configured, and where lock files and mirrors send them for the files."""
DOWNLOAD_HOSTS = ("nodejs.org:443", "binaries.prisma.sh:443")
"""From which common packages fetch their own parts as they install: Node's headers, and Prisma's engines."""

_CERTIFICATE_VARIABLES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    "GIT_SSL_CAINFO",
)
_PIP_SOURCES = ("index-url", "extra-index-url", "find-links")
_PIP_OPTIONS = ("trusted-host", "no-index", "timeout", "default-timeout", "retries")


@dataclass
class Registries:
    env: dict[str, str] = field(default_factory=dict)
    npmrc: str = ""
    """Registries of npm scopes, whose names a shell does not pass on as variables."""
    endpoints: set[Address] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)
    """Certificates and local indexes."""
    upstream: dict[str, str] = field(default_factory=dict)
    """The caller's own proxies by scheme, and their exceptions under `no`. These stay on the host."""

    def add_source(self, source: str) -> str:
        """Allows an address or a local path, and gives it as the sandbox should have it."""
        if source.startswith(("http://", "https://")):
            with suppress(ValueError):
                self.endpoints.add(endpoint(source))
            return re.sub(r"(?<=://)[^/]*@", "", source, count=1)
        if source.startswith("file:"):
            index = Path(unquote(urlsplit(source).path)).absolute()
            self.files += [index, *linked_folders(index)]
            return source
        self.files.append(Path(source).expanduser().absolute())
        return inner_path(self.files[-1])

    def allow_public(self, kind: str) -> None:
        self.endpoints |= {(host, 443) for host in PUBLIC_HOSTS[kind]}


def is_offline() -> bool:
    """Whether the caller wants no outside host asked but the package registries."""
    return bool(os.environ.get("EVALUATOR_OFFLINE"))


def download_hosts() -> tuple[str, ...]:
    return () if is_offline() else DOWNLOAD_HOSTS


def find_registries(toolchain: Toolchain) -> Registries:
    registries = Registries(upstream=getproxies_environment())
    registries.allow_public("files")
    for name in _CERTIFICATE_VARIABLES:
        if value := os.environ.get(name):
            registries.env[name] = ":".join(map(registries.add_source, value.split(os.pathsep)))
    _add_npm(registries, npm_settings(), toolchain)
    _add_corepack(registries)
    _add_pip(registries, pip_settings(toolchain.python_prefix))
    return registries


def _add_npm(registries: Registries, settings: dict[str, Any], toolchain: Toolchain) -> None:
    env = registries.env
    if settings.get("registry"):
        # As a variable it outranks the app's own .npmrc, which may name a registry that only its author reaches.
        address = registries.add_source(settings["registry"])
        env |= dict.fromkeys(("npm_config_registry", "YARN_NPM_REGISTRY_SERVER", "BUN_CONFIG_REGISTRY"), address)
    else:
        registries.allow_public("npm")
    for key, value in settings.items():
        if re.fullmatch(r"@.+:registry", key) and value:
            registries.npmrc += f"{key}={registries.add_source(value)}\n"
    if settings.get("cafile"):
        env["npm_config_cafile"] = registries.add_source(settings["cafile"])
        env.setdefault("NODE_EXTRA_CA_CERTS", env["npm_config_cafile"])
    if settings.get("strict-ssl") is False:
        env["npm_config_strict_ssl"] = "false"
    _add_upstream(registries, settings.get("https-proxy") or settings.get("proxy"))
    if toolchain.node_prefix:
        # node-gyp would download the headers from a host that is no registry. npm 11 warns of the older name.
        older = re.match(r"(\d|10)\.", settings.get("npm-version", ""))
        env["npm_config_nodedir" if older else "npm_package_config_node_gyp_nodedir"] = toolchain.node_prefix.as_posix()


def _add_corepack(registries: Registries) -> None:
    if address := os.environ.get("COREPACK_NPM_REGISTRY") or registries.env.get("npm_config_registry"):
        registries.env["COREPACK_NPM_REGISTRY"] = registries.add_source(address).rstrip("/")
    if "COREPACK_INTEGRITY_KEYS" in os.environ:  # The public keys that a registry signs with.
        registries.env["COREPACK_INTEGRITY_KEYS"] = os.environ["COREPACK_INTEGRITY_KEYS"]


def _add_pip(registries: Registries, settings: dict[str, str]) -> None:
    passed = {key: settings[key] for key in _PIP_OPTIONS if key in settings}
    for key in _PIP_SOURCES:
        if settings.get(key):
            passed[key] = " ".join(map(registries.add_source, settings[key].split()))
    if settings.get("cert"):
        passed["cert"] = registries.add_source(settings["cert"])
    if "index-url" not in passed:
        registries.allow_public("pip")
    registries.env |= {f"PIP_{key.upper().replace('-', '_')}": value for key, value in passed.items()}
    _add_upstream(registries, settings.get("proxy"))


def _add_upstream(registries: Registries, proxy: str | None) -> None:
    if proxy:
        registries.upstream = {"http": proxy, "https": proxy} | registries.upstream

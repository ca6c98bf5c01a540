"""How PostgreSQL is started and reached. `inside/postgres.sh` is the same on the host and in an image."""

import os
import re
import secrets
import socket
from dataclasses import asdict, dataclass
from urllib.parse import quote

from evaluator.app.plan import HELPERS, SERVICE_DATA, Postgres
from evaluator.app.services.binaries import find_postgres
from evaluator.model.recipe import Service
from evaluator.sandbox import Backend, NotAvailableError

NAME = "postgres"
READY = "database system is ready to accept connections"
_DATA = f"$HOME/{SERVICE_DATA}/{NAME}"
_CLIENT_SHELL = f"""export PATH="{_DATA}/bin:$PATH"
if [ -f "{_DATA}/root.crt" ]; then
  export PGSSLROOTCERT="{_DATA}/root.crt"
  {{ cat "$PGSSLROOTCERT"; cat "${{NODE_EXTRA_CA_CERTS:-/dev/null}}"; }} >"{_DATA}/trusted.$$" 2>/dev/null
  export NODE_EXTRA_CA_CERTS="{_DATA}/trusted.$$"
fi
"""
"""Puts `psql` on PATH, and has drivers that verify the server's certificate trust it."""
_NEON_SHELL = f'export NODE_OPTIONS="--require=\\"{HELPERS}/neon/preload.cjs\\" $NODE_OPTIONS"\n'
_SETTING = "Set {} under `services.postgres.env` in evaluator.yaml."
_MISFITS = {
    r'FATAL:  role "(.{1,63})" does not exist': "PostgreSQL has no user {}. " + _SETTING.format("POSTGRES_USER"),
    r'FATAL:  database "(.{1,63})" does not exist': "PostgreSQL has no database {}. " + _SETTING.format("POSTGRES_DB"),
    r'ERROR:  (?:extension "([\w-]+)" is not available|could not open extension control file "\S*/([\w-]+)\.control)': (
        "PostgreSQL lacks the extension {}. Install it, or under Docker set `services.postgres.image`."
    ),
    r'ERROR:  schema "(auth|storage|extensions|neon_auth)" does not exist': (
        "The app needs its host's schema {}, which a plain PostgreSQL lacks. Run the app yourself and give its URL."
    ),
}
_NO_TABLE = {
    r'ERROR:  relation "(.{1,130}?)" does not exist': (
        "The database has no table {}, and no command that makes the tables was found. Set `migrate` in evaluator.yaml."
    )
}


@dataclass(frozen=True)
class Access:
    user: str
    password: str
    port: int
    database: str

    def fill(self, template: str) -> str:
        user, password, database = (quote(text, safe="") for text in (self.user, self.password, self.database))
        return template.format(**asdict(self), address=f"{user}:{password}@localhost:{self.port}/{database}")


def describe(postgres: Postgres, backend: str) -> tuple[Service, Access]:
    """Raises NotAvailableError where it cannot be run.

    On a private loopback any password is let in. Neon's driver sends one unasked, so there it has to be asked for.
    """
    folder = None if backend == Backend.DOCKER else find_postgres()
    if backend != Backend.DOCKER and folder is None:
        raise NotAvailableError(
            "Its server programs are not on this machine. Install the package postgresql, or use `--sandbox docker`."
        )
    is_exposed = backend == Backend.NONE
    if is_exposed:
        _check_exposed(postgres)
    access = Access(
        user=postgres.users[0],
        password=postgres.password or (secrets.token_hex(16) if is_exposed else "postgres"),
        port=(_free_port() if is_exposed else postgres.port) or 5432,
        database=postgres.databases[0],
    )
    password = access.password.replace("'", "''")
    setup = [
        f"CREATE ROLE {_quoted(user)} SUPERUSER LOGIN PASSWORD '{password}'" for user in postgres.users if user != NAME
    ]
    setup += [f"CREATE DATABASE {_quoted(name)}" for name in postgres.databases if name != NAME]
    env = {
        "POSTGRES_BIN": str(folder or ""),
        "POSTGRES_AUTH": "password" if is_exposed or postgres.for_neon else "trust",
        "POSTGRES_PASSWORD": access.password,
        "POSTGRES_PORT": str(access.port),
        "POSTGRES_SETUP": "\n".join(setup),
    }
    return Service(command=f'exec sh "{HELPERS}/postgres.sh"', port=access.port, env=env), access


def client_shell(postgres: Postgres) -> str:
    """The lines that come before each command of the app."""
    return _CLIENT_SHELL + _NEON_SHELL * postgres.for_neon


def misfit(postgres: Postgres, log: str) -> str | None:
    """What the server's log shows the app to have wanted of it, and no fault of the app's."""
    for pattern, reason in (_MISFITS if postgres.has_schema else _MISFITS | _NO_TABLE).items():
        if found := re.search(pattern, log):
            return reason.format(f"`{next(filter(None, found.groups()))}`")
    return None


def version(log: str) -> str:
    named = re.search(r"starting (PostgreSQL [\d.]+)", log)
    return named[1] if named else "PostgreSQL"


def _check_exposed(postgres: Postgres) -> None:
    if not postgres.declared:
        raise NotAvailableError(
            "With no sandbox, a migration that was guessed could reach a real database, so none was started. "
            "To start one, put `services: {postgres: true}` in evaluator.yaml."
        )
    if os.geteuid() == 0:
        raise NotAvailableError("It does not run as root. Use a sandbox, or another user.")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))

"""The database servers that are known by their drivers and by their errors."""

from collections.abc import Iterable
from dataclasses import dataclass

from evaluator.model.base import Gap

POSTGRES = "PostgreSQL"


@dataclass(frozen=True)
class Service:
    name: str
    port: int
    scheme: str
    drivers: tuple[str, ...]
    """Package names, on npm or PyPI."""
    refusal: str
    """A pattern for what its drivers print when no server answers, where they do not name the port."""

    @property
    def host(self) -> str:
        """The host of its placeholder address."""
        return f"{self.name.lower()}.invalid"


SERVICES = (
    Service(
        POSTGRES,
        5432,
        "postgresql",
        (
            "pg",
            "postgres",
            "pg-promise",
            "@neondatabase/serverless",
            "@vercel/postgres",
            "psycopg",
            "psycopg2",
            "psycopg2-binary",
            "psycopg-binary",
            "asyncpg",
            "pg8000",
        ),
        r"\.s\.PGSQL\.\d+|Is the server running on (?:that )?host"
        r"|Error connecting to database: .*fetch failed|All attempts to open a WebSocket",
    ),
    Service(
        "MongoDB",
        27017,
        "mongodb",
        ("mongodb", "mongoose", "pymongo", "motor", "mongoengine", "flask-pymongo", "beanie"),
        r"Mongo(?:ose)?ServerSelectionError|ServerSelectionTimeoutError|buffering timed out|_mongodb\._tcp",
    ),
    Service(
        "MySQL",
        3306,
        "mysql",
        ("mysql", "mysql2", "pymysql", "mysqlclient", "mysql-connector-python"),
        r"Can't connect to (?:local )?(?:MySQL )?server",
    ),
    Service("Redis", 6379, "redis", ("redis", "ioredis", "bullmq"), r"MaxRetriesPerRequestError"),
)


def missing(name: str, reason: str) -> Gap:
    return Gap(what=name, reason=f"{reason} What depends on it was not measured.")


def services_of(packages: Iterable[str]) -> tuple[str, ...]:
    names = set(packages)
    return tuple(service.name for service in SERVICES if names.intersection(service.drivers))

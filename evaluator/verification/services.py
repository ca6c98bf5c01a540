"""Gives each test run its services afresh, with the tables of the tree that it tests.

A PostgreSQL that is merely detected waits until a run has failed without it: many suites need none, and some would
notice its variables.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from evaluator.app import Plan, causes
from evaluator.app.building import Builder
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Part
from evaluator.app.services.running import Services
from evaluator.model.app import AppEvidence
from evaluator.model.base import Gap
from evaluator.model.config import Limits
from evaluator.progress import silent


class SuiteServices:
    def __init__(self, plan: Plan, jobs: Jobs, limits: Limits) -> None:
        self._plan, self._jobs, self._limits = plan, jobs, limits
        self._builder = Builder(jobs, AppEvidence(stack="the tests", sandbox=jobs.sandbox.name), limits, silent)
        self._is_wanted = bool(plan.services or (plan.postgres and plan.postgres.declared))
        self._services: Services | None = None
        self._gaps: dict[str, Gap] = {}

    @property
    def notes(self) -> list[str]:
        names = self._services.names if self._services else []
        return [f"The tests ran with {', '.join(names)}, started afresh for each run."] if names else []

    @property
    def gaps(self) -> list[Gap]:
        return list(self._gaps.values())

    def call_for(self) -> bool:
        """After a run that failed. Whether the next one gets a database that this one did not."""
        is_new = bool(self._plan.postgres) and not self._is_wanted
        self._is_wanted |= is_new
        return is_new

    def excuse(self, message: str) -> str | None:
        """For a test that failed with this message."""
        return self.gaps[0].reason if self.gaps and causes.tells_of_service(message) else None

    @contextmanager
    def beside(self, tests: Part, shell: str, *, is_new_code: bool) -> Iterator[Part]:
        """The part, with the way to the database. `shell` puts what was installed on PATH.

        Only what the new code lacks is a gap: a migration may well fail on the base, or on code broken on purpose.
        """
        if not self._is_wanted:
            yield tests
            return
        parts = tuple(replace(part, name="tests", stack="the tests", shell=shell) for part in self._plan.parts)
        services = self._start(replace(self._plan, parts=parts))
        try:
            migrations = {part.steps("migrate"): part for part in map(services.equip, parts)}
            reports = [self._builder.carry_out(part, "migrate", steps) for steps, part in migrations.items()]
            variables = {name: value for part in parts for name, value in part.database.items()}
            yield services.equip(replace(tests, database=variables))
        finally:
            services.stop()
        if is_new_code:
            self._gaps |= {gap.what: gap for each in (services.gaps(), *(r.gaps for r in reports)) for gap in each}

    def _start(self, plan: Plan) -> Services:
        self._services = Services(plan, self._jobs, self._limits.start_seconds, silent)
        self._services.delete_data()
        self._services.start_database()
        self._services.start_others()
        return self._services

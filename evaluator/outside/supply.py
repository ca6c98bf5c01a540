"""The outside files of one run: each is fetched once, from the store if it is there, and within the run's limits."""

import asyncio
import threading
from concurrent.futures import Future

from evaluator.model.limits import Limits
from evaluator.outside.answer import Answer
from evaluator.outside.fetching import Fetcher
from evaluator.outside.policy import RefusedError, vet_url
from evaluator.outside.store import Store

_AT_ONCE = 16


class Supply:
    def __init__(self, fetcher: Fetcher, store: Store, limits: Limits) -> None:
        self._fetcher, self._store = fetcher, store
        self._files_left = limits.outside_files
        self._bytes_left = limits.outside_megabytes << 20
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._answers: dict[str, asyncio.Task[Answer]] = {}
        self._has_written = False
        self.is_used_up = False

    async def get(self, url: str) -> Answer:
        """Raises OSError where the page must do without. A caller that gives up leaves the download to later ones."""
        if url not in self._answers:
            vet_url(url)
            if self._files_left <= 0:
                raise self._used_up()
            self._files_left -= 1
            self._answers[url] = task = asyncio.create_task(self._obtain(url))
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(self._answers[url])

    def close(self) -> None:
        for task in self._answers.values():
            task.cancel()
        if self._has_written:
            self._store.prune()

    async def _obtain(self, url: str) -> Answer:
        async with self._turns:
            if self._bytes_left <= 0:
                raise self._used_up()
            if not (answer := self._store.read(url)):
                answer = await asyncio.wrap_future(self._download(url))
                # A refusal of robots, a rate limit or an outage says nothing about the app, and may pass.
                if answer.status >= 400 and answer.status not in (404, 410):
                    raise ConnectionError(f"the host answered {answer.status}")
                self._store.write(url, answer)
                self._has_written = True
            self._bytes_left -= len(answer.body)
            return answer

    def _download(self, url: str) -> Future[Answer]:
        """In a daemon thread, since a pool's threads would hold up the end of the run until a silent host times out."""
        result: Future[Answer] = Future()
        result.set_running_or_notify_cancel()

        def work() -> None:
            try:
                result.set_result(self._fetcher.get(url))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return result

    def _used_up(self) -> RefusedError:
        self.is_used_up = True
        return RefusedError("the run's limit of outside files is reached")

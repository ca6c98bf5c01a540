"""Runs asynchronous work so that a signal ends it in order: first the work cleans up, then the signal takes effect.

An exception raised by a signal handler inside the loop would stop the task that talks to the browser, and the
work's clean-up would then wait for ever for the browser's answers.
"""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, contextmanager, suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_PATIENCE_SECONDS = 3
"""How long one step of the clean-up may take before it is cancelled as well."""


def run_to_end(work: Coroutine[Any, Any, T], loop: asyncio.AbstractEventLoop | None = None) -> T:
    """The loop, a new one by default, is closed afterwards."""
    loop = loop or asyncio.new_event_loop()
    task = loop.create_task(work)

    def report(_loop: object, context: dict[str, Any]) -> None:
        # When the work ends early, its other tasks fail for want of a browser, which is no news.
        if not (task.done() or task.cancelling()):
            loop.default_exception_handler(context)

    def cancel() -> None:
        for each in asyncio.all_tasks(loop) if task.done() else [task]:
            each.cancel()
        loop.call_later(_PATIENCE_SECONDS, cancel)

    loop.set_exception_handler(report)
    with (
        _signals_put_off(lambda: loop.call_soon_threadsafe(cancel)),
        asyncio.Runner(loop_factory=lambda: loop) as runner,
    ):
        return runner.get_loop().run_until_complete(task)


class HeadStart(Generic[T]):
    """Opens an asynchronous resource in the background, while this thread does something that blocks."""

    def __init__(self, opening: AbstractAsyncContextManager[T]) -> None:
        self._loop = asyncio.new_event_loop()
        self._closing = AsyncExitStack()
        self._opened = self._loop.create_task(self._closing.enter_async_context(opening))
        waiting = asyncio.wait([self._opened])
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=(waiting,), daemon=True)
        self._thread.start()

    def run(self, use: Callable[[T], Awaitable[R]]) -> R:
        """Once: the resource is closed afterwards."""

        async def work() -> R:
            async with self._closing:
                return await use(await self._opened)

        self._thread.join()
        return run_to_end(work(), self._loop)

    def close(self) -> None:
        """If it was never needed, a failure to open it is no news."""
        if not self._loop.is_closed():
            with suppress(Exception):
                self.run(lambda _: asyncio.sleep(0))


@contextmanager
def _signals_put_off(notify: Callable[[], object]) -> Iterator[None]:
    received: list[int] = []

    def note(number: int, _frame: object) -> None:
        received.append(number)
        with suppress(RuntimeError):  # The loop has closed already.
            notify()

    try:
        with ExitStack() as restore:
            for number in _SIGNALS if threading.current_thread() is threading.main_thread() else []:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    restore.callback(signal.signal, number, signal.signal(number, note))
            yield
    finally:
        if received:
            signal.raise_signal(received[0])

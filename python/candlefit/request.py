"""One call into the library, with progress and Ctrl-C."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Self

from candlefit import _core
from candlefit.sources import Source

Farm = Callable[[list[tuple[int, int]], Callable[[str], None]], None]


@contextmanager
def shown_progress(visible: bool) -> Iterator[_core.Progress]:
    stream = sys.stderr

    def write(text: str) -> None:
        if visible:
            print(text, end="", file=stream, flush=True)

    progress = _core.Progress(write, stream.isatty() or "ipykernel" in sys.modules)
    try:
        yield progress
    finally:
        progress.erase_live_line()


@dataclass(frozen=True)
class Request:
    """The library's options, in a form that can be sent to another process."""

    command: str
    input: Source = Source("")
    point: Source | None = None
    fit_with: Source | None = None
    runs: tuple[str, ...] = ()
    output: str | None = None
    seed: int | None = None
    chains: int | None = None
    draws: int | None = None
    threads: int | None = None
    rounds: int | None = None
    size: int | None = None
    sizes: tuple[int, ...] = ()
    latents: bool = False
    prior: bool = False
    blind: bool = False
    phrase: str | None = field(default=None, repr=False)
    table: Source | None = None
    curve: str | None = None
    survey: str | None = None
    noise: tuple[float, ...] = ()
    colour: bool = False
    stretch: bool = False

    @classmethod
    def of(cls, options: _core.Options) -> Self:
        values = {each.name: getattr(options, each.name) for each in fields(cls)}
        for name, value in values.items():
            if isinstance(value, _core.Source):
                values[name] = Source(value.name, value.text)
            elif isinstance(value, list):
                values[name] = tuple(value)
        return cls(**values)

    def options(self) -> _core.Options:
        options = _core.Options()
        for name, value in vars(self).items():
            setattr(options, name, _core.Source(*value) if isinstance(value, Source) else value)
        return options

    def portable(self) -> Self:
        """The same from any working folder."""
        return replace(
            self,
            input=self.input.portable(),
            point=self.point and self.point.portable(),
            fit_with=self.fit_with and self.fit_with.portable(),
            output=self.output and str(Path(self.output).absolute()),
        )

    def run(self, progress: bool, farm: Farm | None = None) -> _core.Outcome:
        with shown_progress(progress) as display:
            if farm is not None:  # the waiting is then Python's own, which Ctrl-C interrupts
                return _core.run_command(self.options(), display, farm)
            return self._run_aside(display)

    def _run_aside(self, display: _core.Progress) -> _core.Outcome:
        """Only the main thread hears Ctrl-C, and only while it is in Python, so it just waits."""
        options, ended = self.options(), threading.Event()
        results: list[_core.Outcome | BaseException] = []

        def work() -> None:
            try:
                results.append(_core.run_command(options, display, None))
            except BaseException as error:
                results.append(error)
            ended.set()

        threading.Thread(target=work).start()
        try:
            while not ended.wait(0.1):
                pass
        finally:
            display.cancel()
            ended.wait()
        if isinstance(results[0], BaseException):
            raise results[0]
        return results[0]

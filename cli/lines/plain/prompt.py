"""A prompt at the foot of a terminal, with completion. Lines appear above it and leave what is being typed alone."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from threading import Event, Thread

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, ThreadedCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import ColorDepth

from cli import console
from cli.job_control import job_control, suspend


class NextWord(Completer):
    """Completes word by word, along whole lines that would be right."""

    def __init__(self, lines: Callable[[], Iterable[str]]) -> None:
        self._lines = lines

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *done, begun = document.text_before_cursor.lower().lstrip().split(" ")
        done = [word for word in done if word]
        lines = (line.split() for line in self._lines())
        following = (words[len(done) :] for words in lines if [word.lower() for word in words[: len(done)]] == done)
        for word in dict.fromkeys(words[0] for words in following if words and words[0].lower().startswith(begun)):
            yield Completion(word, -len(begun))


class Prompt:
    """It runs on a thread of its own, and makes every call from there. `begun` is called at a line's first key."""

    def __init__(
        self,
        *,
        label: Callable[[], str],
        lines: Callable[[], Iterable[str]],
        begun: Callable[[], None],
        entered: Callable[[str], None],
        interrupted: Callable[[], None],
        closed: Callable[[], None],
    ) -> None:
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"  # it need not know its row, and not every terminal would say
        keys = KeyBindings()
        keys.add("c-c")(lambda event: interrupted())
        keys.add("c-z")(lambda event: suspend())
        keys.add(Keys.BracketedPaste)(lambda event: self._paste(event.data))
        self._session: PromptSession[str] = PromptSession(
            label,
            completer=ThreadedCompleter(NextWord(lines)),
            complete_while_typing=False,
            key_bindings=keys,
            erase_when_done=True,
            color_depth=ColorDepth.MONOCHROME,
        )
        self._begun, self._entered, self._closed = begun, entered, closed
        self._empty = True
        self._session.default_buffer.accept_handler = self._accept
        self._session.default_buffer.on_text_changed += self._changed
        self._signals = ExitStack()
        self._signals.enter_context(job_control(self._session.app))
        ready = Event()
        self._thread = Thread(target=self._run, args=(ready,), daemon=True)
        self._thread.start()
        ready.wait()

    def show(self, *lines: str) -> None:
        if not self._soon(lambda: self._above(lines)):
            console.show(*lines)

    def refresh(self) -> None:
        self._session.app.invalidate()

    def close(self) -> None:
        app = self._session.app
        self._soon(lambda: None if app.is_done else app.exit())
        self._thread.join()
        self._signals.close()

    def _run(self, ready: Event) -> None:
        try:
            self._session.app.run(pre_run=ready.set, set_exception_handler=False)
        except (EOFError, OSError):  # Ctrl-D, or the terminal has gone
            self._closed()
        finally:
            ready.set()

    def _soon(self, work: Callable[[], None]) -> bool:
        """False if the prompt is no longer there to do it."""
        with suppress(RuntimeError):
            if loop := self._session.app.loop:
                loop.call_soon_threadsafe(work)
                return True
        return False

    def _above(self, lines: Iterable[str]) -> None:
        self._session.app.renderer.erase()
        with suppress(OSError):
            console.show(*lines)
        self.refresh()

    def _paste(self, text: str) -> None:
        """Each whole line is entered. What was typed before it, such as "say", begins every one of them."""
        buffer = self._session.default_buffer
        typed = buffer.document.text_before_cursor
        *lines, rest = re.split(r"[\r\n]+", text)
        for place, line in enumerate(filter(str.strip, lines)):
            buffer.insert_text(typed + line if place else line)
            buffer.validate_and_handle()
        if rest:
            buffer.insert_text(rest if buffer.text else typed + rest)

    def _changed(self, buffer: Buffer) -> None:
        if self._empty and buffer.text:
            self._begun()
        self._empty = not buffer.text

    def _accept(self, buffer: Buffer) -> bool:
        if self._empty:
            self._begun()
        self._empty = True
        self._entered(buffer.text)
        return False  # clears the line

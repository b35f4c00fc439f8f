"""Real files on a disk that can be full, under a process that can be killed between any two changes to them."""

import errno
import os
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from p2p.storage import stored
from p2p.storage.transcript import Transcript


class Killed(BaseException):
    """Unwinds a process that is dead. Whatever it tries on the way changes no file and sends nothing."""


@contextmanager
def simulated_disk(world):
    """A sync is only counted, since a kill loses nothing that was written."""
    write_all, open_private, open_transcript = stored.write_all, stored.open_private, Transcript.__init__

    def guarded(change):
        def guarded_change(*arguments, **more):
            if world.acting:
                world.acting.before_a_change()
            return change(*arguments, **more)

        return guarded_change

    def write(file, data):
        if data and world.acting and world.acting.computer.disk_is_full:
            write_all(file, data[: world.noise.randrange(len(data))])
            raise OSError(errno.ENOSPC, "No space left on device")
        write_all(file, data)

    def sync(_):
        if world.acting:
            world.acting.syncs += 1

    def open_and_remember(path):
        file = open_private(path)
        if world.acting:
            world.acting.files.add(file)
            if path.name == "journal":
                world.acting.folders.add(path.parent)
        return file

    def open_and_remember_transcript(transcript, *arguments):
        try:
            open_transcript(transcript, *arguments)
        finally:
            if world.acting and hasattr(transcript, "_file"):
                world.acting.files.add(transcript._file)

    replacements = {"write_all": write, "sync": sync, "sync_folder": sync, "open_private": open_and_remember}
    with ExitStack() as stack:
        for name, replacement in replacements.items():
            stack.enter_context(patch.object(stored, name, guarded(replacement)))
        for name in ("link", "rename", "replace", "rmdir", "unlink"):
            stack.enter_context(patch.object(os, name, guarded(getattr(os, name))))
        stack.enter_context(patch.object(Transcript, "__init__", open_and_remember_transcript))
        yield

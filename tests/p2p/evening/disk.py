"""Real files on a disk that can be full, under a process that can be killed between any two changes to them."""

import errno
import os
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from p2p.storage import stored


class Killed(BaseException):
    """Unwinds a process that is dead. Whatever it tries on the way changes no file and sends nothing."""


@contextmanager
def simulated_disk(world):
    """A sync is only counted, since a kill loses nothing that was written."""
    write_all, open_private, open_path = stored.write_all, stored.open_private, Path.open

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

    def remember(file):
        """So that a kill closes it, as a real one does."""
        if world.acting:
            world.acting.files.add(file)
        return file

    def open_privately(path):
        file = remember(open_private(path))
        if world.acting and path.name == "journal":
            world.acting.folders.add(path.parent)
        return file

    def open_ordinarily(path, *arguments, **more):
        return remember(open_path(path, *arguments, **more))

    replacements = {"write_all": write, "sync": sync, "sync_folder": sync, "open_private": open_privately}
    with ExitStack() as stack:
        for name, replacement in replacements.items():
            stack.enter_context(patch.object(stored, name, guarded(replacement)))
        for name in ("link", "rename", "replace", "rmdir", "unlink"):
            stack.enter_context(patch.object(os, name, guarded(getattr(os, name))))
        stack.enter_context(patch.object(Path, "open", open_ordinarily))
        yield

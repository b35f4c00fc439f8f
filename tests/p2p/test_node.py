import errno
from queue import SimpleQueue

from p2p.config import Control, NodeConfig
from p2p.errors import InternalError, OutOfFiles
from p2p.node import Node
from p2p.storage.home import Home

CARD = "7-wasabi"


def problem_of(run, folder):
    notices = SimpleQueue()
    Node(NodeConfig(Home(folder), "Ola", Control.PROGRAM), notices.put, run).wait()
    return notices.get().problem


def test_an_internal_error_names_the_log_which_has_the_traceback_and_not_the_values(tmp_path, caplog):
    def choose_badly(node):
        try:
            {}[CARD]
        except KeyError as error:
            raise RuntimeError(CARD) from error

    problem = problem_of(choose_badly, tmp_path)
    assert isinstance(problem, InternalError)
    assert str(tmp_path.resolve() / "nodealer.log") in str(problem)
    assert all(word in caplog.text for word in ("choose_badly", "KeyError", "RuntimeError"))
    assert CARD not in caplog.text


def test_running_out_of_files_is_not_called_a_fault_of_ours(tmp_path):
    def run_out(node):
        raise OSError(errno.EMFILE, "Too many open files")

    assert isinstance(problem_of(run_out, tmp_path), OutOfFiles)

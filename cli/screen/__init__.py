"""The full-screen interface. Each way in returns an exit status, and prints its last words once the screen is gone."""

from collections.abc import Callable
from pathlib import Path

from cli import console
from cli.screen.app import App
from cli.screen.join import JoinPage
from cli.screen.kit.shell import Shell
from cli.screen.menu import MenuPage
from cli.screen.navigator import Navigator
from cli.screen.replay import ReplayPage
from cli.settings import Settings
from cli.text.sentences import describe_ending
from engine.contract import Seat
from p2p.config import NodeConfig
from p2p.judge.verify import Report
from p2p.node import Node, Tell


def run_menu(config: NodeConfig, settings: Settings) -> int:
    app = App(config, settings)
    return app.run(lambda: app.shell.open(MenuPage(app)), forgiving=True)


def run_table(opener: Callable[[Tell], Node], config: NodeConfig, settings: Settings) -> int:
    app = App(config, settings)
    return app.run(lambda: Navigator(app, opener))


def run_join(config: NodeConfig, settings: Settings, code: str | None) -> int:
    app = App(config, settings)
    return app.run(lambda: app.shell.open(JoinPage(app, code)))


def run_replay(report: Report, seat: Seat | None, transcript: Path) -> int:
    shell = Shell()
    status = shell.run(lambda: shell.open(ReplayPage(shell, report, seat)))
    console.show(*describe_ending(report, transcript, report.moments))
    return status

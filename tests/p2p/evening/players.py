"""The people in the simulator. They know only what their screens have shown, and they answer when they are asked."""

from dataclasses import replace

from p2p import commands
from p2p.config import Control, NodeConfig, TableConfig
from p2p.invitation import SavedInvitation
from p2p.notices import Asked, AskOver, Finished, Lent, LobbyChanged, Remark, Shelved, Started, Stopped, TallyChanged
from tests.p2p.evening.process import Process


class Player:
    def __init__(self, world, name):
        self.world, self.name = world, name
        self.notices = []  # of their present run
        self.dawdles = False
        self.asked = None
        self.seated = None  # the `Started` of a game whose end they have not been told

    def latest(self, kind):
        return next((notice for notice in reversed(self.notices) if isinstance(notice, kind)), None)

    def all(self, kind):
        return [notice for notice in self.notices if isinstance(notice, kind)]

    @property
    def lobby(self):
        return self.latest(LobbyChanged)

    @property
    def tally(self):
        return self.latest(TallyChanged)

    @property
    def remarks(self):
        return [str(remark.text) for remark in self.all(Remark)]

    def tell(self, notice):
        for listener in self.world.listeners:
            listener(self, notice)
        self.notices.append(notice)
        match notice:
            case Started():
                self.seated = notice
            case Asked():
                self.asked = notice
                self._think()
            case AskOver() | Stopped():
                self.asked = None
            case Finished() | Shelved():
                self.seated = self.asked = None

    def play_on(self):
        self.dawdles = False
        self._think()

    def _think(self):
        self.world.later(self.world.noise.uniform(*self.world.thinking), self._answer, self.asked)

    def _answer(self, asked):
        if asked and asked is self.asked and not self.dawdles:
            if self.process.is_asleep:
                self._think()
            else:
                self.send(commands.Answer(asked, self.world.choose(asked.view)))


class Owner(Player):
    """A person at a terminal. Two of them may share a computer and its home."""

    def __init__(self, world, name, computer, *, control=Control.PERSON, sits_out=False, transcript=None):
        super().__init__(world, name)
        self.computer, self.control, self.sits_out, self.transcript = computer, control, sits_out, transcript
        self.process, self.guests, self.invitation = None, [], None
        self.has_left = False  # for good, which ends an invitation, and has made no new one since
        self.folders = set()  # of the games that their terminal has held

    @property
    def home(self):
        return self.computer.home

    @property
    def is_running(self):
        return bool(self.process and self.process.is_running)

    def host(self, rules=None, options=None, **table):
        rules = rules or self.world.rules
        self._start(sits_out=self.sits_out).host(TableConfig(rules, self.world.options(rules, options), **table))
        return self

    def join(self, host):
        """One who comes only to watch takes up no seats. So a player who has given theirs up still joins to play."""
        played_on = any(guest.seated and self.name in guest.seated.header.names for guest in self.guests)
        self._start(sits_out=self.sits_out and not (self.seated or played_on)).join(host.process.address)
        return self

    def resume(self, transcript=None, peers=()):
        self._start(sits_out=False).resume(transcript, peers)
        return self

    def send(self, command):
        self.sits_out = command.out if isinstance(command, commands.SitOut) else self.sits_out
        self.has_left |= isinstance(command, commands.Leave)
        self.process.obey(None, command)

    def lend(self, name):
        if not self.invitation:
            self.invitation = SavedInvitation("0.0.0.0", 7456, False, f"token of {self.name}", "code", "television")
        self.send(commands.KeepInvitation(self.invitation))
        self.guests.append(guest := Guest(self.world, name, self, self.world.noise.randbytes(8).hex()))
        guest.connect()
        return guest

    def tell(self, notice):
        super().tell(notice)
        if isinstance(notice, Lent):
            if self.has_left and notice.guests and not notice.invitation:  # a real front end then makes a new one
                self.world.later(0, self._invite_again, self.process)
            for guest in self.guests:
                if guest.id in notice.guests:
                    self.world.later(0.2, guest.reconnect, self.process)

    def _invite_again(self, process):
        if process.is_running and self.has_left:
            self.has_left, self.invitation = False, replace(self.invitation, token=f"new {self.invitation.token}")
            process.obey(None, commands.KeepInvitation(self.invitation))

    def _start(self, *, sits_out):
        assert not self.is_running
        is_shared = sum(each.computer is self.computer for each in self.world.owners) > 1
        config = NodeConfig(
            self.home, self.name, self.control, transcript=self.transcript, name_is_given=is_shared, sits_out=sits_out
        )
        self.notices, self.asked = [], None
        self.process = Process(self.world, self.computer, config, self.tell, self.folders)
        return self.process


class Guest(Player):
    """A phone's player. Their page calls again by itself once the lender has their seat back."""

    def __init__(self, world, name, lender, id):
        super().__init__(world, name)
        self.lender, self.id, self.process = lender, id, None

    @property
    def home(self):
        return self.lender.home.guest(self.id)

    @property
    def is_running(self):
        return bool(self.process and self.process.is_running and not self.latest(Stopped))

    def connect(self):
        process = self.lender.process

        def tell(notice):
            if process.is_running:
                self.tell(notice)

        self.notices, self.asked, self.process = [], None, process
        self.send(commands.Lend(self.name, tell))

    def reconnect(self, process):
        if process is not self.process and process.is_running:
            self.connect()

    def send(self, command):
        self.process.obey(self.id, command)

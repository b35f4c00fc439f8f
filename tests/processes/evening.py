"""Three games in one room of real processes, with every mishap that an evening is meant to survive."""

from collections import Counter
from pathlib import Path

from tests.processes.nodes import SHORT


def play_an_evening(room, places=((),) * 5):
    def enter(place, name, *arguments):
        return room.sit(*arguments, "--stay", "--name", name, "--code", "tango-panda", inside=places[place])

    def start(game, option, number):
        for order in (f"game {game}", f"set {option}", "set first=Ewa"):
            ola.say(order)
        ewa.play(0)
        ola.say("start")
        return ewa.expect("start", number)

    ola = enter(0, "Ola", "host", *SHORT["spicy"], "--players", 3, "--set", "first=Jan").play()
    address = ola.expect("listening")["address"]
    jan = enter(1, "Jan", "join", address)
    jan.expect("lobby")
    ewa = enter(2, "Ewa", "join", address).play()

    # The table waits for Jan, while a latecomer and a watcher come in. Then Jan steps away.
    jan.expect("ask")
    adam, wera = enter(3, "Adam", "join", address).play(), enter(4, "Wera", "watch", address)
    assert adam.expect("start")["seat"] is wera.expect("start")["seat"] is None
    jan.say("away easy")
    ewa.expect("lobby", away=["Jan"])
    for node in (ola, jan, ewa, adam, wera):
        node.expect("tally", games=1)
    jan.say("back")
    jan.play()

    # Ewa is killed in a game of the other kind, and resumes.
    asks = len(ewa.of_type("ask"))
    assert start("ginny-o", "stall-rounds=1", 2)["players"] == ["Ola", "Jan", "Ewa", "Adam"]
    ewa.expect("ask", asks + 1)
    ewa.kill()
    before, ewa = ewa, room.resume(ewa, "--stay", inside=places[2]).play()
    for node in (ola, jan, ewa, adam, wera):
        node.expect("tally", games=2)

    # The host is killed for good. The others vote her out, and the room goes on.
    asks = len(ewa.of_type("ask"))
    start("spicy", "worlds-end=9", 2)
    ewa.expect("ask", asks + 1)
    ola.kill()
    survivors = jan, ewa, adam, wera
    for node in survivors[:3]:
        node.expect("waiting", unreachable=[0])
        node.say("drop Ola")
    ewa.expect("event", event="went-out")
    ewa.play()
    tallies = [node.expect("tally", games=3) for node in survivors]
    wera.expect("lobby", host="Jan", players=["Jan", "Ewa", "Adam"], in_game=False)

    paths = [[line["transcript"] for line in node.of_type("end")] for node in (jan, adam, wera)]
    paths.append([line["transcript"] for node in (before, ewa) for line in node.of_type("end")])
    wins = Counter(dict.fromkeys(("Ola", "Jan", "Ewa", "Adam"), 0))
    for copies in zip(*paths, strict=True):
        assert len({Path(path).read_bytes() for path in copies}) == 1
        report = room.verify(copies[0])
        assert report["verdict"] == "valid"
        wins.update(report["players"][seat] for seat in report["winners"])
    assert tallies == [{"type": "tally", "games": 3, "wins": dict(wins)}] * 4

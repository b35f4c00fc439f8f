"""A small LAN of network namespaces. Each lives only as long as a process of ours, so nothing is left behind."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


class Lan:
    def __init__(self, hosts, *, delay=0.0, loss=0.0):
        if sys.platform != "linux":
            pytest.skip("only Linux has network namespaces")
        self._processes = []
        self._user = () if os.geteuid() == 0 else ("--user", "--preserve-credentials")
        try:
            self.switch = self._namespace((), *(("--map-root-user",) if self._user else ()))
            self.hosts = [self._namespace(self.switch) for _ in range(hosts)]
            self._wire_slowly(delay, loss) if delay else self._wire()
        except (OSError, subprocess.SubprocessError) as error:
            self.close()
            skip_outside_ci(f"cannot make network namespaces here: {error}")

    @staticmethod
    def address(host):
        return f"10.77.0.{host + 1}"

    def run(self, inside, command):
        subprocess.run([*inside, *command.split()], check=True, capture_output=True, env=_with_sbin())

    def set_cable(self, host, state):
        self.run(self.switch, f"ip link set port{host} {state}")

    def drop(self, host, rule):
        """Incoming packets that match an nftables rule."""
        try:
            self.run(self.hosts[host], "nft add table inet test")
        except (OSError, subprocess.SubprocessError) as error:
            skip_outside_ci(f"cannot filter packets here, which needs nftables: {error}")
        self.run(self.hosts[host], "nft add chain inet test input { type filter hook input priority 0 ; }")
        self.run(self.hosts[host], f"nft add rule inet test input {rule} drop")

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()

    def _keep(self, *command):
        """Starts a process that prints a line when it is ready, and ends when we do."""
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._processes.append(process)
        if not process.stdout.readline():
            raise OSError(f"{command[0]} failed")
        return process

    def _namespace(self, inside, *options):
        holder = self._keep(*inside, "unshare", "--net", *options, "sh", "-c", "echo; exec cat")
        return ("nsenter", f"--target={holder.pid}", "--net", *self._user)

    def _wire(self):
        self.run(self.switch, "ip link add name lan up type bridge mcast_snooping 0")
        for host in range(len(self.hosts)):
            self.run(self.switch, f"ip link add port{host} up master lan type veth peer name eth{host}")
            self._plug(host)

    def _wire_slowly(self, delay, loss):
        hub = Path(__file__).with_name("slow_hub.py")
        self._keep(*self.switch, sys.executable, hub, str(len(self.hosts)), str(delay), str(loss))
        for host in range(len(self.hosts)):
            self._plug(host)

    def _plug(self, host):
        inside = self.hosts[host]
        self.run(self.switch, f"ip link set eth{host} netns {inside[1].partition('=')[2]}")
        self.run(inside, f"ip address add {self.address(host)}/24 dev eth{host}")
        self.run(inside, f"ip link set eth{host} up")
        self.run(inside, "ip link set lo up")


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def _with_sbin():
    return os.environ | {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}

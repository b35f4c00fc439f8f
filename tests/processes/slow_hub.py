"""An Ethernet hub that delays every frame and loses some, for kernels with no netem.

python slow_hub.py PORTS DELAY LOSS makes the tap devices eth0, eth1, … and runs until its input closes.
"""

import fcntl
import os
import struct
import sys
from collections import deque
from contextlib import suppress
from random import Random
from select import select
from time import monotonic

TUNSETIFF, TAP_WITHOUT_PREFIX = 0x400454CA, 0x1002


def main(ports, delay, loss):
    taps, dice, travelling = [], Random(0), deque()
    for port in range(ports):
        taps.append(os.open("/dev/net/tun", os.O_RDWR))
        fcntl.ioctl(taps[-1], TUNSETIFF, struct.pack("16sH22x", b"eth%d" % port, TAP_WITHOUT_PREFIX))
    print(flush=True)
    while True:
        ready, _, _ = select([0, *taps], [], [], max(0, travelling[0][0] - monotonic()) if travelling else None)
        if 0 in ready:
            return
        for tap in ready:
            frame = os.read(tap, 65536)
            travelling.extend((monotonic() + delay, to, frame) for to in taps if to != tap and dice.random() >= loss)
        while travelling and travelling[0][0] <= monotonic():
            with suppress(OSError):  # the device is not up yet
                os.write(*travelling.popleft()[1:])


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]))

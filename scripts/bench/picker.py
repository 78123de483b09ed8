"""The picker, in a real terminal."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time

from machine import RELAY, Machine


def times(machine: Machine, rounds: int) -> tuple[float, float]:
    """The median seconds to the first frame, and the slowest echo of a key while searches run."""
    frames, keys = zip(*(_open_and_search(machine) for _ in range(rounds)), strict=True)
    return statistics.median(frames), max(keys)


def _open_and_search(machine: Machine) -> tuple[float, float]:
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))

    def seconds_until(text: str, started: float) -> float:
        seen = b""
        while text.encode() not in seen:
            assert select.select([master], [], [], 10)[0], seen
            seen += os.read(master, 1 << 16)
        return time.perf_counter() - started

    def echo(key: str) -> float:
        time.sleep(0.015)
        started = time.perf_counter()
        os.write(master, key.encode())
        return seconds_until(key, started)

    started = time.perf_counter()
    picker = subprocess.Popen(
        [RELAY, "list"], stdin=slave, stdout=slave, stderr=slave, cwd=machine.project, env=machine.environment
    )
    first_frame = seconds_until("keys", started)
    os.write(master, b"/")
    slowest_key = max(echo(key) for key in "ÀÉÎÕÜ")
    picker.kill()
    picker.wait()
    os.close(master)
    os.close(slave)
    return first_frame, slowest_key

"""However a command ends, it leaves no process and no draft of its output."""

import os
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import pytest

SCRIPTS = Path(sysconfig.get_path("scripts"))
ADD = Path(__file__).parent.parent / "examples" / "add_tosa.mlir"
SIGNALS = [signal.SIGKILL, signal.SIGTERM, signal.SIGINT]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def running_in(session):
    names = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            name, _, fields = path.read_text().rpartition(")")
            state, _, _, owner, *_ = fields.split()
            names += [name.partition("(")[2]] if int(owner) == session and state != "Z" else []
    return names


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def interrupt(command, number, is_ready):
    process = subprocess.Popen(command, start_new_session=True)
    try:
        wait_until(lambda: is_ready(running_in(process.pid)))
        process.send_signal(number)
        assert process.wait() != 0
        wait_until(lambda: not running_in(process.pid))
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("number", SIGNALS)
def test_a_waiting_pattern_compiler_ends_with_the_command(tmp_path, number):
    os.mkfifo(pipe := tmp_path / "slow.pdll")
    writers = []

    def is_being_read(_):
        with suppress(OSError):
            writers.append(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        return writers

    interrupt([SCRIPTS / "pydps-opt", ADD, "--pdll", pipe], number, is_being_read)
    os.close(writers[0])


@pytest.mark.parametrize("number", SIGNALS)
def test_an_endless_program_ends_with_its_check(tmp_path, number):
    path = tmp_path / "endless.mlir"
    path.write_text("func.func @main() { cf.br ^again\n^again: cf.br ^again }")
    interrupt([SCRIPTS / "pydps", "check", path, path], number, lambda names: len(names) > 1)


@pytest.mark.parametrize("number", SIGNALS)
def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path, number):
    script = """import time
from pydps._cli.session import Session
from pydps._cli.main import opt_main
Session._print = lambda *_: time.sleep(600)
opt_main()"""
    (tmp_path / "out").write_text("precious")
    command = [sys.executable, "-c", script, ADD, "-o", tmp_path / "out"]
    interrupt(command, number, lambda _: len(os.listdir(tmp_path)) == 2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "precious"}


@pytest.mark.parametrize("words", [("pydps", "check", ADD), ("pydps-opt", "--help")])
def test_a_full_device_gives_a_message(words):
    with open("/dev/full", "w") as full:
        command = [SCRIPTS / words[0], *words[1:]]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 3
    assert done.stderr == "error: cannot read or write: No space left on device\n"

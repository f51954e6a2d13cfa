"""`pydps-opt` as a command: its habits, and whatever file it is given."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import pydps

ROOT = Path(__file__).parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))
ADD = ROOT / "examples" / "add_tosa.mlir"
BERT = ROOT / "benchmarks" / "corpus" / "bert.mlir"


def opt(*arguments, stdin=b"", status=0, command=("pydps-opt",)):
    words = [SCRIPTS / command[0], *command[1:], *arguments]
    done = subprocess.run(words, input=stdin, capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    assert b"Traceback" not in done.stderr
    return done.stdout, done.stderr.decode()


@pytest.fixture(scope="module")
def expected():
    return opt(ADD)[0]


def test_every_way_to_name_the_input_and_the_output(expected, tmp_path):
    assert expected.decode().strip() == pydps.optimize(ADD).ir.strip()
    assert opt("-", stdin=ADD.read_bytes())[0] == expected
    assert opt(stdin=ADD.read_bytes(), command=("pydps", "opt"))[0] == expected
    path = tmp_path / "with space é.mlir"
    path.write_bytes(ADD.read_bytes())
    assert opt(path, "-o", path) == (b"", "")
    assert path.read_bytes() == expected


def test_only_ir_goes_to_stdout(expected, tmp_path):
    flags = ["--explain=all", "--stats", "-mlir-timing", "--mlir-print-ir-after-all"]
    stdout, stderr = opt(*flags, "--json", tmp_path / "r.json", ADD)
    assert stdout == expected
    for part in ("remark: allocation", "bytes copied", "Wall Time", "IR Dump After bufferize"):
        assert part in stderr
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["schema_version"] == 1
    assert "pydps.result = 0" in report["functions"][0]["signature"]


def test_explain_does_not_take_the_file_for_its_value(expected):
    assert opt("--explain", ADD)[0] == expected


def test_a_networks_explanation_fits_a_screen():
    _, remarks = opt(BERT, "--explain", "-o", os.devnull)
    assert len(remarks.splitlines()) < 50
    assert re.search(r"note: likewise \d{3} more allocations", remarks)


def test_printing_flags_and_bytecode(expected):
    generic, _ = opt(ADD, "--mlir-print-op-generic", "--mlir-print-debuginfo")
    assert b'"func.func"' in generic
    assert b'add_tosa.mlir":2:10' in generic
    assert opt(stdin=generic)[0] == expected
    bytecode, _ = opt(ADD, "--emit-bytecode")
    assert bytecode.startswith(b"ML\xefR")
    assert opt(stdin=bytecode)[0] == expected
    assert "cut off" in opt(stdin=bytecode[: len(bytecode) // 2], status=1)[1]


def test_a_bad_piece_does_not_hide_the_good_ones(tmp_path):
    pieces = ADD.read_bytes() + b"// -----\nfunc.func @bad(\n// -----\n" + ADD.read_bytes()
    stdout, stderr = opt("--split-input-file", stdin=pieces, status=1)
    assert stdout.count(b"pydps.result") == 2
    assert re.match(r"<stdin>:6:\d+: error:", stderr)
    opt("--split-input-file", "-o", tmp_path / "out", stdin=pieces, status=1)
    assert not (tmp_path / "out").exists()


def test_help_and_version_answer_without_mlir():
    script = """import sys
from pydps._cli.main import opt_main
sys.argv = ["pydps-opt", "--help"]
try: opt_main()
finally: print("mlir" in sys.modules)"""
    text = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "Examples:" in text
    assert text.endswith("False\n")
    assert pydps.__version__.encode() in opt("--version")[0]


def test_a_plain_run_starts_without_jinja_or_the_scheduler():
    script = "import sys, pydps._cli.session; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pydps.pipeline" in loaded
    assert not {"jinja2", "pydps._scheduling"} & set(loaded)


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [SCRIPTS / "pydps-opt", BERT], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.read(1)
    process.stdout.close()
    assert process.stderr.read() == b""
    assert process.wait() == 128 + signal.SIGPIPE


def test_progress_shows_on_a_terminal_and_ctrl_c_ends_quietly(tmp_path):
    """The patterns come from a pipe that nobody writes, so the run waits in that stage."""
    os.mkfifo(tmp_path / "slow.pdll")
    terminal, stderr = pty.openpty()
    command = [SCRIPTS / "pydps-opt", ADD, "--pdll", tmp_path / "slow.pdll", "-o", tmp_path / "out"]
    process, shown = subprocess.Popen(command, stderr=stderr), b""
    while b"pydps: user patterns" not in shown:
        shown += os.read(terminal, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 128 + signal.SIGINT
    os.write(stderr, b"end")
    while not shown.endswith(b"end"):
        shown += os.read(terminal, 1000)
    assert re.fullmatch(rb"(\r\x1b\[K(pydps: [a-z ]+\(\d+ s\))?)*end", shown)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_crlf_and_any_unicode_encoding(encoding):
    text = "// größe 大小\n" + ADD.read_text().replace("@add", '@"añadir"')
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert pydps.optimize(saved).ir == pydps.optimize(text).ir
    assert "pydps.result" in pydps.optimize(saved).ir


def test_an_empty_file_is_an_empty_module():
    assert opt()[0].split() == [b"module", b"{", b"}"]


def test_a_modules_own_transform_sequences_are_kept_and_not_run():
    sequence = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        transform.debug.emit_remark_at %root, "ran" : !transform.any_op
        transform.yield
      }
    }"""
    stdout, stderr = opt(stdin=(ADD.read_text() + sequence).encode())
    assert b"pydps.result" in stdout
    assert b"emit_remark_at" in stdout
    assert stderr == ""


def test_weights_come_out_byte_for_byte():
    blob = "0x04000000" + os.urandom(4096).hex().upper()
    program = f"""
    func.func @main(%x: tensor<1024xf32>) -> tensor<1024xf32> {{
      %w = arith.constant dense_resource<w> : tensor<1024xf32>
      %elided = arith.constant dense_resource<__elided__> : tensor<1024xf32>
      %y = arith.addf %x, %w : tensor<1024xf32>
      %z = arith.mulf %y, %elided : tensor<1024xf32>
      return %z : tensor<1024xf32>
    }}
    {{-# dialect_resources: {{ builtin: {{ w: "{blob}" }} }} #-}}"""
    output = opt(stdin=program.encode())[0].decode()
    assert f'w: "{blob}"' in output
    assert "dense_resource<__elided__>" in output
    assert "memref.alloc" not in output


BAD_INPUTS = {
    "syntax": (b"func.func @f( {", r"in.mlir:1:\d+: error:"),
    "invalid": (b"func.func @f() -> f32 {\n  return\n}", r"in.mlir:2:3: error: 'func.return'"),
    "random bytes": (bytes(range(256)) * 8, "neither MLIR text nor MLIR bytecode"),
    "unregistered": (b'"my.op"() : () -> ()', "allow-unregistered-dialect"),
    "brackets": (b"module {" * 100_000, "nest deeper than the limit"),
    "regions": (
        b"func.func @f(%c: i1) {" + b"scf.if %c {\n" * 300 + b"}" * 300 + b"return }",
        r"in.mlir:\d+:\d+: error: regions nest deeper than the limit",
    ),
    "no lowering": (
        b"""func.func @f(%a: tensor<*xf32>) -> f32 {
          %0 = tosa.abs %a : (tensor<*xf32>) -> tensor<*xf32>
          %1 = tensor.cast %0 : tensor<*xf32> to tensor<f32>
          %2 = tensor.extract %1[] : tensor<f32>
          return %2 : f32 }""",
        r"in.mlir:2:\d+: error: failed to legalize",
    ),
}


@pytest.mark.parametrize("name", BAD_INPUTS)
def test_bad_input_gets_a_message_and_leaves_the_output_alone(name, tmp_path):
    content, message = BAD_INPUTS[name]
    (tmp_path / "in.mlir").write_bytes(content)
    (tmp_path / "out.mlir").write_text("precious")
    assert re.search(message, opt(tmp_path / "in.mlir", "-o", tmp_path / "out.mlir", status=1)[1])
    assert (tmp_path / "out.mlir").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2


def test_paths_that_cannot_be_read_or_written(tmp_path):
    assert "No such file" in opt(tmp_path / "missing", status=1)[1]
    assert "Is a directory" in opt(tmp_path, status=1)[1]
    assert "cannot write" in opt(ADD, "-o", tmp_path / "missing" / "out", status=1)[1]
    assert "cannot write" in opt(ADD, "-o", tmp_path / "out", "--json", tmp_path, status=1)[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("other", ["in.mlir", "out.mlir"])
def test_the_json_report_replaces_neither_program(other, tmp_path):
    source = tmp_path / "in.mlir"
    source.write_bytes(ADD.read_bytes())
    _, stderr = opt(source, "-o", tmp_path / "out.mlir", "--json", tmp_path / other, status=1)
    assert "--json" in stderr
    assert source.read_bytes() == ADD.read_bytes()


def test_an_abort_inside_mlir_names_the_stage(tmp_path):
    script = """import os, sys
import pydps._passes.bufferize.one_shot as stage
from pydps._cli.main import opt_main
stage.run_script = lambda *_, **__: os.abort()
opt_main()"""
    (tmp_path / "out").write_text("precious")
    command = [sys.executable, "-c", script, ADD, "-o", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3
    assert "SIGABRT in the stage 'bufferize'" in done.stderr
    assert (tmp_path / "out").read_text() == "precious"

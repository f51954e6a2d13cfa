"""`pydps report`, and its page in headless Chromium with a real pointer and keyboard."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pydps._cli.session import Session
from pydps._frontends.source import Source
from pydps._mlir.diagnostics import Position
from pydps._report.excerpts import read_excerpts
from pydps._report.html import render_page
from pydps._report.values import Buffer, Decision, FunctionReport, Note, Report, Totals

PYDPS = [sys.executable, "-c", "from pydps._cli.main import main; main()"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}<!--"
KEY_CODES = {"Tab": 9, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    """Speaks the DevTools protocol, which Chromium reads on descriptor 3 and answers on 4."""

    def __init__(self, program, profile):
        flags = [
            "--headless",
            "--no-sandbox",  # It cannot start as root otherwise.
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
        ]
        self._process = subprocess.Popen(
            ["bash", "-c", 'exec "$@" 3<&0 4>&1 </dev/null &>/dev/null', "-", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._unread, self._session, self.events = b"", {}, []

    def start(self):
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        with self._process:
            os.killpg(self._process.pid, signal.SIGKILL)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while "id" not in (message := self._receive()):
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 60)[0], "the browser hangs"
            chunk = os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, "the browser has ended"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        self.events.append(message := json.loads(text))
        assert message.get("method") != "Page.javascriptDialogOpening", "the input ran as a script"
        return message

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path, width=1100, height=1000, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.innerText"):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map(e => {expression})")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def settle(self):
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def point(self, x, y):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def hover(self, selector, number=0):
        element = f"document.querySelectorAll({json.dumps(selector)})[{number}]"
        self.evaluate(f"{element}.scrollIntoView({{block: 'nearest', inline: 'nearest'}})")
        self.settle()
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.point(**middle)
        return middle

    def click(self, selector, number=0):
        at = self.hover(selector, number)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def press(self, key):
        for kind in ("rawKeyDown", "keyUp"):
            code = KEY_CODES[key]
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)
        self.settle()

    def tip(self):
        """The lines of the tooltip, if it is shown."""
        is_shown = self.each("#tip", "e.checkVisibility()")[0]
        return self.each("#tip > *", "e.textContent") if is_shown else None

    def fits_the_window(self):
        return self.each("html", "e.scrollWidth <= e.clientWidth")[0]


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip(f"needs a browser: none of {', '.join(BROWSERS)} is on PATH")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    try:
        browser.start()
        yield browser
    finally:
        browser.close()


@pytest.fixture
def browser(chromium):
    """No page may raise an error, break its own policy, or load anything but itself."""
    yield chromium
    chromium.settle()
    assert chromium.seen("Runtime.exceptionThrown", "Log.entryAdded") == []
    assert len(chromium.seen("Network.requestWillBeSent")) == 1


# @main keeps a copy, since %a is overwritten while %t is still needed.
PROGRAM = """\
func.func @main(%a: memref<256xf32>, %v: f32) -> memref<256xf32> {
  %t = memref.alloc() : memref<256xf32>
  memref.copy %a, %t : memref<256xf32> to memref<256xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<256xf32>)
  %wide = memref.alloc() : memref<4x256xf32>
  linalg.broadcast ins(%t : memref<256xf32>) outs(%wide : memref<4x256xf32>) dimensions = [0]
  %r = memref.alloc() : memref<256xf32>
  linalg.fill ins(%v : f32) outs(%r : memref<256xf32>)
  linalg.reduce { arith.addf } ins(%wide : memref<4x256xf32>) outs(%r : memref<256xf32>)
    dimensions = [0]
  memref.dealloc %wide : memref<4x256xf32>
  memref.dealloc %t : memref<256xf32>
  return %r : memref<256xf32>
}
"""


def run(*arguments, cwd, **options):
    command = [*PYDPS, "report", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, **options)


def page_of(directory, program, *flags, name="in.mlir"):
    (directory / name).parent.mkdir(exist_ok=True)
    (directory / name).write_text(program)
    done = run(name, *flags, "-o", "report.html", cwd=directory)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return directory / "report.html"


def page_made_in_process(directory, program):
    source = Source("in.mlir", program.encode())
    path = directory / "report.html"
    path.write_bytes(render_page(Session({}).rewrite(source)[1], source, []).encode())
    return path


def page_showing(directory, functions=(), decisions=(), notes=(), flags=()):
    before = Totals.of_module([function.before for function in functions])
    after = Totals.of_module([function.after for function in functions])
    report = Report(before, after, tuple(functions), tuple(decisions), tuple(notes))
    path = directory / "report.html"
    path.write_bytes(render_page(report, Source("in.mlir", b""), flags).encode())
    return path


def function_with(buffers, name="f", signature="() -> ()"):
    ends = [buffer.offset + buffer.bytes for buffer in buffers if buffer.offset is not None]
    after = Totals(workspace_bytes=max(ends, default=0), lower_bound_bytes=max(ends, default=0))
    return FunctionReport(name, signature, Totals(), after, tuple(buffers), tuple(buffers))


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    return page_of(tmp_path_factory.mktemp("planned"), PROGRAM, "--workspace")


def test_the_figures_and_the_signature(browser, planned):
    browser.open(planned)
    assert browser.each("#figures tr", "[...e.cells].map(cell => cell.innerText)") == [
        ["", "allocs", "copies", "bytes copied", "peak heap", "workspace", "lower bound"],
        ["before", "3", "1", "1.0 KiB", "6.0 KiB", "\N{EN DASH}", "\N{EN DASH}"],
        ["after", "0", "1", "1.0 KiB", "0 B", "5.0 KiB", "5.0 KiB"],
    ]
    assert "memref<5120xi8> {pydps.workspace}" in browser.each(".signature")[0]
    assert browser.each("#command") == ["pydps report in.mlir --workspace"]


def test_before_and_after_are_drawn_to_one_scale(browser, planned):
    browser.open(planned)
    [before], [after] = browser.boxes("path.before"), browser.boxes("path.placed")
    assert before["height"] > 50
    assert after["height"] / before["height"] == pytest.approx(5 / 6, abs=0.01)
    for line in (".live .size", ".live .bound"):
        assert browser.boxes(line)[0]["bottom"] == pytest.approx(after["top"], abs=1)
    assert browser.each(".legend > span") == ["workspace 5.0 KiB", "lower bound 5.0 KiB"]


def test_hover_and_focus_show_type_size_and_source_line(browser, planned):
    browser.open(planned)
    assert browser.tip() is None
    browser.hover(".buffer", 1)
    type_, extent, position, line = hovered = browser.tip()
    assert (type_, position) == ("memref<4x256xf32>", "in.mlir:5:11")
    assert extent.startswith("4.0 KiB at offset ")
    assert line == "%wide = memref.alloc() : memref<4x256xf32>"
    browser.point(0, 0)
    assert browser.tip() is None

    browser.each(".function > summary", "e.focus()")
    browser.press("Tab")
    assert browser.tip()[3] == "%t = memref.alloc() : memref<256xf32>"
    browser.press("ArrowRight")
    assert browser.tip() == hovered
    browser.press("Escape")
    assert browser.tip() is None


def test_a_kept_copy_has_its_reason_blocker_and_remedy(browser, planned):
    browser.open(planned)
    assert browser.each("article h3") == ["1 copy, 1.0 KiB overwritten"]
    why, remedy = browser.each("article dd")
    assert "is overwritten while" in why
    assert remedy.startswith("overwrite it later")
    assert browser.each("article li > .place")[0].startswith("in.mlir:3:3 memref.copy %a, %t")
    assert browser.each(".blocker")[0].startswith("it is overwritten here\nin.mlir:4:3 linalg.fill")


def test_it_is_light_or_dark_and_fits_a_phone(browser, planned):
    colors = []
    for scheme in ("light", "dark"):
        browser.open(planned, width=380, scheme=scheme)
        assert browser.fits_the_window()
        colors += browser.each("body", "getComputedStyle(e).backgroundColor")
    assert colors == ["rgb(255, 255, 255)", "rgb(20, 23, 28)"]


def test_without_a_workspace_it_names_the_flag(browser, tmp_path):
    browser.open(page_made_in_process(tmp_path, PROGRAM))
    assert browser.each(".buffer, .size") == []
    assert browser.boxes("path.heap")[0]["height"] > 50
    assert browser.each(".function .empty")[0].startswith("No workspace. With --workspace")
    assert browser.each("article h3") == [
        "2 allocations, 5.0 KiB intermediate",
        "1 copy, 1.0 KiB overwritten",
    ]
    assert browser.each("article li > b") == ["4.0 KiB", "1.0 KiB", "1.0 KiB"]


def test_a_schedule_shows_the_peak_the_obstacle_and_the_moves(browser, tmp_path):
    program = (Path(__file__).parent / "lit/schedule/Inputs/two_layers.mlir").read_text()
    browser.open(page_of(tmp_path, program, "--minimize-memory"))
    peak, obstacle, moves = browser.each("#schedule article")
    assert "Live at the peak" in peak
    assert "What stops the next step" in obstacle
    assert "linalg.matmul ins(%active, %down" in moves
    assert "from 8.0 KiB to 4 B" in browser.each("#schedule p")[0]
    assert "Live bytes without the schedule" in browser.each(".function")[0]


def test_an_empty_input_still_makes_a_page(browser, tmp_path):
    browser.open(page_made_in_process(tmp_path, ""))
    assert browser.each(".empty") == [
        "The input defines no function.",
        "No copy and no allocation stays.",
        "None.",
    ]


def test_buffers_of_no_size_or_no_place(browser, tmp_path):
    nothing = function_with([Buffer(0, 1, 0, "memref<0xf32>", None, 0)])
    on_heap = function_with([Buffer(0, 1, 4, "memref<f32>", None)])
    functions = [nothing, on_heap, function_with([])]
    browser.open(page_showing(tmp_path, functions, flags=["--workspace"]))
    browser.hover(".buffer")
    assert browser.tip()[2] == "unknown location"
    refused, no_buffers = browser.each(".function .empty")
    assert "no buffer here can go in one" in refused
    assert no_buffers.startswith("No heap buffer")


def assert_nothing_became_markup(browser):
    assert browser.each("img, [onerror]") == []
    assert len(browser.each("script")) == 1


def test_hostile_names_in_the_input_stay_text(browser, tmp_path):
    quoted, other_file = json.dumps(HOSTILE), json.dumps(f"{HOSTILE}.py")
    program = (
        PROGRAM.replace("@main", f"@{quoted}")
        .replace("<256xf32>\n  memref.copy", f"<256xf32> loc({other_file}:7:8)\n  memref.copy")
        .replace("<4x256xf32>\n  linalg.b", f"<4x256xf32> // {HOSTILE}\n  linalg.b")
        .replace("%v: f32", f"%v: f32 {{my.tag = {quoted}}}")
    )
    browser.open(page_of(tmp_path, program, "--workspace", name=HOSTILE))
    assert browser.each(".function h3") == [f"@{HOSTILE}"]
    assert browser.each("h1") == [Path(HOSTILE).name]
    assert "</script><img" in browser.each(".signature")[0]
    browser.hover(".buffer", 0)
    assert browser.tip()[2:] == [f"{HOSTILE}.py:7:8", ""]
    assert_nothing_became_markup(browser)
    browser.hover(".buffer", 1)
    assert browser.tip()[2] == f"{HOSTILE}:5:11"
    assert browser.tip()[3].endswith(f"// {HOSTILE}")
    assert_nothing_became_markup(browser)


def test_every_string_of_a_report_stays_text(browser, tmp_path):
    text, at = HOSTILE, Position(HOSTILE, 1, 1)
    function = function_with([Buffer(0, 1, 64, text, at, 0)], text, text * 20)
    decision = Decision("copy", False, text, at, text, 64, None, text, text, at, text, text)
    note = Note("left-on-tensors", text, at, f"{text}\u202e\udcff!")
    browser.open(page_showing(tmp_path, [function], [decision], [note], [text]))
    browser.hover(".buffer")
    assert browser.tip()[0] == text
    assert browser.each("article")[0].count(text) == 8
    assert browser.each("#notes li", "e.textContent.trim()")[0].startswith(f"{text}  !")
    assert_nothing_became_markup(browser)


def test_each_of_a_thousand_buffers_can_be_reached(browser, tmp_path):
    buffers = [
        Buffer(n, n + 3, 4096 >> n % 8, f"memref<{n}xi8>", Position("in.mlir", n, 1), n % 3 * 4096)
        for n in range(1000)
    ]
    path = page_showing(tmp_path, [function_with(buffers)])
    assert path.stat().st_size < 500_000
    browser.open(path)
    [area], boxes = browser.boxes(".workspace .area"), browser.boxes(".buffer")
    assert len(boxes) == 1000
    for buffer, box in zip(buffers, boxes, strict=True):
        assert box["width"] >= 2 and box["height"] >= 2
        assert box["x"] - area["x"] == pytest.approx(area["width"] * buffer.start / 1002, abs=0.1)
    assert boxes[0]["top"] == pytest.approx(boxes[1]["bottom"], abs=0.1)
    assert browser.fits_the_window()
    for number in (0, 503, 999):
        browser.hover(".buffer", number)
        assert browser.tip()[0] == f"memref<{number}xi8>"
        assert browser.boxes("#tip")[0]["right"] < 1100
    browser.point(boxes[503]["x"] + 1, boxes[503]["bottom"] - 7)
    assert browser.each(".buffer:hover") == []
    assert browser.tip() is not None, "a near miss should count"

    browser.click(".zoom button", 2)
    assert browser.boxes(".buffer")[0]["width"] == pytest.approx(16 * boxes[0]["width"], rel=0.02)
    assert browser.fits_the_window()
    browser.press("Tab")
    browser.press("End")
    browser.press("ArrowLeft")
    assert browser.tip()[0] == "memref<998xi8>"
    assert browser.boxes(":focus")[0]["right"] < 1100
    assert browser.each(".buffer[tabindex='0']", "e.ariaLabel") == ["memref<998xi8>"]


def test_many_functions_and_reasons_are_folded_largest_first(browser, tmp_path):
    sizes = range(1, 201)
    functions = [function_with([Buffer(0, 1, n, f"t{n}", None, 0)], f"f{n}") for n in sizes]
    decisions = [Decision("copy", False, "f", None, "t", n, reason=f"r{n}") for n in sizes]
    browser.open(page_showing(tmp_path, functions, decisions))
    assert browser.each(".function[open] h3") == ["@f200"]
    assert browser.each("html", "e.scrollHeight")[0] < 3000
    shown = [text for text in browser.each("article .tag") if text]
    assert shown == [f"r{n}" for n in range(200, 192, -1)]
    browser.click("#functions > .more > summary")
    browser.click(".function > summary", 150)
    browser.hover(".buffer", 150)
    assert browser.tip()[0] == "t50"


def test_excerpts_come_only_from_the_input_and_are_short(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private\n")
    source = Source("in.mlir", b"  first\r\n" + b"w" * 5000 + b" op " + b"w" * 5000)
    first, long = Position("in.mlir", 1, 3), Position("in.mlir", 2, 5002)
    outside = [
        None,
        Position(str(other), 1, 1),
        Position("in.mlir", 0, 0),
        Position("in.mlir", 9, 1),
    ]
    excerpts = read_excerpts(source, [first, long, *outside])
    assert list(excerpts) == [first, long]
    assert excerpts[first] == "first"
    assert " op " in excerpts[long] and len(excerpts[long]) < 210
    assert read_excerpts(Source("in.mlir", b"ML\xefR..."), [first]) == {}


def test_help_does_not_load_mlir():
    code = f"import sys; sys.modules['mlir'] = None; {PYDPS[-1]}"
    command = [sys.executable, "-c", code, "report", "--help"]
    assert "Examples:" in subprocess.check_output(command, text=True)


def test_standard_input_to_standard_output(tmp_path):
    page = run(cwd=tmp_path, input=PROGRAM).stdout
    assert page.startswith("<!DOCTYPE html>")
    assert "&lt;stdin&gt;:3:3</span> <code>memref.copy %a, %t" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.mlir -o link.mlir", "would replace an input"),
        ("-o in.mlir", "would replace an input"),
        ("in.mlir --effects old.html -o old.html", "would replace an input"),
        ("missing.mlir -o old.html", "cannot read the input"),
        ("in.mlir --require=no-copy -o old.html", "in.mlir:3:3: error: copy of"),
        ("in.mlir -o missing/new.html", "cannot write the output"),
    ],
)
def test_a_failure_changes_no_file(tmp_path, arguments, message):
    files = {"in.mlir": PROGRAM, "old.html": "old"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "link.mlir").symlink_to("in.mlir")
    with open(tmp_path / "in.mlir") as stdin:
        done = run(*arguments.split(), cwd=tmp_path, stdin=stdin)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == files | {"link.mlir": PROGRAM}

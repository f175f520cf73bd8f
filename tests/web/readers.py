"""A reader of the page, who clicks, taps, types and prints alike in Chromium and Firefox."""

import base64
import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

PATIENCE = 180  # seconds, for a loaded machine
_SETTLED = """async () => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    do await frame(); while (document.querySelector("main").ariaBusy);
    await frame();
}"""
_FIND = """const find = ([selector, text]) => {
    const all = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const found = all.find((one) => one.textContent.includes(text));
    if (!found) throw new Error(`no ${selector} with "${text}"`);
    return found;
};"""
# Playwright can't drive a distribution's Firefox, so that is spoken to in WebDriver BiDi.
_KEYS = {"Enter": "\ue007", "Tab": "\ue004", "Shift": "\ue008", "Home": "\ue011"}
_KEYS |= {"ArrowRight": "\ue014", "End": "\ue010", "ArrowLeft": "\ue012", "Escape": "\ue00c"}


class Reader:
    """A subclass gives `evaluate`, `pdf`, `_load`, `_resize`, `_point` and `_press`."""

    def open(self, path, fragment="", width=1280, height=800):
        self.leave()
        self._resize(width, height)
        self._load(f"{path if isinstance(path, str) else path.as_uri()}#{fragment}")
        return self._settled()

    def leave(self):
        self._load("about:blank")

    def until(self, selector, text=""):
        """Wait for an element with the text, also through the loading of another page."""
        deadline, seen = time.monotonic() + PATIENCE / 2, None
        while True:
            with suppress(Exception):
                seen = self.text("body")
                is_idle = self.evaluate("() => !document.querySelector('[aria-busy]')")
                if is_idle and any(text in each for each in self.texts(selector)):
                    return self._settled()
            assert time.monotonic() < deadline, f"no {selector} with {text!r} in: {seen!s:.600}"
            time.sleep(0.05)

    def drop(self, files):
        """Drop files, given as texts by name."""
        self.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
                document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
            }""",
            [*files.items()],
        )

    def choose(self, name, value):
        change = 'one.dispatchEvent(new Event("change", { bubbles: true }))'
        self.on(f"[name={name}]", f"(one) => {{ one.value = {json.dumps(value)}; {change}; }}")

    def resize(self, width, height):
        self._resize(width, height)
        self._settled()

    def rest(self):
        """Let the page note a scroll. Its timer is set by then, and is the shorter one."""
        self._settled().evaluate("() => new Promise((done) => setTimeout(done, 100))")

    def go(self, fragment):
        """Follow a link within the page, and return the view's text."""
        self.evaluate("(to) => void (location.hash = to)", fragment)
        return self._settled().text("main")

    def back(self):
        self.evaluate(
            "() => new Promise((done) => { onhashchange = () => done(); history.back(); })"
        )
        self._settled()

    def on(self, selector, function, text=""):
        """Call a function on the first visible element that has the text."""
        return self.evaluate(
            f"(what) => {{ {_FIND} return ({function})(find(what)); }}", [selector, text]
        )

    def text(self, selector):
        return self.on(selector, "(one) => one.innerText")

    def texts(self, selector):
        visible = "[...document.querySelectorAll(s)].filter((one) => one.checkVisibility())"
        return self.evaluate(f"(s) => {visible}.map((one) => one.textContent)", selector)

    def box(self, selector, text=""):
        return self.on(selector, "(one) => one.getClientRects()[0].toJSON()", text)

    def show(self, selector, text=""):
        self.on(selector, "(one) => one.scrollIntoView({ block: 'nearest' })", text)
        return self._settled().box(selector, text)

    def click(self, selector, text="", across=0.5, pointer="mouse"):
        box = self.show(selector, text)
        self._point(pointer, box["x"] + across * box["width"], box["y"] + box["height"] / 2)
        self._settled()

    def tap(self, selector, text="", across=0.5):
        self.click(selector, text, across, "touch")

    def press(self, *keys):
        for key in keys:
            self._press(key)
        self._settled()

    def type(self, text):
        self.press(*text)

    @property
    def address(self):
        return self.evaluate("() => location.hash")

    @property
    def focused(self):
        return self.evaluate("() => document.activeElement.textContent")

    def saved(self, scope, ending):
        """Press a chart's button, and return the file that the browser is handed."""
        self.evaluate(
            """() => {
                window.made ??= URL.createObjectURL;
                window.saving = new Promise((done) => {
                    URL.createObjectURL = (blob) => (done(blob), made(blob));
                });
                HTMLAnchorElement.prototype.click = () => {};
            }"""
        )
        self.click(f"{scope} .save button", ending.upper())
        read = "async () => [...new Uint8Array(await (await saving).arrayBuffer())]"
        return bytes(self.evaluate(read))

    def _settled(self):
        self.evaluate(_SETTLED)
        return self


class Chromium(Reader):
    def __init__(self, page):
        self.page, self.evaluate, self.pdf = page, page.evaluate, page.pdf
        self._load, self._press = page.goto, page.keyboard.press

    def _resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def _point(self, pointer, x, y):
        (self.page.touchscreen.tap if pointer == "touch" else self.page.mouse.click)(x, y)


class Firefox(Reader):
    def __init__(self, socket, faults):
        self._socket, self._faults, self._ids = socket, faults, itertools.count()
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            self._faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        target = {"context": self._tab}
        done = self._send("script.evaluate", expression=call, target=target, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    def pdf(self):
        return base64.b64decode(self._send("browsingContext.print", context=self._tab)["data"])

    def _load(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def _resize(self, width, height):
        size = {"width": width, "height": height}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def _act(self, **source):
        self._send("input.performActions", context=self._tab, actions=[source])

    def _point(self, pointer, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")]
        self._act(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=steps)

    def _press(self, chord):
        keys = [_KEYS.get(key, key) for key in re.split(r"(?<=\w)\+", chord)]
        steps = [{"type": "keyDown", "value": key} for key in keys]
        steps += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._act(type="key", id="keyboard", actions=steps)


@contextmanager
def firefox(program, profile, faults):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    # A pipe that nobody reads would fill, and stop the browser.
    log = profile / "log.txt"
    with (
        log.open("w") as output,
        subprocess.Popen([*command, "about:blank"], stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r"(ws://127\.0\.0\.1:\d+)\s", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            address, waits = (
                f"{found[1]}/session",
                {"open_timeout": PATIENCE, "ping_interval": None},
            )
            with connect(address, max_size=None, proxy=None, **waits) as socket:
                yield Firefox(socket, faults)
        finally:
            process.terminate()

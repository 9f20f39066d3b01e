"""One way to use a page in either browser.

Playwright drives Chromium. It cannot drive Debian's Firefox, which is driven by its own protocol, Marionette.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

HEIGHT = 800
NEXT_FRAME = "() => new Promise(done => requestAnimationFrame(() => done()))"
SETTLED = f"document.fonts.ready.then({NEXT_FRAME}).then({NEXT_FRAME})"
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}
START_SECONDS = 120


class Tab:
    narrowest = 0

    def open(self, path, query=""):
        self.visit(path.as_uri() + query)
        self.value(SETTLED)

    def resize(self, width):
        self.set_width(width)
        self.value(SETTLED)
        assert self.value("innerWidth") == max(width, self.narrowest)

    def unfold(self):
        self.value("document.querySelectorAll('details').forEach(details => details.open = true)")
        self.value(SETTLED)

    def each(self, selector, expression):
        """The expression's value for each visible element `e`."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => {expression})")

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.each(selector, "e.innerText ?? e.textContent")]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.visit, self.value = page, page.goto, page.evaluate
        self.reload, self.back = page.reload, page.go_back

    def set_width(self, width):
        self.page.set_viewport_size({"width": width, "height": HEIGHT})

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.page.wait_for_load_state()

    def type(self, selector, text):
        self.page.locator(selector).press_sequentially(text)

    def choose(self, name, value):
        self.page.select_option(f"select[name={name}]", value)


class FirefoxTab(Tab):
    narrowest = 500
    """Its window goes no narrower, which is still within the layout for phones."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self._ask("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, answer = self._receive()
        assert error is None, error
        return answer.get("value")

    def _element(self, selector):
        return next(iter(self._ask("FindElement", using="css selector", value=selector).values()))

    def visit(self, address):
        self._ask("Navigate", url="about:blank")
        self._ask("Navigate", url=address)

    def value(self, expression):
        return self._ask("ExecuteScript", script=f"return {expression}", args=[])

    def reload(self):
        self._ask("Refresh")

    def back(self):
        self._ask("Back")

    def set_width(self, width):
        self._ask("SetWindowRect", width=width, height=HEIGHT)

    def click(self, selector):
        self._ask("ElementClick", id=self._element(selector))

    def type(self, selector, text):
        self._ask("ElementSendKeys", id=self._element(selector), text=text)

    def choose(self, name, value):
        self.click(f"select[name={name}] option[value={value}]")


@contextmanager
def firefox_tab(program, profile):
    """Firefox picks a free port, and writes it into its profile."""
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + START_SECONDS
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), START_SECONDS) as connection:
                yield FirefoxTab(connection.makefile("rwb"))
        finally:
            process.terminate()

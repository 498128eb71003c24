"""Real Chromium, as a player has it: on a laptop with files on disk, or on a phone with a web address."""

import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from playwright.sync_api import Error, expect, sync_playwright

from tests.support.club import require

PATIENCE = 30_000  # milliseconds, for a busy machine
LAPTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@contextmanager
def chromium():
    """Its headless build, which has no windows to draw, is the quicker."""
    program = shutil.which("chromium-headless-shell") or require("chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def served(folder):
    """The address of a static host for that folder, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=Path(folder).resolve())) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Tab:
    """One device. It notes every error, and every request other than for a page that the test opens."""

    def __init__(self, browser, device=LAPTOP, prelude=None, **settings):
        self.context = browser.new_context(**device, **settings)
        self.context.set_default_timeout(PATIENCE)
        if prelude:
            self.context.add_init_script(prelude)
        self.page, self.touch = self.context.new_page(), device.get("has_touch", False)
        self.desk = self.page.locator("#desk")
        self.top = self.page.locator("#desk-top")
        self.faults, self.posted, self.taps = [], [], 0
        self._opened, self.server = set(), None
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda line: line.type in ("error", "warning") and self.faults.append(line.text))
        self.page.on("request", self._note)

    def _note(self, request):
        if self.server and request.url.startswith(f"{self.server}/"):
            self.posted += [request.post_data] if request.post_data else []
        elif request.url not in self._opened:
            self.faults.append(request.url)

    def trust(self, server):
        """Lets pages make requests of that server. Their bodies are kept in `posted`."""
        self.server = server.rstrip("/")
        return self

    @contextmanager
    def failing(self, how):
        """A request must fail meanwhile, with this status or error."""
        yield
        self.page.evaluate("0")  # the console's lines come before its answer
        failures = [each for each in self.faults if "Failed to load resource" in each and str(how) in each]
        assert failures
        self.faults[:] = [each for each in self.faults if each not in failures]

    def open(self, address):
        address = address.resolve().as_uri() if isinstance(address, Path) else address
        self._opened.add(address.partition("#")[0])
        try:
            self.page.goto(address)
        except Error as fault:  # the page that was open saw a new turn at that instant, and went to it
            if "ERR_ABORTED" not in fault.message and "interrupted by another navigation" not in fault.message:
                raise
            self.page.wait_for_load_state()
            self.page.goto(address)
        return self

    def touch_or_click(self, target, **where):
        self.taps += 1
        (target.tap if self.touch else target.click)(**where)

    def press(self, name, within=None):
        self.touch_or_click((within or self.desk).get_by_role("button", name=name, exact=isinstance(name, str)))

    def follow(self, link):
        self.touch_or_click(self.page.get_by_role("link", name=link, exact=True))

    def unfold(self, summary, within=None):
        self.touch_or_click((within or self.desk).locator("summary", has_text=summary))

    def tick(self, label):
        self.touch_or_click(self.desk.get_by_label(label))

    def choose(self, label, words, within=None):
        (within or self.desk).get_by_role("combobox", name=label, exact=True).select_option(label=words)

    def group(self, name, within=None):
        return (within or self.desk).get_by_role("group", name=name, exact=True)

    def give(self, label, file):
        self.desk.get_by_label(label).set_input_files(file)

    def save(self, button):
        """Presses a button that gives a file, and saves that under the name that it comes with."""
        with self.page.expect_download() as download:
            self.press(button)
        download.value.save_as(path := Path(download.value.suggested_filename))
        return path

    def says(self, words):
        expect(self.desk).to_contain_text(words)

    def warns(self, words):
        expect(self.desk.get_by_role("alert")).to_contain_text(words)

    def fits_the_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]

    def open_paper(self, file):
        self.give(re.compile("Open a report|Open another file"), file)

    def load_key(self, file):
        self.give("Choose your key file", file)

    def take_the_seat(self):
        """On an invitation that was opened from disk. Returns the files of the key and of the answer."""
        self.press("Take the seat")
        key = self.save("Save the secret key file")
        self.press("Take the seat")
        return key, self.save("Save the file, to attach")

    def sign(self):
        """The order file, signed with the key that the desk holds."""
        self.press("Sign these orders")
        return self.save("Save the file, to attach")

    def mail(self):
        """The address and the body of the mail that the link would open."""
        link = urlsplit(self.desk.get_by_role("link").get_attribute("href"))
        assert link.scheme == "mailto"
        return unquote(link.path), parse_qs(link.query, strict_parsing=True)["body"][0]

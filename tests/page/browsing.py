"""A real server, and a browser tab that notes all that it sends and receives."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from attrs import Factory, define, frozen

from tests.outside import ROOT

LIBRARIES = Path(__file__).parent / "libraries"
MARKUP = "<img src=x onerror=window.hacked=1><b id=injected>bold</b>"

# In the page, so that a test can wait for a message as for anything else there.
_WIRETAP = """
window.heard = [];
window.sent = [];
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({data}) => heard.push(JSON.parse(data)));
  }
  send(data) {
    sent.push(JSON.parse(data));
    super.send(data);
  }
};
"""


@frozen
class Server:
    url: str
    folder: Path

    def address(self, path):
        return urlsplit(self.url)._replace(path=path).geturl()

    def call(self, method, path, body=None):
        response = httpx.request(method, self.address(path), json=body, trust_env=False, timeout=20)
        assert response.is_success, response.text
        return response.json()

    def tell(self, **message):
        return self.call("POST", "/messages", message)


@contextmanager
def serving(folder, *options, port=0):
    command = [sys.executable, "-m", "bunraku", "serve", "--json", "--port", port, *options]
    environment = os.environ | {"BUNRAKU_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        list(map(str, command)), cwd=folder, env=environment, stdout=subprocess.PIPE
    ) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], folder)
        finally:
            process.terminate()
            process.communicate(timeout=20)


@define
class Tab:
    page: object
    requests: list = Factory(list)
    errors: list = Factory(list)

    def __attrs_post_init__(self):
        self.page.add_init_script(_WIRETAP)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))

    def until(self, condition):
        """Not by `wait_for_function`, whose `eval` the page's policy forbids."""
        return self.page.evaluate(
            f"""() => new Promise((resolve, reject) => {{
              const deadline = performance.now() + 15000;
              const timer = setInterval(() => {{
                const value = {condition};
                if (!value && performance.now() < deadline) return;
                clearInterval(timer);
                value ? resolve(value) : reject(new Error("never: " + {json.dumps(condition)}));
              }}, 10);
            }})"""
        )

    def hears(self, kind):
        return self.until(f"heard.find((message) => message.type === '{kind}')")

    def heard(self, kind):
        return self.page.evaluate("(kind) => heard.filter(({type}) => type === kind)", kind)

    def sent(self, kind):
        return self.page.evaluate("(kind) => sent.filter(({type}) => type === kind)", kind)

    def shows(self, selector, text):
        self.page.locator(selector).filter(has_text=text).first.wait_for()

    def say(self, text):
        self.page.fill("#text", text)
        self.page.press("#text", "Enter")

    def picture(self):
        return self.page.evaluate("document.querySelector('#figure canvas').toDataURL()")

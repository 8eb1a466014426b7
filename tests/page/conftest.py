import os
import shutil

import pytest

from tests.models import make_model
from tests.page.browsing import LIBRARIES, Tab, serving

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


# Not for the session, because an open Playwright keeps an asyncio loop running in this thread.
@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs the browser extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=not root, args=["--disable-gpu", *QUIET]
        )


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("puppet")) as server:
        yield server


@pytest.fixture(scope="package")
def model_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    options = "--model", make_model(folder / "Kiku"), "--web-libraries", LIBRARIES
    with serving(folder, *options) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens an address and waits for its first frame. No script on the page may fail."""
    tabs = []

    def visit(address, script="", **options):
        options = {"locale": "en-US", "viewport": {"width": 900, "height": 700}} | options
        tabs.append(tab := Tab(browser.new_page(**options)))
        tab.page.set_default_timeout(15_000)
        tab.page.add_init_script(script)
        tab.page.goto(address)
        tab.hears("frame")
        return tab

    yield visit
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []

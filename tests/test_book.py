"""The built book as a reader meets it: in Chromium, on a phone, with no other site."""

import re
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
HTML = ROOT / "_build" / "html"
TOC = re.findall(r"(?:root|file): *([\w/-]+)", (ROOT / "_toc.yml").read_text("utf-8"))
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH"),
    pytest.mark.skipif(
        not HTML.is_dir(), reason="the book is not built; run `make book`"
    ),
]


@pytest.fixture(scope="module")
def site():
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Quiet, directory=HTML)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser, site):
    """A phone's page, which notes failed and outside requests in ``page.faults``."""
    page = browser.new_page(viewport={"width": 375, "height": 720})
    page.faults = []

    def refuse(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(re.compile(f"^(?!{re.escape(site)})"), refuse)
    page.on(
        "response",
        lambda response: (
            response.status >= 400 and page.faults.append(f"missing: {response.url}")
        ),
    )
    yield page
    page.close()


@cache
def anchors(path):
    return (
        {"", *re.findall(r'\bid="([^"]+)"', path.read_text("utf-8"))}
        if path.suffix == ".html"
        else {""}
    )


@pytest.mark.parametrize("name", TOC)
def test_page(name, page, site):
    page.goto(f"{site}{name}.html")
    folded = page.locator("article details")
    folded.evaluate_all("all => all.forEach(details => details.open = true)")
    if page.locator("article .math").count():
        page.wait_for_function("window.MathJax?.startup?.promise")
        page.evaluate("MathJax.startup.promise.then(() => null)")
    raw_maths = page.locator("article .math:not(:has(mjx-container))")
    assert raw_maths.all_text_contents() == []
    # MathJax marks bad syntax as an error, but only reddens an unknown command.
    bad_maths = page.locator("mjx-merror, mjx-assistive-mml mtext[mathcolor=red]")
    assert bad_maths.all_text_contents() == []

    broken_images = page.locator("img").evaluate_all(
        "all => all.filter(image => !image.naturalWidth).map(image => image.src)"
    )
    assert broken_images == []
    overflow = page.locator("html").evaluate(
        "html => html.scrollWidth - html.clientWidth"
    )
    assert overflow <= 0

    for link in page.evaluate("[...document.links].map(link => link.href)"):
        if link.startswith(site):
            url = urlsplit(link)
            target = HTML / unquote(url.path[1:])
            assert target.is_file() and unquote(url.fragment) in anchors(target), link
    assert page.faults == []


def test_search_finds_bi_fan(page, site):
    page.goto(f"{site}search.html?q=bi-fan")
    expect(
        page.locator("#search-results li")
        .filter(has_text=re.compile("bi-fan", re.I))
        .first
    ).to_be_visible(timeout=30_000)


def test_the_menu_opens_on_a_phone(page, site):
    page.goto(site)
    page.wait_for_url(f"{site}{TOC[0]}.html")
    link = page.locator(f".bd-docs-nav a[href$='{Path(TOC[1]).name}.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    link.click()
    page.wait_for_url(f"{site}{TOC[1]}.html")


def test_a_binder_button_appears_only_where_the_repository_is_known():
    known = re.search(
        r"^repository:", (ROOT / "_config.yml").read_text("utf-8"), re.MULTILINE
    )
    chapter = next(name for name in TOC if name.startswith("notebooks/"))
    assert (
        "mybinder.org/v2/" in (HTML / f"{chapter}.html").read_text("utf-8")
    ) == bool(known)

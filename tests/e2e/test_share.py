import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests import naive
from tests.e2e.pages import expect_well, squares
from tests.support import CYCLE, T_SAMPLE


def test_the_worksheet_is_blank_and_its_key_is_right(page, link_to):
    page.goto(link_to(CYCLE) + "/share")
    page.get_by_role("link", name="Worksheet").click()
    page.wait_for_url("**/worksheet?*")
    assert squares(page, rows=".questions .well tr") == ["." * 10] * 12 * 12
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    page.get_by_role("link", name="Answer key").click()
    page.wait_for_url("**answers=1")
    wells = naive.wells(naive.PENTOMINOES, CYCLE.splitlines())[1:]
    assert squares(page, rows=".questions .well tr") == [row for well in wells for row in well]


def test_the_snippet_works_in_another_sites_page(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/share?step=1")
    snippet = page.locator("#snippet").text_content()

    class CoursePage(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + snippet.encode()
            )

    with HTTPServer(("127.0.0.1", 0), CoursePage) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{course.server_port}/")
        course.shutdown()
    embedded = page.frames[1]
    embedded.get_by_role("button", name="Next drop").click()
    expect_well(embedded, [".#....#.", "###..###"])

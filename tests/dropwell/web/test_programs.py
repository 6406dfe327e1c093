import io
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from dropwell.app import create_app
from dropwell.programs.sandbox import bubblewrap
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.web.permission import give_key
from dropwell.web.workers import Queue, Size
from game import InputError
from tests.programs import changed_code
from tests.support import HAS_SANDBOX, T_SAMPLE, dropwell, needs_sandbox, words_in

RIGHT = changed_code("table")


def send(client, program=RIGHT, address="/programs", **options):
    name, code = program
    return client.post(address, data={"file": (io.BytesIO(code.encode()), name)}, **options)


def owner_of(app):
    client = app.test_client()
    assert client.get(f"/?key={give_key(app)}").location == "/"
    if not HAS_SANDBOX:
        client.post("/programs/no-sandbox")
    return client


@pytest.fixture(scope="module")
def owner():
    return owner_of(create_app())


def test_without_the_key_nothing_is_run(client, owner, link_to):
    stranger = owner.application.test_client()
    stranger.get("/?key=guess")
    for visitor in (client, stranger):
        for address in ("/programs", f"{link_to(T_SAMPLE)}/program"):
            response = send(visitor, address=address, environ_base={"REMOTE_ADDR": "127.0.0.1"})
            assert response.status_code == 403
            assert "Paste its output instead" in response.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Origin": "http://["},
    ],
    ids=str,
)
def test_a_form_from_another_site_is_refused(owner, headers):
    assert send(owner, headers=headers).status_code == 403


def test_the_key_is_in_no_page(owner, link_to):
    key = owner.application.config["KEY"]
    for page in ("?step=2", "/share?step=2", "/qr?step=2"):
        response = owner.get(f"{link_to(T_SAMPLE)}{page}&key={key}", follow_redirects=True)
        assert response.status_code == 200
        assert key not in response.text + response.request.url


def test_a_plain_form_passes_a_program_on(owner):
    response = send(owner, address="/runs")
    assert (response.status_code, response.location) == (307, "/programs")


@pytest.mark.slow
def test_source_and_messages_stay_text(owner):
    response = send(owner, ("<b>.c", "#error <img src=x>\nint main() {}"))
    assert "<img src=x>" in words_in(response)
    assert "<img src=x" not in response.text
    assert "<b>" not in response.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (("a.zip", "PK\3\4 cut"), "`a.zip` cannot be read"),
        (("a.txt", "0 1"), "There is no C source"),
        (("a.c", "x" * 1_100_000), "limit of 1 MB"),
    ],
    ids=["zip", "text", "large"],
)
def test_a_file_that_is_no_program(owner, program, cause):
    response = send(owner, program)
    assert response.status_code == 422
    assert cause.replace("`", "") in words_in(response)


@pytest.mark.slow
def test_with_no_compiler_the_page_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt install gcc" in words_in(send(owner_of(create_app())))


@pytest.mark.slow
@needs_sandbox
def test_a_full_queue_answers_at_once(monkeypatch):
    monkeypatch.setattr(Queue.ROUNDS, "_value_", Size(1, 2, 0))
    app = create_app(run_programs=True)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: send(app.test_client()), range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 503, 503]
    assert all("Send it again" in each.text for each in answers if each.status_code == 503)


def test_a_class_may_run_programs_only_in_the_sandbox(monkeypatch, tmp_path):
    monkeypatch.setattr(bubblewrap, "confining", lambda _: [])
    with pytest.raises(InputError, match="bubblewrap"):
        create_app(run_programs=True)
    (tmp_path / "gcc").symlink_to("/usr/bin/gcc")
    result = dropwell("serve", "--run-programs", "--port", 0, env={"PATH": str(tmp_path)})
    assert (result.returncode, b"bubblewrap" in result.stderr) == (2, True)


@pytest.mark.slow
@needs_sandbox
def test_on_a_class_server_nobody_can_agree_to_go_without_the_sandbox():
    visitor = create_app(run_programs=True).test_client()
    visitor.post("/programs/no-sandbox")
    said = words_in(send(visitor))
    assert ("Every step is done" in said, "not confined" in said) == (True, False)


@pytest.mark.slow
def test_source_and_moves_can_be_text(owner):
    _, code = changed_code("table", "rotation - 1", "0 * rotation")
    response = owner.post("/programs", data={"source": code, "moves": "3 2\r\n"})
    assert 'data-stage="rotation" data-symptom="wrong"' in response.text
    assert "T block dropped at position 3, rotation 2" in response.text


@pytest.mark.slow
@needs_sandbox
def test_a_class_key_outlasts_a_restart_and_is_in_no_page(link_to):
    student, stranger = (create_app(class_key="week 1").test_client() for _ in range(2))
    stranger.get("/?key=week+2")
    assert "Run it here" not in stranger.get("/").text
    assert send(stranger).status_code == 403

    cookie = student.get("/?key=week+1").headers["Set-Cookie"]
    assert ("Max-Age" in cookie, "week" in cookie) == (True, False)
    student.application = create_app(class_key="week 1")
    student.post("/programs/no-sandbox")
    said = words_in(send(student))
    assert ("Every step is done" in said, "not confined" in said) == (True, False)
    for page in ("/share", "/qr"):
        assert "week" not in student.get(link_to(T_SAMPLE) + page).text


def test_behind_an_https_proxy_no_address_falls_back_to_http(link_to):
    app, headers = create_app(), {"Host": "c.example.edu", "X-Forwarded-Proto": "https"}
    keyed = app.test_client().get(f"/teach?key={give_key(app)}", headers=headers)
    assert (keyed.location, "Secure" in keyed.headers["Set-Cookie"]) == ("/teach", True)
    shared = app.test_client().get(f"{link_to(T_SAMPLE)}/share", headers=headers).text
    assert ("https://c.example.edu/" in shared, "http://c.example" in shared) == (True, False)


def test_with_no_temporary_folder_an_upload_works_and_a_run_says_why_not(client, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    body += b"0 1\n" + (b"#" * 99 + b"\n") * 6_000 + b"\r\n--b--\r\n"
    response = client.post("/runs", data=body, content_type="multipart/form-data; boundary=b")
    assert response.status_code == 303
    with pytest.raises(InputError, match="The temporary folder cannot be used"):
        open_sandbox(Confinement.NONE)

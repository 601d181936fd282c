"""Against a mock of the site's endpoint: Django REST framework's token check, and the bot serializer's rules."""

import email
import io
import json
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.ladder.upload import read_destination

TOKEN = "9f2c4e6a8b0d1f3e5a7c9b1d3f5e7a9c0b2d4f6e"


class Handler(BaseHTTPRequestHandler):
    def do_PATCH(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
        fields = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        self.server.requests.append((self.path, list(fields)))
        status, answer = self.server.failure or self.patch(fields)
        self.send_response(status)
        self.send_header("Location", "/elsewhere/")
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def patch(self, fields):
        site = self.server
        if self.headers["Authorization"] != f"Token {TOKEN}":
            return 403, {"detail": "Invalid token."}
        if self.path == "/api/bots/8/":
            return 403, {"detail": "You cannot edit a bot that belongs to someone else"}
        if self.path != "/api/bots/7/":
            return 404, {"detail": "No Bot matches the given query."}
        if site.locked and "bot_data" in fields:
            return 400, {"bot_data": ["Cannot edit bot_data when it's frozen (probably in a match)"]}
        archive = fields["bot_zip"].get_payload(decode=True)
        if len(archive) > site.most_bytes:
            return 400, {"bot_zip": ["File too large."]}
        if not fields["bot_zip"].get_filename() or "run.py" not in zipfile.ZipFile(io.BytesIO(archive)).namelist():
            return 400, {"bot_zip": ["Incorrect bot zip file structure."]}
        site.archive = archive
        return 200, {"bot_zip_publicly_downloadable": False, "bot_data_enabled": site.keeps_data}

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", f"{TOKEN}\r\n")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(requests=[], archive=None, failure=None, locked=False, keeps_data=True, most_bytes=1 << 20)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def upload(site, run_carl, zip_of):
    def run(*options, file=None, play="--no-play"):
        file, address = file or zip_of({"run.py": ""}), f"http://127.0.0.1:{site.server_port}"
        ran = run_carl("ladder", "upload", file, "--bot-id", 7, "--site", address, play, *options)
        assert TOKEN not in ran.out + ran.err
        return ran

    return run


def test_it_plays_the_zip_and_then_sends_it_and_nothing_else(site, upload, raw_bot):
    result = upload("--json", "--time-limit", 1, file=(bot := raw_bot()), play="--play").json
    assert result["uploaded"] and len(result["games"]) == 2
    assert (site.requests, site.archive) == ([("/api/bots/7/", ["bot_zip"])], bot.read_bytes())


def test_a_zip_that_fails_its_check_is_not_sent(site, upload, zip_of):
    assert upload(file=zip_of({"run.py": "import numba"})).status == 1
    assert site.requests == []


def test_a_bot_that_is_locked_in_a_match_takes_a_new_zip(site, upload):
    site.locked = True
    assert upload().status == 0 and site.archive


def test_it_warns_when_the_site_keeps_no_data(site, upload):
    site.keeps_data = False
    assert "cannot learn" in upload("--json").json["warnings"][0]["problem"]


def test_a_refusal_gives_the_sites_reason(site, upload, monkeypatch):
    assert "belongs to someone else" in upload("--bot-id", 8).error
    assert "has no bot 9" in upload("--bot-id", 9).error
    site.most_bytes = 10
    assert "File too large" in upload().error
    monkeypatch.setenv("AIARENA_TOKEN", "0000")
    assert "Invalid token" in upload().error


@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [
        ((500, f"<html>Authorization: Token {TOKEN}</html>"), 1, "failed (HTTP 500)"),
        ((503, {"detail": f"no worker for\n{TOKEN}"}), 1, "no worker for ***"),
        ((307, ""), 2, "check --site"),
        ((200, "<html>Log in</html>"), 2, "check --site"),
    ],
)
def test_a_site_that_fails_is_reported_in_one_line(site, upload, failure, status, words):
    site.failure = failure
    ran = upload()
    assert (ran.status, ran.err.count("\n"), len(site.requests)) == (status, 1, 1) and words in ran.err


def test_a_site_that_does_not_answer_is_reported(upload):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = upload("--site", f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert ran.status == 1 and "did not finish" in ran.err


def test_nothing_is_sent_without_a_usable_token_and_address(site, upload, monkeypatch):
    assert "https://" in upload("--site", f"ftp://127.0.0.1:{site.server_port}").error
    monkeypatch.setenv("AIARENA_TOKEN", f'"{TOKEN}"')
    assert "quotes" in upload().error
    monkeypatch.delenv("AIARENA_TOKEN")
    assert "is not set" in upload().error
    assert site.requests == []


def test_plain_http_is_refused_beyond_loopback(monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", TOKEN)
    with pytest.raises(InputError, match="https://"):
        read_destination("http://ladder.invalid", 7)  # This only reads the address.

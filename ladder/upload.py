"""Sends a zip to AI Arena. The token goes into one header and nowhere else."""

import asyncio
import contextlib
import json
import os
import re
from dataclasses import dataclass, field
from typing import Any

import aiohttp
from yarl import URL

from ..common.errors import InputError
from .findings import Finding, warning

TOKEN_VARIABLE = "AIARENA_TOKEN"
LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")
TIMEOUT = aiohttp.ClientTimeout(total=1800, sock_connect=30, sock_read=300)
LONGEST_REASON = 300


class SiteError(Exception):
    """The site failed or could not be reached, through no fault of the user's."""


@dataclass(frozen=True)
class Destination:
    url: URL
    """The bot's, in the API."""
    token: str = field(repr=False)


def read_destination(site: str, bot_id: int) -> Destination:
    try:
        url = URL(site)
    except ValueError:
        url = URL()
    if not url.host or url.user or not (url.scheme == "https" or (url.scheme == "http" and url.host in LOOPBACK_HOSTS)):
        raise InputError("--site must be an https:// address with no user in it, since the token is sent there")
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        state = "holds more than the token, such as quotes or spaces" if token else "is not set"
        raise InputError(f"{TOKEN_VARIABLE} {state}; set it to the token at {url.origin()}/profile/token/")
    return Destination(url.origin() / f"api/bots/{bot_id}/", token)


def upload(archive: bytes, destination: Destination) -> list[Finding]:
    """Replaces the bot's zip and nothing else. Returns warnings about its settings on the site."""
    return asyncio.run(_upload(archive, destination))


async def _upload(archive: bytes, destination: Destination) -> list[Finding]:
    form = aiohttp.FormData()
    form.add_field("bot_zip", archive, filename="bot.zip", content_type="application/zip")
    async with aiohttp.ClientSession(headers={"Authorization": f"Token {destination.token}"}, timeout=TIMEOUT) as http:
        try:
            async with http.patch(destination.url, data=form, allow_redirects=False) as response:
                status, answer = response.status, _object(await response.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = _printable(str(error) or "it did not answer in time", destination)
            raise SiteError(f"the upload to {destination.url.host} did not finish ({cause}); try again") from None
    _raise_unless_taken(status, answer, destination)
    if answer and answer.get("bot_data_enabled") is False:
        return [warning("data", "The site keeps no data for this bot, so it cannot learn.", "Enable bot data there.")]
    return []


def _raise_unless_taken(status: int, answer: dict[str, Any] | None, destination: Destination) -> None:
    host, bot_id = destination.url.host, destination.url.parts[-2]
    if status == 200 and answer is not None:
        return
    texts = (text for value in (answer or {}).values() for text in (value if isinstance(value, list) else [value]))
    reason = _printable(" ".join(map(str, texts)) or f"HTTP {status}", destination)
    if status in (401, 403):
        raise InputError(
            f"{host} refused the upload ({reason}); check {TOKEN_VARIABLE}, and that bot {bot_id} is yours"
        )
    if status == 404:
        raise InputError(f"{host} has no bot {bot_id}; create the bot on the site, and give the number in its address")
    if status in (400, 409, 413, 423):
        raise InputError(f"{host} refused the zip ({reason}); the bot keeps its old one")
    if status < 400:
        raise InputError(f"{host} answered HTTP {status}, and not as AI Arena's API does; check --site")
    raise SiteError(f"{host} failed ({reason}), and may not have the zip; try again later")


def _object(body: bytes) -> dict[str, Any] | None:
    with contextlib.suppress(ValueError):
        if isinstance(parsed := json.loads(body), dict):
            return parsed
    return None


def _printable(text: str, destination: Destination) -> str:
    """One line without the token, which an error page may repeat."""
    line = " ".join(text.replace(destination.token, "***").split())
    return "".join(filter(str.isprintable, line))[:LONGEST_REASON]

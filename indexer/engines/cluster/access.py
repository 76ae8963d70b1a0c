"""Addresses and credentials. Secrets come from the environment and go nowhere but into a request's header."""

import base64
import ipaddress
import os
from pathlib import Path
from urllib.parse import urlsplit

from taiyaku.indexer.errors import InputError

SECRETS = ("TAIYAKU_API_KEY", "TAIYAKU_PASSWORD")


def checked_url(url: str) -> str:
    """No message repeats the URL, which may hold the very secret that it is refused for."""
    try:
        parts = urlsplit(url.strip())
        is_plain = parts.scheme in ("http", "https") and parts.hostname and not parts.query and not parts.fragment
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        is_plain = False
    if "@" in url:
        raise InputError(
            "keep credentials out of the URL: set TAIYAKU_API_KEY, or TAIYAKU_USERNAME and TAIYAKU_PASSWORD"
        )
    if not is_plain:
        raise InputError("a server's address looks like https://host:9200")
    return f"{parts.scheme}://{parts.netloc}{'' if parts.port else f':{port}'}{parts.path.rstrip('/')}"


def authorisation(urls: list[str]) -> dict[str, str]:
    key, password = (os.environ.get(name, "").strip("\r\n") for name in SECRETS)
    if not key and not password:
        return {}
    for url in urls:
        if url.startswith("http:") and not _is_loopback(url) and os.environ.get("TAIYAKU_ALLOW_HTTP") != "1":
            raise InputError(
                f"{url} would get your credentials unencrypted. Use https, or set TAIYAKU_ALLOW_HTTP=1 on a private network"
            )
    if key and not (key.isascii() and key.isprintable()):
        raise InputError("TAIYAKU_API_KEY must be the key in its encoded form, on one line")
    user = os.environ.get("TAIYAKU_USERNAME") or "elastic"
    return {
        "authorization": f"ApiKey {key}" if key else f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}"
    }


def ca_certificates(ca_file: str | None) -> str | None:
    chosen = ca_file or os.environ.get("TAIYAKU_CA_FILE") or None
    if chosen and not Path(chosen).is_file():
        raise InputError(f"{chosen}: there is no such CA file")
    return chosen


def redacted(message: object, headers: dict[str, str]) -> str:
    """Proxies sometimes echo a request back in their error pages."""
    text = str(message)
    for secret in filter(None, [*(value.split()[-1] for value in headers.values()), *map(os.environ.get, SECRETS)]):
        text = text.replace(secret, "***")
    return " ".join(text.split())[:400]


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

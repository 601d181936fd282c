"""Signs a stored learner. It is a pickle, which can run code, so only one that this user's CARL wrote is opened."""

import base64
import hmac
import secrets
import sys
from importlib import metadata

from ...common.errors import InputError
from ...common.files import whole_file
from ...common.home import home

KEY_FILE = "learner-signing.key"
KEY_BYTES = 32
ANOTHER_HOME = "set CARL_HOME to a folder of your own"


def signed(state: bytes, curve_key: str) -> dict[str, str]:
    if not (secret := _secret()):
        with whole_file(home() / KEY_FILE, ANOTHER_HOME) as file:
            file.write(secret := secrets.token_bytes(KEY_BYTES))
        (home() / KEY_FILE).chmod(0o600)
    return {"state": base64.b64encode(state).decode(), "signature": _signature(secret, state, curve_key)}


def verified(stored: dict[str, str], curve_key: str) -> bytes | None:
    """The state, if it was signed here for this curve."""
    state, secret = base64.b64decode(stored["state"]), _secret()
    return state if secret and hmac.compare_digest(stored["signature"], _signature(secret, state, curve_key)) else None


def _secret() -> bytes | None:
    try:
        secret = (home() / KEY_FILE).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {home() / KEY_FILE}: {error.strerror}; {ANOTHER_HOME}") from error
    return secret if len(secret) == KEY_BYTES else None


def _signature(secret: bytes, state: bytes, curve_key: str) -> str:
    """The pickle holds bytecode, which suits only the versions that made it."""
    made_by = f"{curve_key} {sys.implementation.cache_tag} {metadata.version('cloudpickle')}\n"
    return hmac.digest(secret, made_by.encode() + state, "sha256").hex()

"""The catalog's own tokens: reading them, and making those that would take a day to come by."""

import base64
import hmac
import time

from harness.postgres import Database

HOUR_MS = 3_600_000


def expiry_ms(token: str) -> int:
    return int(token.split(".")[2])


def sign_in_ms(token: str) -> int:
    return int(token.split(".")[3])


def token_of(database: Database, name: str, signed_in_ago_ms: int | None, life_ms: int = HOUR_MS // 2) -> str:
    """Without a time of sign-in, it is a token as version 0.1 made them."""
    [(principal_id, stored)] = database.rows(
        "SELECT id, secret_hash FROM growler.grantees WHERE name = %s", name
    )
    key = stored.rpartition("$")[0]  # the secret is a strong one, so its hash ends with a digest
    now_ms = int(time.time() * 1000)
    if signed_in_ago_ms is None:
        claims = f"gt1.{principal_id}.{now_ms + life_ms}."
    else:
        claims = f"gt2.{principal_id}.{now_ms + life_ms}.{now_ms - signed_in_ago_ms}."
    signature = hmac.digest(key.encode(), claims.encode(), "sha256")
    return claims + base64.urlsafe_b64encode(signature).decode().rstrip("=")

"""Signing in, and handles on principals."""

import base64
import uuid
from dataclasses import dataclass
from urllib.parse import urlencode

from harness.catalog import Namespace, Relation, segment
from harness.client import Client, Reply

MANAGEMENT = "/management/v1"
ADMIN_ROLE = "catalog-admin"
# Like a generated one, it is checked by its digest. A chosen one takes the slow hash at every login.
ADMIN_SECRET = "0f3a" * 12
CHOSEN_SECRET = "a-secret-that-was-chosen"
BOOTSTRAP = f"admin:{ADMIN_SECRET}"
SECRET_KEY = "test:" + base64.b64encode(bytes(32)).decode()
TOKEN_EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange"


def ask_for_token(client: Client, headers: dict | None = None, **form) -> Reply:
    form = {"grant_type": "client_credentials"} | form
    headers = {"Content-Type": "application/x-www-form-urlencoded"} | (headers or {})
    return client.post("/v1/oauth/tokens", urlencode(form).encode(), headers=headers)


def bearing(client: Client, token: str) -> Client:
    return client.with_headers({"Authorization": f"Bearer {token}"})


def place_of(on: Namespace | Relation | None) -> dict:
    """`on` is None for the warehouse."""
    if isinstance(on, Relation):
        return {"on": on.collection.removesuffix("s")} | on.identifier
    return {"on": "namespace", "namespace": list(on.levels)} if on else {"on": "warehouse"}


def grant_request(privilege: str, on: Namespace | Relation | None, grantee: str) -> dict:
    return {"privilege": privilege, "grantee": grantee} | place_of(on)


@dataclass(frozen=True)
class Principal:
    """One that has signed in. Each method is a request of its own."""

    name: str
    secret: str
    token: str
    client: Client

    @classmethod
    def sign_in(cls, client: Client, name: str = "admin", secret: str = ADMIN_SECRET) -> "Principal":
        token = ask_for_token(client, client_id=name, client_secret=secret).ok()["access_token"]
        return cls(name, secret, token, bearing(client, token))

    @property
    def credential(self) -> str:
        return f"{self.name}:{self.secret}"

    @property
    def path(self) -> str:
        return f"{MANAGEMENT}/principals/{segment(self.name)}"

    def at(self, other_daemon: Client) -> Client:
        return bearing(other_daemon, self.token)

    def create_principal(self, *, name: str | None = None, roles=(), **grants) -> "Principal":
        """`read=namespace` also grants that."""
        body = {"name": name or f"p{uuid.uuid4().hex[:12]}", "roles": list(roles)}
        made = self.client.post(f"{MANAGEMENT}/principals", body).ok(201)
        for privilege, on in grants.items():
            self.grant(privilege, on, made["name"]).ok(204)
        return Principal.sign_in(self.client, made["client-id"], made["client-secret"])

    def create_role(self) -> str:
        return self.client.post(f"{MANAGEMENT}/roles", {"name": f"r{uuid.uuid4().hex[:12]}"}).ok(201)["name"]

    def grant(self, privilege: str, on, grantee: str, warehouse: str = "default") -> Reply:
        path = f"{MANAGEMENT}/warehouses/{warehouse}/grants"
        return self.client.post(path, grant_request(privilege, on, grantee))

    def revoke(self, privilege: str, on, grantee: str, warehouse: str = "default") -> Reply:
        path = f"{MANAGEMENT}/warehouses/{warehouse}/grants/revoke"
        return self.client.post(path, grant_request(privilege, on, grantee))

    def history(self, **query) -> list[dict]:
        return self.client.get(f"{MANAGEMENT}/history", query=query).ok()["changes"]

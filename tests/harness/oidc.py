"""An OpenID Connect provider on loopback. PyJWT signs its tokens."""

import base64
import hashlib
import ssl
import time
import uuid

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from harness.web import Mock, Request, Response

AUDIENCE = "growler"
CURVES = {"ES256": ec.SECP256R1, "ES384": ec.SECP384R1, "ES512": ec.SECP521R1}


def new_key(algorithm: str):
    if algorithm in CURVES:
        return ec.generate_private_key(CURVES[algorithm]())
    return (
        ed25519.Ed25519PrivateKey.generate()
        if algorithm == "EdDSA"
        else rsa.generate_private_key(65537, 2048)
    )


def public_jwk(algorithm: str, key) -> dict:
    return jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"alg": algorithm}


class Provider(Mock):
    def __init__(self, algorithms=("RS256", "ES256"), tls: ssl.SSLContext | None = None):
        super().__init__(self.serve, tls)
        self.keys = {name: (name, new_key(name)) for name in algorithms}  # by key id
        self.document = {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}

    def serve(self, request: Request) -> Response:
        if request.path == "/.well-known/openid-configuration":
            return Response(body=self.document)
        return Response(
            body={"keys": [public_jwk(*pair) | {"kid": name} for name, pair in self.keys.items()]}
        )

    def claims(self, **changes) -> dict:
        claims = {
            "iss": self.url,
            "aud": AUDIENCE,
            "sub": uuid.uuid4().hex,
            "exp": time.time() + 600,
        } | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, key_id: str = "RS256", **changes) -> str:
        algorithm, key = self.keys[key_id]
        return jwt.encode(self.claims(**changes), key, algorithm, {"kid": key_id})

    def settings(self) -> dict:
        return {"oidc_issuer": self.url, "oidc_audience": AUDIENCE}


class DeviceProvider(Provider):
    """Has RFC 8628's device flow, for the client `cli`. Whoever confirms is `ana`."""

    def __init__(self):
        super().__init__(["RS256"])
        endpoints = ("token", "device_authorization", "revocation")
        self.document |= {f"{name}_endpoint": f"{self.url}/{name}" for name in endpoints}
        self.refusals: list[str] = []  # of the next polls
        self.refresh_token = None
        self._challenge = None

    def serve(self, request):
        if request.method == "GET":
            return super().serve(request)
        form = request.form
        if request.path == "/device_authorization":
            self._challenge = form["code_challenge"]
            codes = {"device_code": "d", "user_code": "WDJB-MJHT", "verification_uri": f"{self.url}/device"}
            return Response(body=codes | {"interval": 1, "expires_in": 600})
        if request.path == "/revocation" and form["token"] == self.refresh_token:
            self.refresh_token = None
            return Response()
        if self.refusals or not self._is_good(form):
            return Response(400, {"error": self.refusals.pop(0) if self.refusals else "invalid_grant"})
        self.refresh_token = f"r{len(self.requests)}"
        return Response(body={"access_token": self.token(sub="ana"), "refresh_token": self.refresh_token})

    def _is_good(self, form: dict) -> bool:
        if form["grant_type"] == "refresh_token":
            return form["refresh_token"] == self.refresh_token
        digest = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        return (form["client_id"], form["device_code"], digest.decode()[:-1]) == ("cli", "d", self._challenge)

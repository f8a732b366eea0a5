"""Azurite, and a gate in front of it that adds what it lacks: a SAS for one folder."""

import base64
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlencode

import aiohttp.connector
from azure.core.exceptions import ServiceRequestError
from azure.storage.blob import BlobServiceClient, generate_container_sas
from azure.storage.blob._shared_access_signature import BlobSharedAccessSignature

from harness.network import LOOPBACK
from harness.stores import Store, emulator
from harness.tls import Certificate
from harness.web import Request, Response, WebProxy

ACCOUNT = "lakes"
ONELAKE = "onelake"  # a second account, with the name of Fabric's
CONTAINER = "lake"
HOST = f"{ACCOUNT}.dfs.core.windows.net"
KEY = base64.b64encode(b"never show this key of the account?>").decode()
SAS_FIELDS = ("sp", "se", "spr", "sv", "sr", "sdd", "sig")


def container_sas(permission: str = "racwdl") -> str:
    expiry = datetime.now(UTC) + timedelta(hours=1)
    return generate_container_sas(ACCOUNT, CONTAINER, KEY, permission=permission, expiry=expiry)


def folder_signature(sas: dict, folder: str, container: str = CONTAINER, **key) -> str:
    """What Azure's SDK makes of the same fields. Its public functions cannot be given a version."""
    signer = BlobSharedAccessSignature(ACCOUNT, **key or {"account_key": KEY})
    signer.x_ms_version = sas["sv"]
    token = signer.generate_blob(
        container, folder, permission=sas["sp"], expiry=sas["se"], protocol=sas["spr"], is_directory=True
    )
    return dict(parse_qsl(token))["sig"]


def refusal(status: int, code: str) -> Response:
    body = f"<Error><Code>{code}</Code><Message>Refused by the mock.</Message></Error>"
    return Response(status, body, {"x-ms-error-code": code, "Content-Type": "application/xml"})


class Gate(WebProxy):
    """Judges a folder's SAS as Azure documents it, and sends the request on under the container's."""

    def __init__(self, upstream_port: int, certificate: Certificate):
        super().__init__(upstream_port, certificate.server_context())
        self.respond = self._admit

    def _admit(self, request: Request) -> Response:
        self.requests.clear()  # nobody reads them, and some are large
        query = request.query
        if query.get("sr") != "d":
            return self.forward(request)

        _, _, container, *segments = unquote(request.path).split("/")
        if query.get("comp") == "list":
            segments = query.get("prefix", "").split("/")[:-1]
        folder = "/".join(segments[: int(query["sdd"])])
        has_expired = datetime.fromisoformat(query["se"]) < datetime.now(UTC)
        if has_expired or query["sig"] != folder_signature(query, folder, container):
            return refusal(403, "AuthenticationFailed")
        rest = urlencode({name: value for name, value in query.items() if name not in SAS_FIELDS})
        return self.forward(replace(request, target=f"{request.path}?{container_sas(query['sp'])}&{rest}"))


class Azurite(Store):
    """Clients are sent to the gate, which also has the TLS that PyIceberg insists on."""

    name = "Azure Storage"
    root = f"abfss://{CONTAINER}@{HOST}"
    secrets = (KEY,)

    def __enter__(self):
        self.certificate = Certificate(self.directory)
        # PyIceberg has no property for this, and aiohttp reads SSL_CERT_FILE only when it is imported.
        aiohttp.connector._SSL_CONTEXT_VERIFIED.load_verify_locations(self.certificate.file)
        super().__enter__()
        self.gate = Gate(self.port, self.certificate).__enter__()
        return self

    def __exit__(self, *_):
        super().__exit__()
        self.gate.__exit__()

    def command(self):
        program = emulator("azurite/node_modules/azurite/dist/src/blob/main.js")
        options = ["--disableTelemetry", "--inMemoryPersistence", "--silent"]
        address = ["--blobHost", LOOPBACK, "--blobPort", str(self.port)]
        return ["node", program, *options, *address], {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{KEY};{ONELAKE}:{KEY}"}

    def client(self, credential=None, url: str | None = None, account: str = ACCOUNT) -> BlobServiceClient:
        return BlobServiceClient(
            f"{url or self.url}/{account}",
            credential or {"account_name": account, "account_key": KEY},
            retry_total=0,
            connection_verify=str(self.certificate.file),
        )

    def create_bucket(self):
        try:
            self.client().create_container(CONTAINER)
        except ServiceRequestError:
            return False
        return True

    def place(self, url: str | None = None) -> dict:
        """The settings without a credential."""
        return {
            "adls.endpoint": f"{url or self.url}/{ACCOUNT}",
            "adls.client-endpoint": f"{self.gate.url}/{ACCOUNT}",
        }

    def settings(self, url=None):
        return self.place(url) | self.client_keys()

    def client_keys(self):
        return {"adls.account-key": KEY}


class EntraAzurite(Azurite):
    """Takes bearer tokens, which it does only over TLS. It checks their claims and not their signatures."""

    def __init__(self, directory):
        super().__init__(directory)
        self.url = self.url.replace("http:", "https:")

    def command(self):
        arguments, variables = super().command()
        tls = ["--cert", self.certificate.file, "--key", self.certificate.key_file]
        return [*arguments, "--oauth", "basic", *tls], variables

    def place(self, url=None):
        return {
            "adls.endpoint": f"{url or self.url}/{ACCOUNT}",
            "storage.ca-certificates": self.certificate.pem,
        }

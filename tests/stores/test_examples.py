"""The lines of docs/storage.md that start a daemon, with an emulator in place of each cloud."""

import pytest

from harness import manual
from harness.catalog import Namespace, made
from harness.stores import azurite as azure
from harness.stores import entra
from harness.stores.minio import REGION, ROOT_KEYS

ON_AWS, ON_MINIO, ON_GCS, WITH_GCS_KEY, ON_AZURE, WITH_AZURE_KEY, ON_ONELAKE = manual.commands(
    "docs/storage.md", "growler serve"
)
S3_KEYS = {"AWS_ACCESS_KEY_ID": ROOT_KEYS.id, "AWS_SECRET_ACCESS_KEY": ROOT_KEYS.secret}
AZURE_FOLDER = "abfss://container@account.dfs.core.windows.net/lake"


@pytest.fixture
def expect_tables_in(cluster):
    def expect(folder: str, line: str, blanks: dict, env: dict, files: dict | None = None):
        daemon = manual.serve_as_typed(cluster, manual.filled_in(line, blanks), env, files)
        table = made(Namespace.fresh(daemon.client()).table())
        assert table.metadata_location().startswith(f"{folder}/")
        # With nothing cached, it must come from the store.
        table.via(daemon.restart().client()).load().ok()

    return expect


def test_on_aws(expect_tables_in, minio):
    folder, env = minio.fresh_folder(), S3_KEYS | {"AWS_ENDPOINT_URL": minio.url}
    expect_tables_in(folder, ON_AWS, {"s3://bucket/lake": folder, "eu-west-1": REGION}, env)


def test_on_another_s3(expect_tables_in, minio):
    folder, env = minio.fresh_folder(), S3_KEYS | {"AWS_REGION": REGION}
    expect_tables_in(folder, ON_MINIO, {"s3://bucket/lake": folder, "http://minio:9000": minio.url}, env)


def test_on_gcs(expect_tables_in, gcs):
    folder = gcs.fresh_folder()
    expect_tables_in(folder, ON_GCS, {"gs://bucket/lake": folder}, {"STORAGE_EMULATOR_HOST": gcs.bare_url})


def test_on_gcs_with_a_key(expect_tables_in, gcs):
    folder, env = gcs.fresh_folder(), {"STORAGE_EMULATOR_HOST": gcs.url}
    expect_tables_in(
        folder, WITH_GCS_KEY, {"gs://bucket/lake": folder}, env, {"key.json": gcs.auth.service_account()}
    )


def test_on_azure(expect_tables_in, azurite):
    folder = azurite.fresh_folder()
    account = f"AccountName={azure.ACCOUNT};AccountKey={azure.KEY};BlobEndpoint={azurite.url}/{azure.ACCOUNT}"
    expect_tables_in(folder, ON_AZURE, {AZURE_FOLDER: folder}, {"AZURE_STORAGE_CONNECTION_STRING": account})


def test_on_azure_with_a_key(expect_tables_in, azurite):
    folder, line = (
        azurite.fresh_folder(),
        f"{WITH_AZURE_KEY} --storage adls.endpoint={azurite.url}/{azure.ACCOUNT}",
    )
    expect_tables_in(folder, line, {AZURE_FOLDER: folder}, {}, {"key.txt": f"{azure.KEY}\n"})


def test_on_onelake(expect_tables_in, entra_azurite, stack):
    blanks = {"WORKSPACE-ID": entra.TENANT, "LAKEHOUSE-ID": entra.CLIENT}
    entra_azurite.client(account=azure.ONELAKE).create_container(blanks["WORKSPACE-ID"])
    env = {
        "AZURE_AUTHORITY_HOST": stack.enter_context(entra.Entra()).url,
        "AZURE_TENANT_ID": entra.TENANT,
        "AZURE_CLIENT_ID": entra.CLIENT,
        "AZURE_CLIENT_SECRET": entra.SECRET,
        "SSL_CERT_FILE": entra_azurite.certificate.file,
    }
    line = f"{ON_ONELAKE} --storage adls.endpoint={entra_azurite.url}/{azure.ONELAKE}"
    expect_tables_in(manual.filled_in(ON_ONELAKE.split()[-1], blanks), line, blanks, env)

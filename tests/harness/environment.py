"""Environments in which nothing can reach a real cloud, its metadata service, or the user's own keys."""

import os

from harness.network import DEAD_PORT, LOOPBACK

DEAD_END = f"http://{LOOPBACK}:{DEAD_PORT}"
NOWHERE = "/nonexistent"

CLOUD_PREFIXES = (
    *("AWS_", "AZURE_", "IDENTITY_", "MSI_", "IMDS_"),
    *("GOOGLE_", "GCE_", "GCLOUD_", "CLOUDSDK_", "STORAGE_EMULATOR_", "PYICEBERG_"),
)

# A test that wants one of these sources points it at a mock.
NO_CLOUD = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_EC2_METADATA_SERVICE_ENDPOINT": DEAD_END,
    "AWS_CONFIG_FILE": f"{NOWHERE}/config",
    "AWS_SHARED_CREDENTIALS_FILE": f"{NOWHERE}/credentials",
    "NO_GCE_CHECK": "true",
    "GCE_METADATA_HOST": f"{LOOPBACK}:{DEAD_PORT}",
    "GCE_METADATA_ROOT": f"{LOOPBACK}:{DEAD_PORT}",
    "CLOUDSDK_CONFIG": NOWHERE,
    "AZURE_POD_IDENTITY_AUTHORITY_HOST": DEAD_END,
    "AZURE_AUTHORITY_HOST": DEAD_END,
    "AZURE_CONFIG_DIR": NOWHERE,
    "DO_NOT_TRACK": "1",
}


def keep_libraries_from_clouds():
    """Changes this process's environment, for the client libraries and the engines that it starts."""
    for name in [name for name in os.environ if name.startswith(CLOUD_PREFIXES)]:
        del os.environ[name]
    os.environ |= NO_CLOUD | {
        "AWS_DEFAULT_REGION": "us-east-1",
        "no_proxy": ",".join(filter(None, [f"{LOOPBACK},localhost", os.environ.get("no_proxy")])),
    }


def product_environment(variables: dict | None = None) -> dict:
    """For a program under test. A variable given as None is left out.

    Whatever it sends beyond loopback goes to a proxy that does not exist.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GROWLER_", "PG", *CLOUD_PREFIXES)) and not name.lower().endswith("_proxy")
    }
    ours = {
        "HOME": NOWHERE,
        "XDG_CONFIG_HOME": None,
        "NOTIFY_SOCKET": None,
        "all_proxy": DEAD_END,
        "no_proxy": f"{LOOPBACK},localhost",
    }
    sanitizers = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"}
    merged = sanitizers | inherited | NO_CLOUD | ours | (variables or {})
    return {name: str(value) for name, value in merged.items() if value is not None}

"""Where tests/install.sh has put the programs that these tests drive."""

import os
from pathlib import Path

from harness.network import DEAD_PORT, LOOPBACK

QUICK_JVM = [
    # On runs this short, the optimizing compiler and a concurrent collector cost more than they save.
    *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+UseTransparentHugePages"),
    # The engines load classes, and generate more for each query, that are not ours to verify.
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-PrintWarnings"),
]
JAVA_OPTIONS = [*QUICK_JVM, "-Xmx1g", "-Dslf4j.internal.verbosity=ERROR"]

# Whatever a JVM sends beyond loopback, as to a cloud's default address, goes to a proxy that does not exist.
NO_WAY_OUT = [
    *(f"-D{scheme}.proxyHost={LOOPBACK}" for scheme in ("http", "https")),
    *(f"-D{scheme}.proxyPort={DEAD_PORT}" for scheme in ("http", "https")),
    f"-Dhttp.nonProxyHosts={LOOPBACK}|localhost",
]


def installed(name: str) -> Path:
    try:
        return (Path(os.environ["ENGINES_HOME"]) / name).resolve(strict=True)
    except KeyError:
        raise RuntimeError("use `tests/run engines`, which installs the engines") from None


def java_command(jars: str, *arguments) -> list[str]:
    """Runs Java with one profile of java/pom.xml, and our own classes, on the class path."""
    class_path = f"{installed(jars)}/*:{installed('classes')}"
    return ["java", *JAVA_OPTIONS, "-cp", class_path, *arguments]

"""A flag or a key that is given twice is an error, in every command, unless it makes a list."""

import re

import pytest

from harness.daemon import run_growler
from harness.network import DEAD_PORT, LOOPBACK

NOWHERE = f"{LOOPBACK}:{DEAD_PORT}"


def refusal(*arguments) -> str:
    """Should the command go ahead, it finds neither a catalog nor a database."""
    env = {"GROWLER_URL": f"http://{NOWHERE}", "GROWLER_DATABASE_URL": f"postgresql://{NOWHERE}/none"}
    result = run_growler(*arguments, env=env | {"GROWLER_LISTEN": f"{LOOPBACK}:0"})
    assert result.returncode == 2, result.stderr
    return result.stderr


def commands() -> list[list[str]]:
    return [
        name.split() for name in re.findall(r"^  (\S+(?: \S+)?) +[A-Z]", run_growler("--help").stdout, re.M)
    ]


def test_every_command_refuses_a_second_url_and_a_second_switch():
    checked = 0
    for command in commands():
        usage = run_growler(*command, "--help").stdout
        for flag, value in [("--url", [f"http://{NOWHERE}"]), ("--json", []), ("--database-url", ["x"])]:
            if f"\n  {flag}" in usage:
                assert f"{flag} is given twice" in refusal(*command, flag, *value, flag, *value), command
                checked += 1
    assert checked > 50


@pytest.mark.parametrize(
    ("flag", "first", "second"),
    [
        ("--oidc-issuer", f"http://{LOOPBACK}/a", f"http://{LOOPBACK}/b"),
        ("--auth", "oauth", "none"),
        ("--token-lifetime", "1h", "1h"),
        ("--bootstrap-credential", "a:hunter1", "b:hunter2"),
    ],
)
def test_the_daemon_refuses_a_second_value_and_quotes_neither(flag, first, second):
    assert refusal("serve", flag, first, f"{flag}={second}") == (
        f"growler serve: {flag} is given twice; keep one\n"
    )


def test_a_secret_and_its_file_are_one_flag(tmp_path):
    (tmp_path / "token").write_text("a")
    direct, from_file = ["--token", "b"], ["--token-file", tmp_path / "token"]
    assert "both --token and --token-file are given" in refusal("role", "list", *direct, *from_file)
    assert "both --token-file and --token are given" in refusal("role", "list", *from_file, *direct)
    assert "--token-file is given twice" in refusal("role", "list", *from_file, *from_file)


@pytest.mark.parametrize("second", ["k=hunter2", " k =hunter2", "k="])
@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("warehouse update w", "--storage"),
        ("warehouse update w", "--table-default"),
        ("namespace create n", "--property"),
    ],
)
def test_a_key_is_given_once(command, flag, second):
    message = refusal(*command.split(), flag, "k=hunter1", flag, "other=1", flag, second)
    assert f"{flag}: k is given twice" in message
    assert "hunter" not in message


def test_a_key_is_given_once_in_a_variable_too(cluster):
    env = {"GROWLER_STORAGE": "s3.region=a,s3.region=b", "GROWLER_LISTEN": f"{LOOPBACK}:0"}
    result = run_growler(
        "serve", "--database-url", cluster.database.url, "--warehouse", cluster.warehouse, env=env
    )
    assert result.returncode == 2
    assert "s3.region is given twice" in result.stderr


def test_two_format_versions_for_one_table_are_refused(daemon, namespace):
    result = run_growler(
        *["table", "create", str(namespace.table()), "--columns", "id int"],
        *["--format-version", "2", "--property", "format-version=3"],
        env={"GROWLER_URL": daemon.url},
    )
    assert result.returncode == 2
    assert "differ" in result.stderr

"""With planning on the server, PyIceberg finds what it finds alone, however its user spells a literal."""

import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pytest
from pyiceberg import expressions as e
from pyiceberg import types as t
from pyiceberg.catalog import load_catalog
from pyiceberg.io.pyarrow import ArrowScan
from pyiceberg.schema import Schema

from harness import build
from harness.catalog import Namespace, made
from harness.upkeep import plan

DAY = date(2024, 1, 2)
NOON = datetime(2024, 1, 2, 12, 30, 0, 500000)
NOON_US = int(NOON.replace(tzinfo=UTC).timestamp() * 10**6)
TOKEN = UUID("12345678-9abc-4def-8123-456789abcdef")
WHOLE = [2, -2, "2", " +2 ", "2.0", "0.2e1", "1_0", "2.7", "-1.5", "1e30", 2**40, 10**25, -(10**25)]
WHOLE += map(Decimal, ["2.0", "1.5", "2.5", "-1.5", "-0.4", "1E+1", "1E+30"])
REAL = [
    1.1,
    2,
    0.0,
    -0.0,
    "1.1",
    " 1_0.5",
    ".5",
    "1e999",
    "inf",
    "-Infinity",
    1e300,
    10**25,
    math.inf,
    -math.inf,
]
REAL += map(Decimal, ["1.1", "1.5", "0", "1E+2"])
REALS = [-math.inf, -0.0, 0.0, 1.1, 1.5, 2.0, math.inf, math.nan]
BYTES = [b"", TOKEN.bytes, TOKEN, bytes(16)]

# For each type: the values, of which each gets a file, and the literals to compare them with.
CASES = {
    "boolean": (t.BooleanType(), [False, True], [True, False, "true", "FALSE"]),
    "int": (t.IntegerType(), [-2, -1, 0, 1, 2, 3, 10], WHOLE),
    "long": (t.LongType(), [-2, -1, 0, 1, 2, 3, 2**40], WHOLE),
    "float": (t.FloatType(), REALS, REAL),
    "double": (t.DoubleType(), REALS, REAL),
    "decimal": (
        t.DecimalType(30, 2),
        [*map(Decimal, ["-1.13", "-1.12", "1.12", "1.13", "2.00", f"{10**25}.00"])],
        [2, 10**25, 1.12, 1.125, -1.125, 1.124, "1.12", " 1.1_3", "113E-2", Decimal("-1.12")],
    ),
    "fine decimal": (t.DecimalType(38, 20), [Decimal("0.1"), Decimal("0.10000000000000000555")], [0.1, 0]),
    "date": (
        t.DateType(),
        [date(1969, 12, 31), *(DAY + timedelta(days) for days in (-1, 0, 1))],
        [
            *(DAY, 19724, "2024-01-02", "20240102", "2024-W01-2", "2024W012", "2024-W01", "1970W013"),
            *(NOON, datetime(2024, 1, 2), datetime(1969, 12, 31, 12), NOON.replace(tzinfo=UTC)),
        ],
    ),
    "time": (
        t.TimeType(),
        [time(0), time(12), time(12, 30), NOON.time()],
        [NOON.time(), 0, "12", "12:30", "1230", "T12:30:00.5", "123000,5", "12:30:00Z", "12:30+01:00"],
    ),
    "timestamp": (
        t.TimestampType(),
        [datetime(1969, 12, 31, 23), NOON.replace(microsecond=0), NOON],
        [NOON, NOON_US, -1, "2024-01-02T12:30:00", "2024-01-02T12:30:00.5", "2024-01-02T12:30:00,5"],
    ),
    "timestamptz": (
        t.TimestamptzType(),
        [NOON.replace(hour=hour, tzinfo=UTC) for hour in (11, 12, 13)],
        [NOON, NOON.replace(tzinfo=timezone(timedelta(hours=1))), NOON_US, "2024-01-02T11:30:00.5-01:00"],
    ),
    "string": (t.StringType(), ["", "1.5", "a", "ab", "é"], ["", "a", " a", "1.5", "é", str(10**25), 'a"1']),
    "fixed": (t.FixedType(16), [bytes(16), TOKEN.bytes], BYTES[1:]),
    "binary": (t.BinaryType(), [b"", b"\x12", TOKEN.bytes], BYTES),
}
ONE_MANIFEST = {"commit.manifest-merge.enabled": "true", "commit.manifest.min-count-to-merge": "1"}
COMPARISONS = [e.EqualTo, e.NotEqualTo, e.LessThan, e.LessThanOrEqual, e.GreaterThan, e.GreaterThanOrEqual]


@pytest.fixture(scope="module")
def catalogs(daemon):
    """One that plans alone, and one that asks."""
    modes = ({}, {"scan-planning-mode": "server"})
    return [load_catalog("literals", type="rest", uri=daemon.url, **mode) for mode in modes]


def filled(catalogs, namespace: Namespace, type, values: list, transform: str | None = None) -> list:
    """The table as each catalog has it. The column `n` numbers the values."""
    schema = Schema(t.NestedField(1, "n", t.LongType()), t.NestedField(2, "c", type))
    table = catalogs[0].create_table(str(namespace.table()), schema, properties=ONE_MANIFEST)
    if transform:
        table.update_spec().add_field("c", transform, "p").commit()
    with table.transaction() as change:
        for n, value in enumerate(values):
            change.append(pa.Table.from_pylist([{"n": n, "c": value}], table.schema().as_arrow()))
    return [catalog.load_table(table.name()) for catalog in catalogs]


def filters_for(name: str, literals: list) -> list:
    filters = [test("c") for test in (e.IsNull, e.NotNull, e.IsNaN, e.NotNaN)]
    for literal in literals:
        filters += [test("c", literal) for test in COMPARISONS]
        filters += [test("c", [literal, literals[0]]) for test in (e.In, e.NotIn)]
        filters.append(e.Not(e.LessThan("c", literal)))
        if name in ("string", "binary"):
            filters += [test("c", literal) for test in (e.StartsWith, e.NotStartsWith)]
    return filters


def tasks(table, filter) -> dict:
    return {task.file.file_path: task for task in table.scan(filter).plan_files()}


def assert_same_rows(alone, asking, filter):
    """Only the files on which the plans differ are read. Each has one row."""

    def passing(some_tasks: list) -> int:
        scan = ArrowScan(alone.metadata, alone.io, alone.schema(), filter)
        return len(scan.to_table(some_tasks)) if some_tasks else 0

    def is_settled(task) -> bool:
        return task and task.residual == e.AlwaysTrue()

    expected, actual = tasks(alone, filter), tasks(asking, filter)
    assert not passing([task for path, task in expected.items() if path not in actual]), filter
    counted_unread = [
        task for path, task in actual.items() if is_settled(task) and not is_settled(expected.get(path))
    ]
    assert passing(counted_unread) == len(counted_unread), filter


@pytest.mark.parametrize("transform", [None, "identity"])
@pytest.mark.parametrize("name", CASES)
def test_every_type_spelling_and_operator(catalogs, namespace, name, transform):
    type, values, literals = CASES[name]
    if transform:  # PyIceberg cannot write a partition of NaN
        values = [value for value in values if value == value]
    alone, asking = filled(catalogs, namespace, type, [*values, None], transform)
    for filter in filters_for(name, literals):
        assert_same_rows(alone, asking, filter)


@pytest.mark.parametrize(
    ("name", "filter", "files"),
    [
        ("double", "c > 1.5", 3),
        ("long", "c > 1.5", 3),
        ("long", "c = '2'", 1),
        ("boolean", "c = 'true'", 1),
        ("date", e.GreaterThanOrEqual("c", NOON), 2),
    ],
    ids=str,
)
def test_such_literals_still_rule_files_out(catalogs, namespace, name, filter, files):
    _, asking = filled(catalogs, namespace, *CASES[name][:2])
    assert len(tasks(asking, filter)) == files


def test_every_spelling_of_a_uuid(catalogs, namespace):
    """PyArrow cannot filter UUIDs, so the plans themselves are compared."""
    alone, asking = filled(catalogs, namespace, t.UUIDType(), [bytes(16), TOKEN.bytes])
    for literal in (TOKEN, TOKEN.bytes, TOKEN.hex, TOKEN.urn, str(TOKEN).upper(), f"{{{TOKEN}}}"):
        filter = e.EqualTo("c", literal)
        assert len(tasks(alone, filter)) == 1
        assert tasks(asking, filter).keys() == tasks(alone, filter).keys()


def test_other_clients_get_the_nulls_of_a_partition(catalogs, namespace):
    filled(catalogs, namespace, t.LongType(), [None], "identity")
    (task,) = plan(namespace.table()).ok()["file-scan-tasks"]
    assert task["data-file"]["partition"] == [None]


NO_VALUES = {
    "boolean": ["yes", 1],
    "long": ["", "1x", "1.2.3", "0x10", 1.5, True, None],
    "double": ["", "1.5x", "nan", "0x1p3", True],
    "date": ["2024-13-01", "20241301", "2024-W54-1", "2024-W01-8", "tomorrow"],
    "time": ["", "25", "123", "12:60", "12:30+x", "12345678"],
    "uuid": ["1234", 7],
    "binary": ["xy", "1-2", 7],
}


@pytest.mark.parametrize("type", NO_VALUES)
def test_what_is_no_value_of_the_type_is_refused(namespace, type):
    table = made(namespace.table(), schema=build.struct(build.field(1, "c", type)))
    for value in NO_VALUES[type]:
        plan(table, filter={"type": "eq", "term": "c", "value": value}).error(400, says="column 'c'")

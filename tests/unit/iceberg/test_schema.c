#include "iceberg/types/schema.h"

#include "support.h"

#define REQUIRED_FIELD(id, name, type) "{'id':" #id ",'name':'" name "','required':true,'type':" type "}"

static const struct schema *parse_fields(struct arena *arena, const char *fields, struct error *err)
{
    return schema_parse(arena, tree_of(arena, text_of(arena, STRUCT("%s"), fields)), err);
}

static void type_names(void **state)
{
    static const struct {
        const char *sent, *written; /* NULL if it is refused */
    } rows[] = {
        {"boolean", "boolean"},
        {"TimestampTZ_ns", "timestamptz_ns"},
        {"unknown", "unknown"},
        {"variant", "variant"},
        {"decimal(9,2)", "decimal(9, 2)"},
        {"DECIMAL( 38 , 0 )", "decimal(38, 0)"},
        {"fixed[ 16 ]", "fixed[16]"},
        {"geometry(ogc:crs84)", "geometry"},
        {"Geometry ( srid:3857 )", "geometry(srid:3857)"},
        {"geography(OGC:CRS84, spherical)", "geography"},
        {"geography(OGC:CRS84,KARNEY)", "geography(OGC:CRS84, karney)"},
        {""},
        {"integer"},
        {"int "},
        {"struct"},
        {"decimal"},
        {"decimal(9)"},
        {"decimal(9,)"},
        {"decimal(9,-1)"},
        {"decimal(39,0)"},
        {"fixed[]"},
        {"fixed(4)"},
        {"fixed[2147483648]"},
        {"geometry()"},
        {"geometry(a))"},
        {"geography(a,flat)"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        struct type type;
        if (type_from_name(rows[i].sent, &type, &err) != (rows[i].written != NULL))
            fail_msg("'%s' is wrongly %s", rows[i].sent, rows[i].written ? "refused" : "accepted");
        if (!rows[i].written)
            continue;
        struct buf out = buf_start(*state, &err);
        type_write_name(&out, NULL, &type);
        assert_string_equal(buf_finish(&out), text_of(*state, "'%s'", rows[i].written).data);
    }
}

static const struct literal *parse_literal(struct arena *arena, const char *type_name, const char *json,
                                           struct error *err)
{
    struct type type;
    assert_ok(type_from_name(type_name, &type, err), *err);
    return literal_parse(arena, tree_of(arena, text_of(arena, "%s", json)), &type, err);
}

static void literals_have_values(void **state)
{
    static const struct {
        const char *type, *json;
        int64_t integer;
        const char *bytes;
    } rows[] = {
        {"boolean", "true", 1},
        {"int", "-2147483648", INT32_MIN},
        {"long", "9223372036854775807", INT64_MAX},
        {"date", "'1970-01-01'", 0},
        {"date", "'2000-03-01'", 11017},
        {"date", "'0001-01-01'", -719162},
        {"time", "'22:31'", 81060000000},
        {"timestamp", "'2017-11-16T22:31:08.123456789'", 1510871468123456},
        {"timestamptz", "'1969-12-31T23:59:59.9+00:00'", -100000},
        {"timestamptz_ns", "'2262-04-11T23:47:16.854775807Z'", INT64_MAX},
        {"decimal(4,2)", "'-014.20'", 0, "-1420"},
        {"decimal(4,2)", "'1420E-2'", 0, "1420"},
        {"decimal(4,2)", "'-0.00'", 0, "0"},
        {"string", "'a b'", 0, "a b"},
        {"uuid", "'41424344-4546-4748-494A-4b4c4d4e4f50'", 0, "ABCDEFGHIJKLMNOP"},
        {"fixed[2]", "'4a4B'", 0, "JK"},
        {"binary", "''", 0, ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        const struct literal *literal = parse_literal(*state, rows[i].type, rows[i].json, &err);
        if (!literal || literal->integer != rows[i].integer ||
            !slice_is(literal->bytes, rows[i].bytes ? rows[i].bytes : ""))
            fail_msg("%s %s is misread", rows[i].type, rows[i].json);
    }

    struct error err;
    assert_string_equal(parse_literal(*state, "double", "1", &err)->json.data, "1.0");
    assert_non_null(parse_literal(*state, "float", "3.4028235E38", &err));
}

static void literals_must_suit_their_type(void **state)
{
    static const char *const rows[][2] = {
        {"boolean", "1"},
        {"int", "2147483648"},
        {"long", "1.0"},
        {"float", "1e39"},
        {"double", "'1.0'"},
        {"date", "17486"},
        {"date", "'1900-02-29'"},
        {"date", "'2017-1-1'"},
        {"time", "'24:00:00'"},
        {"time", "'01:02:03.0123456789'"},
        {"timestamp", "'2017-11-16T22:31:08Z'"},
        {"timestamptz", "'2017-11-16T22:31:08'"},
        {"timestamptz", "'2017-11-16T22:31:08+01:00'"},
        {"timestamp_ns", "'2262-04-11T23:47:16.854775808'"},
        {"decimal(4,2)", "'14.2'"},
        {"decimal(4,2)", "'114.20'"},
        {"decimal(4,0)", "'.'"},
        {"decimal(4,2)", "14.20"},
        {"string", "1"},
        {"uuid", "'x'"},
        {"fixed[2]", "'4a'"},
        {"binary", "'4'"},
        {"variant", "{}"},
        {"geometry", "'POINT (1 2)'"},
        {"unknown", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        assert_refused(parse_literal(*state, rows[i][0], rows[i][1], &err), err, ERR_BAD_REQUEST,
                       "is not a valid");
    }
}

static void faults_name_the_field(void **state)
{
    static const char *const rows[][2] = {
        {"1", "fields[0]: a field must be an object"},
        {"{'id':1}", "fields[0]: 'name' is missing"},
        {FIELD(1, "s", STRUCT("{'name':'inner'}")), "field 'inner': 'id' is missing"},
        {FIELD(1, "a", "7"), "field 'a': 'type' must be a string"},
        {FIELD(1, "a", "{'type':'set'}"), "must be struct, list or map"},
        {FIELD(1, "l", "{'type':'list','element-id':2,'element':'int'}"),
         "field 'l': 'element-required' is missing"},
        {FIELD(1, "a", LIST_OF(1, "'int'")), "have the same id, 1"},
        {FIELD(1, "a", "'int'") "," FIELD(2, "a", "'int'"), "fields 1 and 2 have the same name"},
        {FIELD(1, "a.b", "'int'") "," FIELD(2, "a", STRUCT(FIELD(3, "b", "'int'"))),
         "fields 1 and 3 have the same name"},
        {REQUIRED_FIELD(1, "u", "'unknown'"), "cannot be required"},
        {FIELD(1, "s", STRUCT("") ",'write-default':{}"),
         "field 's': write-default: {} is not a valid struct"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        assert_refused(parse_fields(*state, rows[i][0], &err), err, ERR_BAD_REQUEST, rows[i][1]);
    }
}

static void identifiers_are_required_primitives(void **state)
{
    static const char *const rows[][2] = {
        {FIELD(2, "a", "'int'"), "has no field 1"},
        {FIELD(1, "a", "'int'"), "is not required"},
        {REQUIRED_FIELD(1, "a", "'double'"), "is a float or a double"},
        {REQUIRED_FIELD(1, "a", "'variant'"), "is not of a primitive type"},
        {REQUIRED_FIELD(2, "l", LIST_OF(1, "'int'")), "is inside a list or a map"},
        {FIELD(2, "s", STRUCT(REQUIRED_FIELD(1, "a", "'int'"))), "is inside an optional struct"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        struct slice text =
            text_of(*state, "{'type':'struct','identifier-field-ids':[1],'fields':[%s]}", rows[i][0]);
        assert_refused(schema_parse(*state, tree_of(*state, text), &err), err, ERR_BAD_REQUEST, rows[i][1]);
    }
}

static void fields_are_found_by_full_and_short_names(void **state)
{
    static const struct {
        const char *name;
        int32_t id; /* 0 for none */
    } rows[] = {
        {"l", 1},         {"l.element", 2}, {"l.element.x", 3}, {"l.x", 3}, {"m.key", 5},
        {"m.value.y", 7}, {"m.y", 8},       {"x", 0},           {"l.", 0},  {"", 0},
    };
    struct error err;
    const struct schema *schema =
        parse_fields(*state,
                     FIELD(1, "l", LIST_OF(2, STRUCT(FIELD(3, "x", "'int'")))) "," FIELD(
                         4, "m", MAP_OF(5, 6, STRUCT(FIELD(7, "y", "'int'")))) "," FIELD(8, "m.y", "'int'"),
                     &err);
    assert_ok(schema, err);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_ptr_equal(schema_find_name(schema, rows[i].name), schema_find_field(schema, rows[i].id));
}

static void fingerprints_follow_meaning(void **state)
{
    static const struct {
        const char *a, *b;
        bool equal;
    } rows[] = {
        {FIELD(1, "a", "'decimal(9,2)'"), FIELD(1, "a", "'decimal(9, 2)','doc':null,'extra':1"), true},
        {FIELD(1, "a", "'geometry(srid:1)'"), FIELD(1, "a", "'geometry(SRID:1)'"), true},
        {FIELD(1, "a", "'time','write-default':'10:00'"),
         FIELD(1, "a", "'time','write-default':'10:00:00.000'"), true},
        {FIELD(1, "a", "'int','write-default':0"), FIELD(1, "a", "'int'"), false},
        {FIELD(1, "a", "'int','write-default':0"), FIELD(1, "a", "'int','initial-default':0"), false},
        {FIELD(1, "a", "'int','doc':''"), FIELD(1, "a", "'int'"), false},
        {FIELD(1, "a", "'int'"), REQUIRED_FIELD(1, "a", "'int'"), false},
        {FIELD(1, "a", "'int'"), FIELD(2, "a", "'int'"), false},
        {FIELD(1, "s", STRUCT(FIELD(2, "a", "'int'"))), FIELD(1, "s", STRUCT("")) "," FIELD(2, "a", "'int'"),
         false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error err;
        const char *a = schema_fingerprint(*state, parse_fields(*state, rows[i].a, &err), &err);
        const char *b = schema_fingerprint(*state, parse_fields(*state, rows[i].b, &err), &err);
        if (text_equals(a, b) != rows[i].equal)
            fail_msg("%s and %s are wrongly %s", rows[i].a, rows[i].b, rows[i].equal ? "different" : "equal");
    }
}

static const char *nested_fields(struct arena *arena, int depth)
{
    const char *fields = FIELD(0, "leaf", "'int'");
    for (int id = 1; id < depth; id++)
        fields =
            text_of(arena, "{'id':%d,'name':'a_rather_long_name','required':true,'type':" STRUCT("%s") "}",
                    id, fields)
                .data;
    return fields;
}

static void limits_are_named(void **state)
{
    struct error err;
    assert_ok(parse_fields(*state, nested_fields(*state, SCHEMA_MAX_DEPTH), &err), err);
    assert_refused(parse_fields(*state, nested_fields(*state, SCHEMA_MAX_DEPTH + 1), &err), err,
                   ERR_BAD_REQUEST, "limit of 100 levels");

    struct buf fields = buf_start(*state, &err);
    for (int i = 0; i <= SCHEMA_MAX_FIELDS; i++)
        json_write_null(&fields, NULL);
    assert_refused(parse_fields(*state, buf_finish(&fields), &err), err, ERR_BAD_REQUEST, "limit of 100000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(type_names),
        arena_test(literals_have_values),
        arena_test(literals_must_suit_their_type),
        arena_test(faults_name_the_field),
        arena_test(identifiers_are_required_primitives),
        arena_test(fields_are_found_by_full_and_short_names),
        arena_test(fingerprints_follow_meaning),
        arena_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Metadata files, and the types, schemas and values in them. */
#include "base/json/read.h"
#include "iceberg/table/metrics_report.h"
#include "iceberg/types/schema.h"
#include "iceberg/view/function_metadata.h"

#include "reading_back.h"

/* A second file, if there is one, is read with and without the first as its earlier version. */
static void fuzz_table(struct trial *trial)
{
    struct arena *arena = trial->arena;
    struct slice text = take_part(trial), next_text = take_part(trial);
    const struct table_metadata *table = table_metadata_parse(arena, arena, text, NULL, trial->err);
    if (!accepted(trial, table))
        return;
    require_table_reads_back(trial, table, NULL);

    const struct table_metadata *alone = table_metadata_parse(arena, arena, next_text, NULL, trial->err);
    const struct table_metadata *helped = table_metadata_parse(arena, arena, next_text, table, trial->err);
    REQUIRE(trial, !alone == !helped);
    if (accepted(trial, helped))
        REQUIRE(trial, slice_equals(alone->text, helped->text));
}

static void fuzz_view(struct trial *trial)
{
    const struct view_metadata *view =
        view_metadata_parse(trial->arena, trial->arena, take_rest(trial), trial->err);
    if (accepted(trial, view))
        require_view_reads_back(trial, view);
}

static void fuzz_function(struct trial *trial)
{
    const json_t *json = json_parse(trial->arena, take_rest(trial), trial->err);
    accepted(trial, json && function_metadata_validate(trial->arena, json, trial->err));
}

static void fuzz_report(struct trial *trial)
{
    const json_t *json = json_parse(trial->arena, take_rest(trial), trial->err);
    accepted(trial, json && metrics_report_validate(json, trial->err));
}

static struct schema *read_schema(struct trial *trial, struct slice text)
{
    const json_t *json = json_parse(trial->arena, text, trial->err);
    return json ? schema_parse(trial->arena, json, trial->err) : NULL;
}

static struct slice text_of(struct trial *trial, const struct schema *schema)
{
    struct buf out = buf_start(trial->arena, trial->err);
    struct slice text;
    schema_write(&out, schema, schema->id);
    REQUIRE(trial, buf_finish_slice(&out, &text));
    return text;
}

static void fuzz_schema(struct trial *trial)
{
    struct schema *schema = read_schema(trial, take_rest(trial));
    if (!accepted(trial, schema))
        return;
    for (size_t i = 0; i < schema->fields.count; i++)
        REQUIRE(trial, schema_find_field(schema, schema->fields.items[i]->id) == schema->fields.items[i]);

    struct slice text = text_of(trial, schema);
    const struct schema *again = read_schema(trial, text);
    REQUIRE(trial, again && slice_equals(text_of(trial, again), text));
    REQUIRE(trial, text_equals(schema_fingerprint(trial->arena, again, trial->err),
                               schema_fingerprint(trial->arena, schema, trial->err)));

    const struct schema *renumbered = schema_renumber(trial->arena, schema, trial->err);
    REQUIRE(trial, renumbered && (size_t)renumbered->highest_field_id == again->fields.count);
    REQUIRE(trial, read_schema(trial, text_of(trial, renumbered)));
}

/* A type's name, and then a value of that type. */
static void fuzz_literal(struct trial *trial)
{
    struct arena *arena = trial->arena;
    struct type type;
    if (!accepted(trial, type_from_name(take_text(trial), &type, trial->err)))
        return;
    const json_t *json = json_parse(arena, take_rest(trial), trial->err);
    const struct literal *value = json ? literal_parse(arena, json, &type, trial->err) : NULL;
    if (!accepted(trial, value))
        return;
    const json_t *written = json_parse(arena, value->json, trial->err);
    const struct literal *again = written ? literal_parse(arena, written, &type, trial->err) : NULL;
    REQUIRE(trial, again && again->integer == value->integer && again->real == value->real);
    REQUIRE(trial, slice_equals(again->bytes, value->bytes) && slice_equals(again->json, value->json));
}

const struct parser parsers[] = {
    {"table", fuzz_table},
    {"view", fuzz_view},
    {"function", fuzz_function},
    {"report", fuzz_report},
    {"schema", fuzz_schema},
    {"literal", fuzz_literal},
    {0},
};

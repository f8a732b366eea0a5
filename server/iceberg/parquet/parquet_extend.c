/* Grows a schema by the columns that a file has and it lacks. */
#include "iceberg/parquet/parquet_match.h"

#include "base/json/read.h"
#include "iceberg/parquet/parquet_names.h"
#include "iceberg/parquet/parquet_type.h"

static bool extend(struct arena *scratch, const struct parquet_node *node, struct type *type,
                   struct schema_growth *growth, struct error *err);

static bool make_field(struct arena *scratch, const struct parquet_node *node, const char *name,
                       struct field *field, struct schema_growth *growth, struct error *err)
{
    if (growth->last_id >= MAX_FIELD_ID)
        return refuse_column(node, err, "the table has no field id left for it");
    *field = (struct field){++growth->last_id, arena_strdup(growth->arena, name, err), node->is_required};
    struct type *type = &field->type;
    if (!field->name)
        return false;
    if (!parquet_natural_type(node, type, err))
        return fail_in_column(node, err);
    if (type_kind_first_version(type->kind) > growth->format_version && !growth->is_new_table)
        return refuse_column(node, err,
                             "its nanoseconds need a v3 table; write microseconds, or upgrade the table");
    growth->format_version = MAX(growth->format_version, type_kind_first_version(type->kind));

    type->field_count = node->child_count;
    if (node->child_count &&
        !(type->fields = arena_array(growth->arena, struct field, node->child_count, err)))
        return false;
    for (size_t i = 0; i < node->child_count; i++) {
        const struct parquet_node *child = &node->children[i];
        const char *child_name = node->kind == PARQUET_STRUCT ? child->name
                                 : node->kind == PARQUET_LIST ? "element"
                                 : i == 0                     ? "key"
                                                              : "value";
        if (!make_field(scratch, child, child_name, &type->fields[i], growth, err))
            return false;
    }
    return true;
}

static bool extend_struct(struct arena *scratch, const struct parquet_node *node, struct type *type,
                          struct schema_growth *growth, struct error *err)
{
    const size_t *positions = parquet_pair_by_name(scratch, node, type, err);
    ARRAY(struct field) fields = {type->fields, type->field_count};
    for (size_t i = 0; positions && i < node->child_count; i++) {
        const struct parquet_node *child = &node->children[i];
        struct field field = {0};
        if (positions[i] != NOWHERE) {
            if (!extend(scratch, child, &fields.items[positions[i]].type, growth, err))
                return false;
        } else if (!parquet_is_unnamed_index(child) &&
                   (growth->is_new_table || child->type.meaning != MEANS_NULL)) {
            if (!make_field(scratch, child, child->name, &field, growth, err))
                return false;
            field.required &= growth->is_new_table;
            if (!array_append(growth->arena, &fields, field, err))
                return false;
        }
    }
    type->fields = fields.items;
    type->field_count = fields.count;
    return positions != NULL;
}

/* A node of another kind is left for parquet_match to refuse. */
static bool extend(struct arena *scratch, const struct parquet_node *node, struct type *type,
                   struct schema_growth *growth, struct error *err)
{
    struct error ignored;
    if (!type_is_nested(type) || !parquet_check_type(node, type, &ignored))
        return true;
    if (type->kind == TYPE_STRUCT)
        return extend_struct(scratch, node, type, growth, err);
    size_t last = node->child_count - 1; /* a map's keys cannot gain fields */
    return extend(scratch, &node->children[last], &type->fields[last].type, growth, err);
}

bool parquet_extend_schema(struct arena *scratch, const struct parquet_footer *footer,
                           struct schema_growth *growth, struct error *err)
{
    return extend_struct(scratch, &footer->root, &growth->root, growth, err);
}

const struct schema *schema_growth_finish(const struct schema_growth *growth, const struct schema *base,
                                          struct error *err)
{
    struct buf out = buf_start(growth->arena, err);
    struct slice text;
    schema_write(&out, &(struct schema){.root = growth->root, .identifiers = base->identifiers}, base->id);
    const json_t *json = buf_finish_slice(&out, &text) ? json_parse(growth->arena, text, err) : NULL;
    return json ? schema_parse(growth->arena, json, err) : NULL;
}

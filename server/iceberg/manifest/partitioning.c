#include "iceberg/manifest/partitioning.h"

#include "base/json/write.h"
#include "base/varint.h"

#include <math.h>

static const struct slice *find_value(const struct manifest *manifest, const struct manifest_entry *entry,
                                      int32_t id, size_t usual_position)
{
    size_t count = manifest->partition_ids.count;
    for (size_t tried = 0; tried < count; tried++) {
        size_t position = (usual_position + tried) % count;
        if (manifest->partition_ids.items[position] == id)
            return &entry->partition[position];
    }
    return NULL;
}

bool partition_read(const struct partitioning *partitioning, const struct manifest *manifest,
                    const struct manifest_entry *entry, struct cell *cells, struct error *err)
{
    for (size_t i = 0; i < partitioning->spec.field_count; i++) {
        const struct partition_column *column = &partitioning->columns[i];
        const struct slice *bytes = find_value(manifest, entry, column->field->id, i);
        struct cell *cell = &cells[i];
        *cell = (struct cell){.is_null = !bytes || !bytes->data};
        cell->is_known = bytes && bytes->data && value_from_bytes(&column->type, *bytes, &cell->value);

        bool is_needed = column->is_shown && column->field->transform.kind < TRANSFORM_VOID;
        if (is_needed && (!bytes || (!cell->is_null && !cell->is_known)))
            return fail(err, ERR_BAD_REQUEST, "the partition value '%s' of %s is missing or of another type",
                        column->field->name, entry->path);
    }
    return true;
}

static bool is_written_as_null(const struct partitioning *partitioning, const struct cell *cells,
                               size_t position)
{
    return !cells[position].is_known || !partitioning->columns[position].is_shown;
}

bool partition_has_null(const struct partitioning *partitioning, const struct cell *cells)
{
    for (size_t i = 0; i < partitioning->spec.field_count; i++)
        if (is_written_as_null(partitioning, cells, i))
            return true;
    return false;
}

void partition_write(struct buf *out, const char *key, const struct partitioning *partitioning,
                     const struct cell *cells)
{
    json_open_array(out, key);
    for (size_t i = 0; i < partitioning->spec.field_count; i++) {
        if (!is_written_as_null(partitioning, cells, i))
            value_write(out, NULL, &partitioning->columns[i].type, &cells[i].value);
        else
            json_write_null(out, NULL);
    }
    json_close_array(out);
}

void partition_append_key(struct buf *key, const struct partitioning *partitioning, const struct cell *cells)
{
    for (size_t i = 0; i < partitioning->spec.field_count; i++) {
        const struct value *value = &cells[i].value;
        enum value_form form =
            cells[i].is_known ? value_form_of(&partitioning->columns[i].type) : VALUE_BYTES;
        double real = isnan(value->real) ? NAN : value->real;
        struct slice bytes = form == VALUE_INTEGER
                                 ? (struct slice){(const char *)&value->integer, sizeof value->integer}
                             : form == VALUE_REAL ? (struct slice){(const char *)&real, sizeof real}
                                                  : value->bytes;
        buf_append_varint(key, cells[i].is_null ? 0 : bytes.len + 1);
        buf_append_slice(key, bytes);
    }
}

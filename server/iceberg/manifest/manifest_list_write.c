/* A manifest list as an Avro file, with the fields that its format version has. */
#include "iceberg/manifest/manifest_write.h"

#include "formats/avro/avro_write.h"
#include "iceberg/manifest/manifest_ids.h"

struct listing {
    int32_t format_version;
    const struct manifest_list *list;
};

static void write_summaries(struct avro_writer *writer, const struct manifest_file *file)
{
    static const char type[] =
        "{\"type\":\"array\",\"element-id\":508,\"items\":{\"type\":\"record\",\"name\":\"r508\",\"fields\":["
        "{\"name\":\"contains_null\",\"type\":\"boolean\",\"field-id\":509},"
        "{\"name\":\"contains_nan\",\"type\":[\"null\",\"boolean\"],\"default\":null,\"field-id\":518},"
        "{\"name\":\"lower_bound\",\"type\":[\"null\",\"bytes\"],\"default\":null,\"field-id\":510},"
        "{\"name\":\"upper_bound\",\"type\":[\"null\",\"bytes\"],\"default\":null,\"field-id\":511}]}}";
    if (!avro_begin_field(writer, (struct avro_field){LIST_ID_PARTITIONS, "partitions"}, type,
                          file->summaries))
        return;
    avro_open_array(writer->out, file->summary_count);
    for (size_t i = 0; i < file->summary_count; i++) {
        const struct field_summary *summary = &file->summaries[i];
        buf_append_char(writer->out, (char)summary->contains_null);
        if (avro_begin_field(writer, (struct avro_field){LIST_ID_CONTAINS_NAN}, NULL,
                             summary->contains_nan >= 0))
            buf_append_char(writer->out, (char)(summary->contains_nan > 0));
        avro_write_bytes(writer, (struct avro_field){LIST_ID_LOWER_BOUND}, summary->bounds[BOUND_LOWER]);
        avro_write_bytes(writer, (struct avro_field){LIST_ID_UPPER_BOUND}, summary->bounds[BOUND_UPPER]);
    }
    avro_close_array(writer->out);
}

static void write_manifest(struct avro_writer *writer, const void *context, size_t index)
{
    static const enum entry_status order[] = {ENTRY_ADDED, ENTRY_EXISTING, ENTRY_DELETED};
    static const char *const file_counts[] = {"existing_files_count", "added_files_count",
                                              "deleted_files_count"};
    static const char *const row_counts[] = {"existing_rows_count", "added_rows_count", "deleted_rows_count"};
    const struct listing *listing = context;
    const struct manifest_file *file =
        writer->describes ? &(struct manifest_file){0} : &listing->list->files.items[index];
    enum presence counts = listing->format_version == 1 ? OPTIONAL : REQUIRED;

    avro_write_text(writer, (struct avro_field){LIST_ID_PATH, "manifest_path", REQUIRED}, file->path);
    avro_write_long(writer, (struct avro_field){LIST_ID_LENGTH, "manifest_length", REQUIRED}, file->length);
    avro_write_int(writer, (struct avro_field){LIST_ID_SPEC, "partition_spec_id", REQUIRED}, file->spec_id);
    if (listing->format_version >= 2) {
        avro_write_int(writer, (struct avro_field){LIST_ID_CONTENT, "content", REQUIRED},
                       file->holds_deletes);
        avro_write_long(writer, (struct avro_field){LIST_ID_SEQUENCE_NUMBER, "sequence_number", REQUIRED},
                        file->sequence_number);
        avro_write_long(writer,
                        (struct avro_field){LIST_ID_MIN_SEQUENCE_NUMBER, "min_sequence_number", REQUIRED},
                        file->min_sequence_number);
    }
    avro_write_long(writer, (struct avro_field){LIST_ID_ADDED_SNAPSHOT, "added_snapshot_id", REQUIRED},
                    file->added_snapshot_id);
    for (const enum entry_status *status = order; status < order + COUNT_OF(order); status++)
        avro_write_int(writer,
                       (struct avro_field){list_count_ids[*status].files, file_counts[*status], counts},
                       file->entry_counts[*status]);
    for (const enum entry_status *status = order; status < order + COUNT_OF(order); status++)
        avro_write_long(writer,
                        (struct avro_field){list_count_ids[*status].rows, row_counts[*status], counts},
                        file->row_counts[*status]);
    write_summaries(writer, file);
    avro_write_bytes(writer, (struct avro_field){LIST_ID_KEY_METADATA, "key_metadata"}, file->key_metadata);
    if (listing->format_version >= 3)
        avro_write_long(writer, (struct avro_field){LIST_ID_FIRST_ROW, "first_row_id"}, file->first_row_id);
}

bool manifest_list_write(struct arena *arena, int32_t format_version, const struct snapshot *snapshot,
                         const struct manifest_list *list, struct slice *bytes, struct error *err)
{
    const struct container_property properties[] = {
        {slice_of("format-version"), slice_of(NUMBER(format_version))},
        {slice_of("snapshot-id"), slice_of(NUMBER(snapshot->id))},
        {slice_of("parent-snapshot-id"),
         slice_of(snapshot->has_parent ? NUMBER(snapshot->parent_id) : "null")},
        {slice_of("sequence-number"), slice_of(NUMBER(snapshot->sequence_number))}, /* from v2 */
        {slice_of("first-row-id"), slice_of(NUMBER(snapshot->first_row_id))},       /* from v3 */
    };
    struct avro_file file = {"manifest_file",   write_manifest, &(struct listing){format_version, list},
                             list->files.count, properties,     2 + (size_t)format_version};
    return avro_write_file(arena, &file, bytes, err);
}

#include "iceberg/manifest/manifest.h"

#include "base/map.h"
#include "iceberg/manifest/manifest_fields.h"
#include "iceberg/manifest/manifest_ids.h"

#include <endian.h>
#include <inttypes.h>

struct column {
    struct column_stats stats;
    bool is_in_entry;
};

struct reader {
    struct field_reading reading;
    struct arena *scratch;
    struct manifest *manifest;
    int64_t rows_so_far;

    /* For turning an entry's six maps into one row for each column. */
    ARRAY(struct column) columns;
    struct map column_positions;
    ARRAY(size_t) in_entry;
    struct buf packed;
};

/* `*next` guesses the position, since maps tend to list the same columns in the same order. */
static struct column_stats *find_column(struct reader *reader, int32_t id, size_t *next)
{
    struct error *err = reader->reading.err;
    size_t position = *next;
    if (position >= reader->columns.count || reader->columns.items[position].stats.id != id) {
        size_t *place = map_place(reader->scratch, &reader->column_positions, key_of_id(id), err);
        if (!place)
            return NULL;
        if (*place == NOWHERE) {
            *place = reader->columns.count;
            if (!array_append(reader->scratch, &reader->columns, (struct column){.stats.id = id}, err))
                return NULL;
        }
        position = *place;
    }
    *next = position + 1;

    struct column *column = &reader->columns.items[position];
    if (!column->is_in_entry) {
        *column = (struct column){column_stats_start(id), true};
        if (!array_append(reader->scratch, &reader->in_entry, position, err))
            return NULL;
    }
    return &column->stats;
}

/* BigQuery gives the keys and values of these maps no ids. Such a pair is known by its order. */
static struct datum part_of_pair(struct datum pair, int32_t id, size_t position)
{
    bool lacks_id = datum_is(pair, SHAPE_RECORD) && datum_count(pair) == 2 &&
                    pair.shape->parts.items[position].field_id == NO_FIELD_ID;
    return lacks_id ? datum_at(pair, position) : datum_field(pair, id);
}

static void read_stats_map(struct reader *reader, struct datum file, size_t map)
{
    struct field_reading *reading = &reader->reading;
    struct datum pairs = read_array(reading, file, stats_maps[map].id);
    for (size_t i = 0, count = datum_count(pairs), next = 0; i < count; i++) {
        struct datum pair = datum_at(pairs, i), value = part_of_pair(pair, stats_maps[map].value_id, 1);
        int64_t id = 0;
        if (!datum_to_integer(part_of_pair(pair, stats_maps[map].key_id, 0), &id))
            reading_reject(reading, stats_maps[map].key_id);
        struct column_stats *stats = reading->failed ? NULL : find_column(reader, (int32_t)id, &next);
        if (!stats) {
            reading->failed = true;
            return;
        }
        if (value.shape &&
            !(map < COUNT_KIND_COUNT ? datum_to_integer(value, &stats->counts[map])
                                     : datum_to_bytes(value, &stats->bounds[map - COUNT_KIND_COUNT])))
            reading_reject(reading, stats_maps[map].value_id);
    }
}

static struct slice keep(struct field_reading *reading, const void *data, size_t len)
{
    char *copy = reading_allocate(reading, len, 1);
    return (struct slice){copy && len ? memcpy(copy, data, len) : copy, copy ? len : 0};
}

static struct slice read_stats(struct reader *reader, struct datum file)
{
    for (size_t map = 0; map < COUNT_OF(stats_maps); map++)
        read_stats_map(reader, file, map);
    reader->packed.len = 0;
    for (size_t i = 0; i < reader->in_entry.count && !reader->reading.failed; i++) {
        struct column *column = &reader->columns.items[reader->in_entry.items[i]];
        column_stats_pack(&reader->packed, &column->stats);
        column->is_in_entry = false;
    }
    reader->in_entry.count = 0;
    reader->reading.failed |= reader->packed.failed;
    return keep(&reader->reading, reader->packed.data, reader->packed.len);
}

/* A number keeps its width, which tells a date from the timestamp that its column may have become. */
static struct slice read_partition_value(struct field_reading *reading, struct datum datum)
{
    struct slice bytes;
    int64_t bits = 0;
    double real;
    if (!datum.shape)
        return (struct slice){0};
    if (datum_to_bytes(datum, &bytes))
        return keep(reading, bytes.data, bytes.len);
    if (datum_to_real(datum, &real))
        memcpy(&bits, &real, sizeof bits);
    else if (!datum_to_integer(datum, &bits))
        reading_reject(reading, ID_PARTITION);
    size_t len = datum_is(datum, SHAPE_BOOLEAN) ? 1
                 : datum_is(datum, SHAPE_INT)   ? sizeof(int32_t)
                                                : sizeof bits;
    return keep(reading, &(uint64_t){htole64((uint64_t)bits)}, len);
}

static const struct slice *read_partition(struct reader *reader, struct datum file)
{
    struct field_reading *reading = &reader->reading;
    struct manifest *manifest = reader->manifest;
    struct datum tuple = datum_field(file, ID_PARTITION);
    size_t count = datum_count(tuple);
    for (size_t i = 0;
         i < count && !manifest->entries.count && !reading->failed && datum_is(tuple, SHAPE_RECORD); i++)
        reading->failed = !array_append(reading->arena, &manifest->partition_ids,
                                        tuple.shape->parts.items[i].field_id, reading->err);
    if (count != manifest->partition_ids.count)
        reading_reject(reading, ID_PARTITION);

    struct slice *values = count ? reading_allocate(reading, count, sizeof *values) : NULL;
    for (size_t i = 0; values && i < count; i++)
        values[i] = read_partition_value(reading, datum_at(tuple, i));
    return values;
}

static struct numbers read_numbers(struct field_reading *reading, struct datum file, int32_t id)
{
    struct datum array = read_array(reading, file, id);
    struct numbers numbers = {.count = datum_count(array)};
    numbers.items = array.shape ? reading_allocate(reading, numbers.count, sizeof *numbers.items) : NULL;
    for (size_t i = 0; numbers.items && i < numbers.count; i++)
        if (!datum_to_integer(datum_at(array, i), &numbers.items[i]))
            reading_reject(reading, id);
    return numbers;
}

static const char *read_format(struct field_reading *reading, struct datum file)
{
    static const char *const formats[] = {"parquet", "puffin", "avro", "orc"};
    struct slice name;
    for (size_t i = 0; i < COUNT_OF(formats) && datum_to_bytes(datum_field(file, ID_FORMAT), &name); i++)
        if (slice_is_nocase(name, formats[i]))
            return formats[i];
    reading_reject(reading, ID_FORMAT);
    return "";
}

static void read_file(struct reader *reader, struct datum file, struct manifest_entry *entry)
{
    struct field_reading *reading = &reader->reading;
    int64_t content = read_optional_number(reading, file, ID_CONTENT, CONTENT_DATA);
    if (content < CONTENT_DATA || content > CONTENT_EQUALITY_DELETES)
        reading_reject(reading, ID_CONTENT);
    entry->content = (enum file_content)content;
    entry->path = read_text(reading, file, ID_PATH, REQUIRED);
    entry->format = read_format(reading, file);
    entry->partition = read_partition(reader, file);
    entry->record_count = read_number(reading, file, ID_RECORD_COUNT);
    entry->size = read_number(reading, file, ID_SIZE);
    entry->stats = read_stats(reader, file);
    entry->first_row_id = read_optional_number(reading, file, ID_FIRST_ROW, INHERITED);
    entry->sort_order_id = read_optional_number(reading, file, ID_SORT_ORDER, -1);
    entry->key_metadata = read_bytes(reading, file, ID_KEY_METADATA);
    entry->split_offsets = read_numbers(reading, file, ID_SPLIT_OFFSETS);
    entry->equality_ids = read_numbers(reading, file, ID_EQUALITY_IDS);
    entry->referenced_path = read_text(reading, file, ID_REFERENCED_PATH, OPTIONAL);
    entry->content_offset = read_optional_number(reading, file, ID_CONTENT_OFFSET, -1);
    entry->content_size = read_optional_number(reading, file, ID_CONTENT_SIZE, -1);
    if (entry_is_deletion_vector(entry) && !entry->referenced_path)
        reading_reject(reading, ID_REFERENCED_PATH);
    if (entry->content == CONTENT_EQUALITY_DELETES && !entry->equality_ids.count)
        reading_reject(reading, ID_EQUALITY_IDS);
}

static bool add_entry(struct reader *reader, struct datum record)
{
    struct field_reading *reading = &reader->reading;
    int64_t status = read_number(reading, record, ID_STATUS);
    if (status < 0 || status >= ENTRY_STATUS_COUNT)
        reading_reject(reading, ID_STATUS);
    struct manifest_entry entry = {(enum entry_status)status, .rows_before = reader->rows_so_far};
    entry.snapshot_id = read_optional_number(reading, record, ID_SNAPSHOT, INHERITED);
    entry.sequence_number = read_optional_number(reading, record, ID_SEQUENCE_NUMBER, INHERITED);
    entry.file_sequence_number = read_optional_number(reading, record, ID_FILE_SEQUENCE_NUMBER, INHERITED);
    read_file(reader, datum_field(record, ID_FILE), &entry);
    if (entry.first_row_id == INHERITED && status != ENTRY_DELETED &&
        __builtin_add_overflow(reader->rows_so_far, entry.record_count, &reader->rows_so_far))
        reading_reject(reading, ID_RECORD_COUNT);
    if (reading->failed)
        return false;
    reader->manifest->entry_counts[status]++;
    return array_append(reading->arena, &reader->manifest->entries, entry, reading->err);
}

static const struct manifest *read_as(struct arena *arena, struct arena *scratch, struct slice file,
                                      size_t max_len, enum fixed_form form, struct error *err)
{
    struct container container;
    struct records *records;
    struct manifest *manifest = arena_make(arena, struct manifest, err);
    if (!manifest || !container_open(scratch, file, &container, err) ||
        !(records = records_open(scratch, &container, max_len, form, err)))
        return NULL;
    int64_t spec_id;
    if (slice_to_int64(container_property(&container, "partition-spec-id"), &spec_id))
        manifest->spec_id = (int32_t)spec_id;
    manifest->length = (int64_t)file.len;

    struct reader reader = {{arena, err}, scratch, manifest, .packed = buf_start(scratch, err)};
    for (struct datum record; records_next(records, &record, err);) {
        if (!record.shape)
            return manifest;
        if (!add_entry(&reader, record))
            break;
    }
    return NULL;
}

/*
 * Against its own schema, Iceberg's Java library (as of 1.12) writes a length before a fixed partition value.
 * So a manifest that cannot be read as specified is tried again that way.
 */
const struct manifest *manifest_read(struct arena *arena, struct arena *scratch, struct slice file,
                                     size_t max_len, struct error *err)
{
    const struct manifest *manifest = read_as(arena, scratch, file, max_len, FIXED_AS_SPECIFIED, err);
    if (manifest || err->kind != ERR_BAD_REQUEST)
        return manifest;
    return read_as(arena, scratch, file, max_len, FIXED_WITH_LENGTH, err);
}

/*
 * The length decides, since writers get counts and statuses wrong. Tools that move a table rewrite its paths
 * and leave the old lengths, so a manifest of another length is whole if it has as many entries as its list
 * says.
 */
bool manifest_check(const struct manifest *manifest, const struct manifest_file *listed, struct error *err)
{
    int64_t expected = 0;
    bool counts_are_known = true;
    for (size_t status = 0; status < ENTRY_STATUS_COUNT; status++) {
        counts_are_known &= listed->entry_counts[status] != UNKNOWN_COUNT;
        expected += MAX(listed->entry_counts[status], 0);
    }
    bool has_all_entries = (int64_t)manifest->entries.count >= expected;
    return manifest->length == listed->length ||
           (has_all_entries && (counts_are_known || manifest->length > listed->length)) ||
           fail(err, ERR_BAD_REQUEST,
                "it is cut short: it has %" PRId64 " bytes and %zu entries, and its list says %" PRId64
                " bytes",
                manifest->length, manifest->entries.count, listed->length);
}

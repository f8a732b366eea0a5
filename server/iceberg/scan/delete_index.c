#include "iceberg/scan/delete_index.h"

#include "iceberg/scan/extent.h"

#include <stdlib.h>

enum reach {
    EQUALITY_EVERYWHERE,
    EQUALITY_IN_PARTITION,
    VECTOR_OF_FILE,
    POSITIONS_OF_FILE,
    POSITIONS_IN_PARTITION,
    REACH_COUNT
};

/* `path` is that of a data file. */
static struct key group_key(enum reach reach, const struct scanned_file *file, struct slice path)
{
    if (reach == EQUALITY_IN_PARTITION || reach == POSITIONS_IN_PARTITION)
        return (struct key){(int64_t)file->partitioning->spec.id * REACH_COUNT + reach, file->partition_key};
    return (struct key){reach, reach == EQUALITY_EVERYWHERE ? (struct slice){0} : path};
}

static enum reach reach_of(const struct scanned_file *file, struct slice path)
{
    if (file->entry->content == CONTENT_EQUALITY_DELETES)
        return file->partitioning->is_unpartitioned ? EQUALITY_EVERYWHERE : EQUALITY_IN_PARTITION;
    return entry_is_deletion_vector(file->entry) ? VECTOR_OF_FILE
           : path.data                           ? POSITIONS_OF_FILE
                                                 : POSITIONS_IN_PARTITION;
}

static int newest_first(const void *left, const void *right)
{
    const struct scanned_file *a = left, *b = right;
    return (a->sequence_number < b->sequence_number) - (a->sequence_number > b->sequence_number);
}

bool delete_index_seal(struct arena *arena, struct delete_index *index, struct error *err)
{
    if (index->files.count)
        qsort(index->files.items, index->files.count, sizeof *index->files.items, newest_first);
    for (size_t i = 0; i < index->files.count; i++) {
        const struct scanned_file *file = &index->files.items[i];
        struct slice path = entry_referenced_path(file->entry);
        enum reach reach = reach_of(file, path);
        size_t *place = map_place(arena, &index->places, group_key(reach, file, path), err);
        if (!place)
            return false;
        if (*place != NOWHERE && reach == VECTOR_OF_FILE)
            return fail(err, ERR_BAD_REQUEST, "the data file %.*s has two deletion vectors",
                        SLICE_ARGS(path));
        if (*place == NOWHERE) {
            *place = index->groups.count;
            if (!array_append(arena, &index->groups, (struct positions){0}, err))
                return false;
        }
        if (!array_append(arena, &index->groups.items[*place], i, err))
            return false;
    }
    return true;
}

static bool lies_below(const struct type *type, const struct extent *low, const struct extent *high)
{
    return low->has_bound[BOUND_UPPER] && high->has_bound[BOUND_LOWER] &&
           value_compare(value_form_of(type), &low->bounds[BOUND_UPPER], &high->bounds[BOUND_LOWER]) < 0;
}

static bool might_share_value(const struct field *key, const struct manifest_entry *a,
                              const struct manifest_entry *b)
{
    struct column_stats a_stats = column_stats_find(a->stats, key->id),
                        b_stats = column_stats_find(b->stats, key->id);
    struct extent one = extent_of_column(&key->type, &a_stats),
                  other = extent_of_column(&key->type, &b_stats);
    if ((!one.has_no_null && !other.has_no_null && (!key->required || key->parent)) ||
        (!one.has_no_nan && !other.has_no_nan))
        return true;
    return !(one.has_only_nulls && other.has_no_null) && !(other.has_only_nulls && one.has_no_null) &&
           !lies_below(&key->type, &one, &other) && !lies_below(&key->type, &other, &one);
}

static bool might_share_keys(const struct schema *schema, const struct manifest_entry *deletes,
                             const struct manifest_entry *data)
{
    for (size_t i = 0; i < deletes->equality_ids.count; i++) {
        const struct field *key = schema_find_field(schema, (int32_t)deletes->equality_ids.items[i]);
        if (key && type_is_primitive(&key->type) && !might_share_value(key, deletes, data))
            return false;
    }
    return true;
}

bool delete_index_find(struct arena *arena, const struct delete_index *index, const struct schema *schema,
                       const struct scanned_file *data, struct positions *found, struct error *err)
{
    found->count = 0;
    for (enum reach reach = 0; reach < REACH_COUNT && index->files.count; reach++) {
        size_t place = map_get(&index->places, group_key(reach, data, slice_of(data->entry->path)));
        size_t found_before = found->count;
        bool by_equality = reach < VECTOR_OF_FILE;
        for (size_t i = 0; place != NOWHERE && i < index->groups.items[place].count; i++) {
            size_t position = index->groups.items[place].items[i];
            const struct scanned_file *deletes = &index->files.items[position];
            /* A commit can delete rows that it adds, but only by their positions. */
            if (by_equality ? deletes->sequence_number <= data->sequence_number
                            : deletes->sequence_number < data->sequence_number)
                break;
            if ((!by_equality || might_share_keys(schema, deletes->entry, data->entry)) &&
                !array_append(arena, found, position, err))
                return false;
        }
        if (reach == VECTOR_OF_FILE && found->count > found_before)
            break; /* it holds all that the position delete files do */
    }
    return true;
}

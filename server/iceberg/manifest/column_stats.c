/*
 * A packed column is a run of varints and then the bytes of its bounds. The varints are its id, the length of
 * all that follows, its counts, and its bounds' lengths. Counts and bounds' lengths are stored plus 1, so
 * that 0 can mean unknown.
 */
#include "iceberg/manifest/column_stats.h"

#include "base/varint.h"

struct column_stats column_stats_start(int32_t id)
{
    return (struct column_stats){id, {UNKNOWN_COUNT, UNKNOWN_COUNT, UNKNOWN_COUNT, UNKNOWN_COUNT}};
}

void column_stats_pack(struct buf *packed, const struct column_stats *stats)
{
    char storage[64];
    struct buf numbers = buf_over(storage, sizeof storage, packed->err);
    size_t bounds_len = 0;
    for (size_t i = 0; i < COUNT_KIND_COUNT; i++)
        buf_append_varint(&numbers, stats->counts[i] < 0 ? 0 : (uint64_t)stats->counts[i] + 1);
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++) {
        buf_append_varint(&numbers, stats->bounds[i].data ? stats->bounds[i].len + 1 : 0);
        bounds_len += stats->bounds[i].len;
    }

    buf_append_varint(packed, (uint32_t)stats->id);
    buf_append_varint(packed, numbers.len + bounds_len);
    buf_append(packed, numbers.data, numbers.len);
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++)
        buf_append_slice(packed, stats->bounds[i]);
}

static bool take_column(struct slice *packed, int32_t *id, struct slice *content)
{
    uint64_t number, len;
    if (!slice_take_varint(packed, &number) || !slice_take_varint(packed, &len))
        return false;
    *id = (int32_t)number;
    return slice_take(packed, len, content);
}

static struct column_stats unpack(int32_t id, struct slice content)
{
    struct column_stats stats = {id};
    uint64_t number, lengths[BOUND_KIND_COUNT];
    for (size_t i = 0; i < COUNT_KIND_COUNT; i++) {
        slice_take_varint(&content, &number);
        stats.counts[i] = (int64_t)(number - 1);
    }
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++)
        slice_take_varint(&content, &lengths[i]);
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++)
        if (lengths[i])
            slice_take(&content, lengths[i] - 1, &stats.bounds[i]);
    return stats;
}

bool column_stats_next(struct slice *packed, struct column_stats *stats)
{
    int32_t id;
    struct slice content;
    if (!take_column(packed, &id, &content))
        return false;
    *stats = unpack(id, content);
    return true;
}

struct column_stats column_stats_find(struct slice packed, int32_t id)
{
    int32_t other;
    for (struct slice content; take_column(&packed, &other, &content);)
        if (other == id)
            return unpack(id, content);
    return column_stats_start(id);
}

#include "catalog/epoch.h"

#include "catalog/shared.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A version 7 UUID begins with its time in two groups of hex digits. The epoch replaces its last digits. */
enum {
    UUID_LEN = 36,
    SECOND_GROUP_OFFSET = 9,
    EPOCH_OFFSET = UUID_LEN - 8,
    MAX_CLOCK_SKEW_MS = 15 * 60 * 1000, /* between a daemon and the database */
};

static uint32_t hex_at(const struct uuid *uuid, size_t offset)
{
    return (uint32_t)strtoul(uuid->text + offset, NULL, 16);
}

/* Mixed with the relation's id, so that the files of an earlier table in the same folder do not match. */
static uint32_t mark_of(uint32_t epoch, const struct uuid *relation_id)
{
    return epoch ^ hex_at(relation_id, EPOCH_OFFSET);
}

bool epoch_find(struct catalog *catalog, struct error *err)
{
    uint32_t id;
    if (!db_find_epoch(catalog->db, &id, err))
        return false;
    catalog->epoch = id;
    return true;
}

bool epoch_renew(struct catalog *catalog, struct error *err)
{
    uint32_t id;
    if (!db_renew_epoch(catalog->db, &id, err))
        return false;
    catalog->epoch = id;
    return true;
}

struct uuid epoch_new_uuid(const struct catalog *catalog, const struct uuid *relation_id)
{
    struct uuid uuid = uuid_timed();
    snprintf(uuid.text + EPOCH_OFFSET, sizeof uuid.text - EPOCH_OFFSET, "%08" PRIx32,
             mark_of(catalog->epoch, relation_id));
    return uuid;
}

bool epoch_accounts_for(const struct catalog *catalog, const struct known_files *known,
                        const struct uuid *relation_id, const char *name)
{
    size_t stem_len = strcspn(name, ".");
    struct uuid uuid;
    if (stem_len < UUID_LEN || !uuid_parse(SHORT_TEXT("%.*s", UUID_LEN, name + stem_len - UUID_LEN), &uuid))
        return false;

    const struct catalog_options *options = &catalog->options;
    int64_t written_ms = (int64_t)hex_at(&uuid, 0) << 16 | hex_at(&uuid, SECOND_GROUP_OFFSET);
    int64_t settled_ms = written_ms + options->commit_timeout_ms + options->db.timeout_ms + MAX_CLOCK_SKEW_MS;
    for (size_t i = 0; i < known->epoch_count; i++)
        if (mark_of(known->epochs[i].id, relation_id) == hex_at(&uuid, EPOCH_OFFSET))
            return settled_ms <= known->epochs[i].seen_until_ms;
    return false;
}

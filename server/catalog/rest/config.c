#include "catalog/rest/config.h"

#include "base/json/write.h"
#include "catalog/access/access.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

#include <inttypes.h>

/* `*key` is NULL for what is no location. Links are not followed, since the text could name any place. */
static bool find_key(struct arena *arena, const char *text, const char **key, struct error *err)
{
    struct location location;
    struct error fault; /* `err` may hold the failure of the caller's buffer */
    *key = location_parse(arena, text, &location, &fault) ? location.key : NULL;
    if (*key || error_blames_request(&fault))
        return true;
    *err = fault;
    return false;
}

static void write_duration(struct buf *out, const char *key, int64_t duration_ms)
{
    int64_t seconds = duration_ms / 1000;
    json_write_string(out, key,
                      seconds % 60 ? SHORT_TEXT("PT%" PRId64 "S", seconds)
                                   : SHORT_TEXT("PT%" PRId64 "M", seconds / 60));
}

/* The authority without Azure's container, in the one spelling that keys have. */
static struct slice host_of(const struct location *location)
{
    const char *authority = strstr(location->key, "://") + strlen("://");
    size_t len = strcspn(authority, "/");
    const char *at = memchr(authority, '@', len);
    return at ? (struct slice){at + 1, strcspn(at + 1, "/")} : (struct slice){authority, len};
}

/* A place for tables of that kind, or NULL unless all such places are on one host. */
static const struct location *find_only_host(const struct warehouse *warehouse, enum location_kind kind)
{
    const struct location *found = NULL;
    for (size_t i = 0; i < warehouse->prefixes.count; i++) {
        const struct prefix *prefix = &warehouse->prefixes.items[i];
        if (prefix->location.kind != kind || prefix->role == PREFIX_IMPORT)
            continue;
        if (found && !slice_equals(host_of(found), host_of(&prefix->location)))
            return NULL;
        found = &prefix->location;
    }
    return found;
}

static void write_storage_properties(struct buf *out, const struct warehouse *warehouse)
{
    for (enum location_kind kind = 0; kind < LOCATION_KIND_COUNT; kind++) {
        if (!warehouse->has_tables_on[kind])
            continue;
        storage_write_client_properties(warehouse->storage, kind, out);
        const struct location *place = kind == LOCATION_FILE ? NULL : find_only_host(warehouse, kind);
        if (place)
            storage_write_address(warehouse->storage, place, out);
    }
}

bool catalog_write_config(struct actor *actor, const char *warehouse, struct buf *out, struct error *err)
{
    struct warehouse_row row;
    const char *key;
    if (!warehouse || !*warehouse)
        warehouse = actor->env->warehouse_name;
    if (!actor_confirm(actor, err) || !find_key(actor->env->arena, warehouse, &key, err) ||
        !db_find_warehouse(actor->env->db, actor->env->arena, warehouse, key, &row, err))
        return false;
    bool is_visible = false;
    if (uuid_is_set(&row.id) && !actor_can_see_warehouse(actor, row.name, &row.id, &is_visible, err))
        return false;
    if (!is_visible)
        return fail_no_such_warehouse(warehouse, err);

    actor->env->warehouse_name = row.name;
    if (!authorise_namespace(actor, NULL, actor->needs, err) || !env_find_warehouse(actor->env, err))
        return false;

    /* Defaults, so that a client which reaches the store by another address can say so. */
    json_open_object(out, "defaults");
    write_storage_properties(out, actor->env->warehouse);
    json_close_object(out);
    json_open_object(out, "overrides");
    json_write_string(out, "prefix", row.name);
    json_close_object(out);
    write_duration(out, "idempotency-key-lifetime", actor->env->catalog->options.idempotency_lifetime_ms);
    return true;
}

bool catalog_check_ready(struct env *env, struct error *err)
{
    return db_ping(env->db, env->arena, err);
}

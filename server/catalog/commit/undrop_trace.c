#include "catalog/commit/undrop_trace.h"

#include "catalog/epoch.h"
#include "catalog/files/claims.h"
#include "catalog/places.h"
#include "catalog/warehouse.h"
#include "db/claims.h"

#include <inttypes.h>

/* The underscore hides it from engines' removal of orphan files. */
#define PREFIX "_undropped-"

static const char content[] =
    "This table was dropped and brought back. Growler keeps this file until it is purged.\n";

bool undrop_trace_write(struct env *env, struct arena *scratch, const struct document *document,
                        const struct drop_id *drop, struct error *err)
{
    struct listing claims;
    const char *folder = place_for_metadata(scratch, document, err);
    if (!folder || !db_list_claims(env->db, scratch, &drop->relation_id, &claims, err))
        return false;
    const char *path = arena_printf(scratch, err, "%s/" PREFIX "%" PRId64 "-%s.txt", folder, drop->at_us,
                                    epoch_new_uuid(env->catalog, &drop->relation_id).text);
    struct location file;
    if (!path)
        return false;
    /* A purge cannot look outside the claims either. */
    if (!claims_locate(env, &claims, scratch, path, &file, err))
        return err->kind == ERR_FORBIDDEN;
    return storage_create(env->warehouse->storage, &file, slice_of(content), FOLDER_MAY_BE_NEW, err);
}

bool undrop_trace_write_if_dropped(struct env *env, struct arena *scratch, const struct document *registered,
                                   struct error *err)
{
    struct drop_id drop;
    return db_find_drop_at(env->db, scratch, registered->file.key, &drop, err) &&
           (!uuid_is_set(&drop.relation_id) || undrop_trace_write(env, scratch, registered, &drop, err));
}

bool is_undrop_trace(const char *name)
{
    return text_starts_with(name, PREFIX);
}

bool undrop_trace_is_of(const char *name, int64_t dropped_us)
{
    return text_starts_with(name, SHORT_TEXT(PREFIX "%" PRId64 "-", dropped_us));
}

#include "catalog/namespace_lookup.h"

#include "base/json/read.h"
#include "catalog/places.h"
#include "catalog/warehouse.h"

bool namespace_find(struct env *env, struct arena *arena, const char *path, struct namespace_row *row,
                    struct error *err)
{
    return env_find_warehouse(env, err) &&
           db_find_namespace(env->db, arena, &env->warehouse->id, path, row, err);
}

bool fail_no_such_namespace(const struct namespace_name *namespace, struct error *err)
{
    return fail(err, ERR_NO_SUCH_NAMESPACE, "Namespace does not exist: %s", namespace->dotted);
}

bool namespace_require_row(struct env *env, struct arena *arena, const struct namespace_name *namespace,
                           struct namespace_row *row, struct error *err)
{
    return namespace_find(env, arena, namespace->path, row, err) &&
           (uuid_is_set(&row->id) || fail_no_such_namespace(namespace, err));
}

json_t *namespace_read_properties(struct env *env, struct arena *arena,
                                  const struct namespace_name *namespace, struct namespace_row *row,
                                  struct error *err)
{
    return namespace_require_row(env, arena, namespace, row, err)
               ? json_parse(arena, slice_of(row->properties), err)
               : NULL;
}

const char *namespace_location_from(const struct env *env, struct arena *arena, const char *path,
                                    const json_t *properties, struct error *err)
{
    const char *own = json_string_value(json_object_get(properties, NAMESPACE_LOCATION_KEY));
    return own ? own : place_for_namespace(arena, env->warehouse->location, path, err);
}

bool namespace_require(struct env *env, struct arena *arena, const struct namespace_name *namespace,
                       struct error *err)
{
    struct namespace_row row;
    return namespace_require_row(env, arena, namespace, &row, err);
}

bool namespace_find_location(struct env *env, struct arena *arena, const struct namespace_name *namespace,
                             const char **location, struct error *err)
{
    struct namespace_row row;
    const json_t *properties = namespace_read_properties(env, arena, namespace, &row, err);
    return properties && (*location = namespace_location_from(env, arena, namespace->path, properties, err));
}

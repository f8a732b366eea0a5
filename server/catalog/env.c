#include "catalog/env.h"

#include "catalog/shared.h"
#include "catalog/warehouse.h"

struct env env_begin(struct catalog *catalog, struct arena *arena)
{
    return (struct env){catalog, catalog->db, arena, .warehouse_name = DEFAULT_WAREHOUSE};
}

struct env env_begin_own(struct catalog *catalog, struct arena *arena)
{
    struct env env = env_begin(catalog, arena);
    env.is_own = true;
    env_start_clock(&env);
    return env;
}

void env_start_clock(struct env *env)
{
    env->deadline = deadline_in_ms(env->catalog->options.commit_timeout_ms);
}

void env_end(struct env *env)
{
    warehouse_release(TAKE(env->warehouse));
}

#include "cli/daemon/database.h"

#include "base/files.h"
#include "base/process/cgroup.h"
#include "cli/daemon/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static const char *data_dir_open(struct arena *arena, const struct daemon_settings *settings,
                                 struct error *err)
{
    char path[PATH_MAX];
    if (make_folders(settings->data_dir, 0777) && realpath(settings->data_dir, path))
        return arena_strdup(arena, path, err);
    error_set(err, ERR_INTERNAL,
              "--data-dir: cannot create %s: %s. Without --database-url, the database is kept there",
              settings->data_dir, strerror(errno));
    return NULL;
}

bool database_open(struct arena *arena, const struct daemon_settings *settings, struct database *database,
                   struct error *err)
{
    *database = (struct database){.options = {.url = settings->database_url,
                                              .connections = (size_t)settings->database_connections,
                                              .timeout_ms = settings->database_timeout_ms}};
    database->options.most_waiting_readers = (size_t)settings->max_workers / 2;
    if (!settings->database_url) {
        const char *data_dir = data_dir_open(arena, settings, err);
        int64_t shared_buffers = memory_for_shared_buffers(cgroup_memory_limit(""));
        if (!data_dir || !(database->private_server = private_postgres_start(
                               arena, data_dir, settings->postgres_bin_dir, shared_buffers, err)))
            return false;
        database->options.url = private_postgres_url(database->private_server);
    }
    if (db_migrate(&database->options, &database->migration, err))
        return true;
    if (settings->database_url && err->kind == ERR_UNAVAILABLE)
        error_prefix(err, "--database-url");
    return false;
}

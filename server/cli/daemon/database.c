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

bool database_open(struct arena *arena, struct daemon_settings *settings, struct database *database,
                   struct error *err)
{
    *database = (struct database){0};
    struct db_options *options = &settings->catalog.db;
    options->url = settings->database_url;
    options->most_waiting_readers = settings->catalog.max_workers / 2;
    if (!settings->database_url) {
        const char *data_dir = data_dir_open(arena, settings, err);
        if (!data_dir)
            return false;
        int64_t shared_buffers = memory_for_shared_buffers(cgroup_memory_limit(""));
        database->private_server =
            private_postgres_start(arena, data_dir, settings->postgres_bin_dir, shared_buffers, err);
        if (!database->private_server)
            return false;
        options->url = private_postgres_url(database->private_server);
    }
    if (db_migrate(options, &database->migration, err))
        return true;
    if (settings->database_url && err->kind == ERR_UNAVAILABLE)
        error_prefix(err, "--database-url");
    return false;
}

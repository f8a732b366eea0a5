/*
 * growler serve
 *
 * Each part defers its own stop to one arena, so they stop in the reverse of the order in which they start:
 * the server, the catalog, the private PostgreSQL.
 */
#include "cli/commands.h"

#include "base/json/read.h"
#include "base/process/cgroup.h"
#include "base/process/log.h"
#include "catalog/admin/bootstrap.h"
#include "catalog/admin/search_backfill.h"
#include "catalog/admin/warehouse_admin.h"
#include "catalog/webhooks/courier.h"
#include "cli/daemon/banner.h"
#include "cli/daemon/database.h"
#include "cli/daemon/issuers.h"
#include "cli/daemon/memory.h"
#include "cli/daemon/secret_key.h"
#include "cli/daemon/systemd.h"
#include "cli/typed.h"
#include "http/daemon/listener.h"
#include "http/daemon/path_prefix.h"
#include "http/server.h"
#include "rows/engine/engine.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_IO_THREADS = 8,
    IO_THREADS_PER_LOOKUP_THREAD = 4,
    WORKERS_PER_OIDC_WAITER = 8,
    CHECK_INTERVAL_S = 1,
    LARGEST_HEAP_BLOCK = 4 * 1024 * 1024,
    MOST_SPARE_HEAP = 16 * 1024 * 1024,
    BUDGET_PER_HEAP_BLOCK = 128, /* blocks that grow in the heap leave gaps, which no budget counts */
    BUDGET_PER_HEADROOM = 8,
    FILES_PER_WORKER = 2,
    FILES_BESIDES = 256, /* lingering sockets, the database's, and the I/O threads' own */
};

static bool read_settings(struct arena *arena, char *const *arguments, struct daemon_settings *settings,
                          struct error *err)
{
    memory_unset_settings(settings);
    if (!settings_parse(arena, serve_settings, arguments, settings, err))
        return false;
    settings->memory_limit = cgroup_memory_limit("");
    memory_fit_settings(settings);
    /* /tmp is often in memory. */
    struct rows_options *rows = &settings->catalog.rows;
    const char *usual = getenv("TMPDIR");
    if (!rows->scratch_dir)
        rows->scratch_dir = usual && *usual ? usual : "/var/tmp";
    if (rows->program && !engine_check_installed(rows, err))
        return fail(err, ERR_BAD_REQUEST, "--duckdb: %s is not a program that can be run", rows->program);
    workspaces_sweep(rows);
    if (!issuers_read(arena, settings, err) ||
        !typed_locations(arena, "--allow-location", &settings->allowed_locations, err) ||
        !typed_locations(arena, "--import-location", &settings->import_locations, err))
        return false;
    if (!settings->warehouse)
        return true;
    settings->warehouse = typed_location(arena, "--warehouse", settings->warehouse, err);
    return settings->warehouse != NULL;
}

/* Where and to whom the daemon is open. */
struct entrance {
    struct listener *listener;
    const char *url;
    struct bootstrap bootstrap;
};

/* Also gives the server its socket and certificate, and the catalog its mode of authentication. */
static bool prepare_entrance(struct arena *arena, struct daemon_settings *settings, struct entrance *entrance,
                             struct error *err)
{
    struct server_options *server = &settings->server;
    if (!bootstrap_parse(arena, settings->bootstrap_credential, &entrance->bootstrap, err) ||
        !tls_open(arena, settings->tls_cert, settings->tls_key, &server->tls, err))
        return false;
    if (!(server->path_prefix = path_prefix_parse(arena, server->path_prefix, err)))
        return fail_within(err, "--path-prefix");
    if (!listener_bind(arena, settings->listen, server->tls, &entrance->listener, err))
        return fail_within(err, "--listen");
    server->listener = entrance->listener->socket;
    if (!(entrance->url = arena_printf(arena, err, "%s%s", entrance->listener->url, server->path_prefix)))
        return false;

    bool expects_sign_in = settings->bootstrap_credential || settings->catalog.auth.oidc.issuers.count;
    enum auth_mode mode = settings->auth >= 0 ? (enum auth_mode)settings->auth
                          : expects_sign_in || !entrance->listener->is_loopback ? AUTH_OAUTH
                                                                                : AUTH_THIS_MACHINE;
    if (mode == AUTH_NONE && expects_sign_in)
        log_event(LOG_WARNING,
                  "nobody has to sign in, so the bootstrap credential and the OIDC issuer are ignored",
                  LOG_TEXT("auth", "none"));
    settings->catalog.auth.mode = mode;
    return true;
}

static const char *wanted_warehouse(struct arena *arena, const struct daemon_settings *settings,
                                    struct error *err)
{
    if (settings->warehouse)
        return settings->warehouse;
    const char *folder = arena_printf(arena, err, "%s/warehouse", settings->data_dir);
    return folder ? typed_location(arena, "--data-dir", folder, err) : NULL;
}

static bool open_warehouse(struct arena *arena, const struct daemon_settings *settings,
                           struct catalog *catalog, const char **location, struct error *err)
{
    const char *wanted = wanted_warehouse(arena, settings, err);
    json_t *request = wanted ? json_adopt(arena, json_object(), err) : NULL;
    if (!request || !typed_member(request, "location", wanted, err) ||
        !typed_member(request, "storage-access", settings->storage_access, err) ||
        !typed_list(request, "allowed-locations", &settings->allowed_locations, err) ||
        !typed_list(request, "import-locations", &settings->import_locations, err))
        return false;
    json_t *storage = typed_object(request, "storage", err);
    if (!storage || !typed_pairs(arena, "--storage", &settings->storage, storage, err))
        return false;

    bool created;
    if (!catalog_ensure_default_warehouse(catalog, arena, request, location, &created, err))
        return fail_within(err, "--warehouse");
    if (settings->warehouse && !text_equals(wanted, *location))
        log_event(LOG_WARNING, "--warehouse is ignored, since the default warehouse exists already",
                  LOG_TEXT("given", wanted), LOG_TEXT("location", *location));
    if ((settings->storage.count || settings->storage_access) && !created)
        log_event(
            LOG_INFO,
            "--storage and --storage-access apply to the first start only; see `growler warehouse update`",
            LOG_TEXT("warehouse", DEFAULT_WAREHOUSE));
    return true;
}

static unsigned count_io_threads(void)
{
    cpu_set_t usable;
    int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    return (unsigned)MIN(cores, MAX_IO_THREADS);
}

/* Fills in the options that follow from the settings or from the machine. */
static bool complete_options(struct arena *arena, struct daemon_settings *settings, struct error *err)
{
    struct budget *budget = arena_make(arena, struct budget, err);
    if (!budget)
        return false;
    budget->limit = settings->memory_budget;
    budget->headroom = budget->limit / BUDGET_PER_HEADROOM;

    struct catalog_options *catalog = &settings->catalog;
    struct server_options *server = &settings->server;
    server->budget = budget;
    server->io_threads = count_io_threads();
    server->max_workers = catalog->max_workers;
    catalog->budget = budget;
    catalog->lookup_threads = MAX(server->io_threads / IO_THREADS_PER_LOOKUP_THREAD, 1);
    catalog->auth.oidc.max_waiting = catalog->max_workers / WORKERS_PER_OIDC_WAITER;
    return secret_key_open(arena, settings, &catalog->keyring, err);
}

/*
 * Cached documents are made on one thread and freed on another. With glibc's heap for each thread, every heap
 * grows to hold a share of the cache at its own peak, and together they take twice its size.
 */
static void tune_allocator(size_t budget)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, (int)MIN(budget / BUDGET_PER_HEAP_BLOCK, LARGEST_HEAP_BLOCK));
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_HEAP);
#endif
}

/* The usual soft limit of 1,024 is far below --max-connections. Returns the limit that now holds. */
static size_t raise_file_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return (size_t)MIN(limit.rlim_cur, INT32_MAX);
}

/* Keeps some descriptors back from connections, so that commits can open files and refusals can be sent. */
static void fit_connections(struct daemon_settings *settings, size_t file_limit)
{
    size_t kept = MIN(settings->catalog.max_workers * FILES_PER_WORKER + FILES_BESIDES, file_limit / 2);
    if (settings->server.max_connections <= file_limit - kept)
        return;
    settings->server.max_connections = file_limit - kept;
    log_event(LOG_WARNING, "--max-connections is lowered to fit the limit on open files",
              LOG_NUMBER("max_connections", (int64_t)settings->server.max_connections),
              LOG_NUMBER("file_limit", (int64_t)file_limit));
}

static void exit_for_signal(int number)
{
    _exit(128 + number);
}

/* Process 1 ignores signals that have no handler, so a start that waits for the database could not be
 * stopped. */
static void obey_stop_signals_in_container(void)
{
    if (getpid() == 1) {
        signal(SIGTERM, exit_for_signal);
        signal(SIGINT, exit_for_signal);
    }
}

/* Before any thread starts, so that they all inherit the mask and only sigtimedwait sees these. */
static sigset_t hold_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static void await_stop_signal(const sigset_t *signals, struct private_postgres *private_server,
                              struct tls *tls)
{
    while (sigtimedwait(signals, NULL, &(struct timespec){CHECK_INTERVAL_S}) < 0) {
        if (private_server)
            private_postgres_revive(private_server);
        if (tls)
            tls_refresh(tls);
    }
}

static bool serve(struct arena *arena, char *const *arguments, struct error *err)
{
    struct daemon_settings settings = {0};
    struct entrance entrance;
    struct database database;
    signal(SIGPIPE, SIG_IGN);
    obey_stop_signals_in_container();
    if (!read_settings(arena, arguments, &settings, err) ||
        !prepare_entrance(arena, &settings, &entrance, err) || !log_capture_stderr(err) ||
        !database_open(arena, &settings, &database, err))
        return false;

    sigset_t stop_signals = hold_stop_signals();
    tune_allocator(settings.memory_budget);
    fit_connections(&settings, raise_file_limit());
    if (!complete_options(arena, &settings, err) || !log_start((enum log_level)settings.log_level, err))
        return false;
    struct catalog *catalog = catalog_open(arena, &settings.catalog, err);
    settings.server.runner = catalog ? runner_start(arena, catalog, err) : NULL;
    const char *warehouse, *url = entrance.url;
    bool is_closed;
    if (!settings.server.runner || !catalog_bootstrap(catalog, arena, &entrance.bootstrap, &is_closed, err) ||
        !open_warehouse(arena, &settings, catalog, &warehouse, err) ||
        !search_backfill_start(arena, catalog, err) || !courier_start(arena, catalog, err) ||
        !listener_listen(entrance.listener, err))
        return false;
    struct server *server = server_start(arena, &settings.server, catalog, err);
    if (!server)
        return false;

    memory_log_settings(&settings);
    log_event(LOG_INFO, "serving", LOG_TEXT("url", url), LOG_TEXT("auth", is_closed ? "oauth" : "none"),
              LOG_TEXT("version", GROWLER_VERSION), LOG_NUMBER("schema_version", database.migration.version),
              LOG_TEXT("database", database.migration.is_pooled ? "pooled" : "direct"));
    banner_print(url, warehouse, is_closed);
    systemd_notify_ready();
    await_stop_signal(&stop_signals, database.private_server, settings.server.tls);

    log_event(LOG_INFO, "draining", LOG_NUMBER("timeout_ms", settings.shutdown_timeout_ms));
    if (!server_drain(server, settings.shutdown_timeout_ms))
        log_event(LOG_WARNING, "requests outlasted --shutdown-timeout",
                  LOG_NUMBER("timeout_ms", settings.shutdown_timeout_ms));
    return true;
}

const struct command serve_commands[] = {{"serve", "Run the catalog", &serve_settings, serve}, {0}};

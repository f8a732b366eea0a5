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
#include "catalog/admin/warehouse_admin.h"
#include "cli/daemon/banner.h"
#include "cli/daemon/database.h"
#include "cli/daemon/memory.h"
#include "cli/daemon/secret_key.h"
#include "cli/typed.h"
#include "http/listener.h"
#include "http/server.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_IO_THREADS = 8,
    IO_THREADS_PER_LOOKUP_THREAD = 4,
    WORKERS_PER_OIDC_WAITER = 8,
    REVIVE_INTERVAL_S = 1,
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
    return typed_locations(arena, "--allow-location", &settings->allowed_locations, err) &&
           typed_locations(arena, "--import-location", &settings->import_locations, err) &&
           (!settings->warehouse ||
            (settings->warehouse = typed_location(arena, "--warehouse", settings->warehouse, err)));
}

/* Where and to whom the daemon is open. */
struct entrance {
    struct tls_identity tls;
    struct listener *listener;
    struct auth_options auth;
    struct bootstrap bootstrap;
};

static bool prepare_entrance(struct arena *arena, const struct daemon_settings *settings,
                             struct entrance *entrance, struct error *err)
{
    if (!bootstrap_parse(arena, settings->bootstrap_credential, &entrance->bootstrap, err) ||
        !tls_identity_read(arena, settings->tls_cert, settings->tls_key, &entrance->tls, err))
        return false;
    if (!listener_bind(arena, settings->listen, entrance->tls.key, &entrance->listener, err))
        return fail_within(err, "--listen");

    bool expects_sign_in = settings->bootstrap_credential || settings->oidc.issuer;
    enum auth_mode mode = settings->auth >= 0 ? (enum auth_mode)settings->auth
                          : expects_sign_in || !entrance->listener->is_loopback ? AUTH_OAUTH
                                                                                : AUTH_THIS_MACHINE;
    if (mode == AUTH_NONE && expects_sign_in)
        log_event(LOG_WARNING,
                  "nobody has to sign in, so the bootstrap credential and the OIDC issuer are ignored",
                  LOG_TEXT("auth", "none"));
    entrance->auth = (struct auth_options){mode, settings->token_lifetime_ms, settings->oidc};
    entrance->auth.oidc.max_waiting = (size_t)settings->max_workers / WORKERS_PER_OIDC_WAITER;
    return true;
}

static bool open_warehouse(struct arena *arena, const struct daemon_settings *settings,
                           struct catalog *catalog, const char **location, struct error *err)
{
    const char *wanted = settings->warehouse;
    if (!wanted && (!(wanted = arena_printf(arena, err, "%s/warehouse", settings->data_dir)) ||
                    !(wanted = typed_location(arena, "--data-dir", wanted, err))))
        return false;
    json_t *request = json_adopt(arena, json_object(), err), *storage;
    if (!request || !typed_member(request, "location", wanted, err) ||
        !typed_member(request, "storage-access", settings->storage_access, err) ||
        !(storage = typed_object(request, "storage", err)) ||
        !typed_pairs(arena, "--storage", &settings->storage, storage, err))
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

static struct catalog_options catalog_options_from(const struct daemon_settings *settings,
                                                   const struct entrance *entrance,
                                                   const struct database *database, struct budget *budget)
{
    return (struct catalog_options){
        .budget = budget,
        .db = database->options,
        .auth = entrance->auth,
        .allowed_locations = settings->allowed_locations,
        .import_locations = settings->import_locations,
        .lookup_threads = MAX(count_io_threads() / IO_THREADS_PER_LOOKUP_THREAD, 1),
        .max_workers = (size_t)settings->max_workers,
        .cache_size = (size_t)settings->cache_size,
        .manifest_cache_size = (size_t)settings->manifest_cache_size,
        .plan_page_size = (size_t)settings->plan_page_size,
        .max_metadata_size = (size_t)settings->max_metadata_size,
        .commit_timeout_ms = settings->commit_timeout_ms,
        .history_retention_ms = settings->history_retention_ms,
        .idempotency_lifetime_ms = settings->idempotency_lifetime_ms,
        .staged_lifetime_ms = settings->staged_lifetime_ms,
        .drop_grace_ms = settings->drop_grace_ms,
        .orphan_age_ms = settings->orphan_age_ms,
        .job_workers = (size_t)settings->job_workers,
        .job_poll_ms = settings->job_poll_ms,
        .job_lease_ms = settings->job_lease_ms,
    };
}

static struct server_options server_options_from(const struct daemon_settings *settings,
                                                 const struct entrance *entrance, struct budget *budget)
{
    return (struct server_options){
        .listener = entrance->listener->socket,
        .tls = entrance->tls,
        .io_threads = count_io_threads(),
        .max_connections = (unsigned)settings->max_connections,
        .max_workers = (size_t)settings->max_workers,
        .max_body_size = (size_t)settings->max_body_size,
        .budget = budget,
        .idle_timeout_ms = settings->idle_timeout_ms,
    };
}

/*
 * Cached documents are made on one thread and freed on another. With glibc's heap for each thread, every heap
 * grows to hold a share of the cache at its own peak, and together they take twice its size.
 */
static void tune_allocator(int64_t budget)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, (int)MIN(budget / BUDGET_PER_HEAP_BLOCK, LARGEST_HEAP_BLOCK));
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_HEAP);
#endif
}

/* The usual soft limit of 1,024 is far below --max-connections. Returns the limit that now holds. */
static int64_t raise_file_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return (int64_t)MIN(limit.rlim_cur, INT32_MAX);
}

/* Were connections to take the last descriptor, no commit could write its file and no refusal be sent. */
static void fit_connections(struct daemon_settings *settings, int64_t file_limit)
{
    int64_t kept = MIN(settings->max_workers * FILES_PER_WORKER + FILES_BESIDES, file_limit / 2);
    if (settings->max_connections <= file_limit - kept)
        return;
    settings->max_connections = file_limit - kept;
    log_event(LOG_WARNING, "--max-connections is lowered to fit the limit on open files",
              LOG_NUMBER("max_connections", settings->max_connections), LOG_NUMBER("file_limit", file_limit));
}

static void exit_for_signal(int number)
{
    _exit(128 + number);
}

/* The kernel spares process 1 any unhandled signal, and a start may wait long for the database. */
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

static void await_stop_signal(const sigset_t *signals, struct private_postgres *private_server)
{
    while (sigtimedwait(signals, NULL, &(struct timespec){REVIVE_INTERVAL_S}) < 0)
        if (private_server)
            private_postgres_revive(private_server);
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
    struct budget *budget = arena_make(arena, struct budget, err);
    if (!budget)
        return false;
    budget->limit = (size_t)settings.memory_budget;
    budget->headroom = budget->limit / BUDGET_PER_HEADROOM;
    struct catalog_options catalog_options = catalog_options_from(&settings, &entrance, &database, budget);
    struct server_options server_options = server_options_from(&settings, &entrance, budget);
    if (!secret_key_open(arena, &settings, &catalog_options.keyring, err) ||
        !log_start((enum log_level)settings.log_level, err))
        return false;
    struct catalog *catalog = catalog_open(arena, &catalog_options, err);
    server_options.runner = catalog ? runner_start(arena, catalog, err) : NULL;
    const char *warehouse, *url = entrance.listener->url;
    bool is_closed;
    if (!server_options.runner || !catalog_bootstrap(catalog, arena, &entrance.bootstrap, &is_closed, err) ||
        !open_warehouse(arena, &settings, catalog, &warehouse, err) ||
        !listener_listen(entrance.listener, err))
        return false;
    struct server *server = server_start(arena, &server_options, catalog, err);
    if (!server)
        return false;

    memory_log_settings(&settings);
    log_event(LOG_INFO, "serving", LOG_TEXT("url", url), LOG_TEXT("auth", is_closed ? "oauth" : "none"),
              LOG_TEXT("version", GROWLER_VERSION), LOG_NUMBER("schema_version", database.migration.version));
    banner_print(url, warehouse, is_closed);
    await_stop_signal(&stop_signals, database.private_server);

    log_event(LOG_INFO, "draining", LOG_NUMBER("timeout_ms", settings.shutdown_timeout_ms));
    if (!server_drain(server, settings.shutdown_timeout_ms))
        log_event(LOG_WARNING, "requests outlasted --shutdown-timeout",
                  LOG_NUMBER("timeout_ms", settings.shutdown_timeout_ms));
    return true;
}

const struct command serve_commands[] = {{"serve", "Run the catalog", &serve_settings, serve}, {0}};

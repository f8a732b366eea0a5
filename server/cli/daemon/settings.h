/* The settings of `growler serve`. `growler migrate` takes those that lead to the database. */
#pragma once

#include "auth/oidc.h"
#include "base/process/settings.h"

struct daemon_settings {
    const char *data_dir;
    const char *database_url;
    const char *postgres_bin_dir;
    int64_t database_timeout_ms;

    int64_t database_connections;
    const char *listen;
    const char *tls_cert;
    const char *tls_key;
    int auth;
    const char *bootstrap_credential;
    int64_t token_lifetime_ms;
    struct oidc_options oidc;
    const char *warehouse;
    struct text_list storage;
    const char *storage_access;
    const char *secret_key;
    struct text_list allowed_locations, import_locations;
    int64_t commit_timeout_ms;
    int64_t idle_timeout_ms;
    int64_t shutdown_timeout_ms;
    int64_t cache_size;
    int64_t manifest_cache_size;
    int64_t plan_page_size;
    int64_t memory_budget;
    int64_t max_body_size;
    int64_t max_metadata_size;
    int64_t max_connections;
    int64_t max_workers;
    int64_t history_retention_ms;
    int64_t idempotency_lifetime_ms;
    int64_t staged_lifetime_ms;
    int64_t drop_grace_ms;
    int64_t orphan_age_ms;
    int64_t job_workers;
    int64_t job_poll_ms;
    int64_t job_lease_ms;
    int log_level;

    int64_t memory_limit; /* no setting, but the cgroup's */
};

extern const struct setting_table serve_settings, database_settings;

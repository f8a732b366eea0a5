/* The defaults that depend on how much memory the daemon may use. */
#pragma once

#include "cli/daemon/settings.h"

/* Before the settings are parsed: marks those that have no fixed default as unset. */
void memory_unset_settings(struct daemon_settings *settings);

/* Gives each that is still unset its share of `memory_limit`. */
void memory_fit_settings(struct daemon_settings *settings);

/* Under a limit, says what they came to, with a warning if they do not fit. */
void memory_log_settings(struct daemon_settings *settings);

/* For a private PostgreSQL that shares the limit. 0 leaves them as it is configured. */
int64_t memory_for_shared_buffers(int64_t limit);

/* The memory that this process's control groups allow it, as in a container. */
#pragma once

#include <stdint.h>

#define NO_MEMORY_LIMIT INT64_MAX

/*
 * The lowest limit of its group and of those above, in cgroup v1 or v2. What cannot be read sets no limit.
 * `root` goes before every path, and is empty except in tests.
 */
int64_t cgroup_memory_limit(const char *root);

/* The figures that Prometheus expects of every process. */
#include "base/metrics.h"

#include "base/clock.h"
#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int64_t started_ms;

__attribute__((constructor)) static void note_start(void)
{
    started_ms = clock_now_ms();
}

static void write_one(struct buf *out, const char *name, const char *type, const char *help, double value)
{
    buf_printf(out, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", name, help, name, type, name, value);
}

void process_write_metrics(struct buf *out)
{
    struct timespec used;
    write_one(out, "process_start_time_seconds", "gauge", "When the daemon started, since 1970.",
              (double)started_ms / 1e3);
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0)
        write_one(out, "process_cpu_seconds_total", "counter", "User and system time.",
                  (double)used.tv_sec + (double)used.tv_nsec / 1e9);

    /* The second number is of resident pages. */
    char sizes[128] = "";
    SCOPED(close) int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const char *space = fd >= 0 && read(fd, sizes, sizeof sizes - 1) > 0 ? strchr(sizes, ' ') : NULL;
    if (space)
        write_one(out, "process_resident_memory_bytes", "gauge", "Resident memory.",
                  strtod(space, NULL) * (double)sysconf(_SC_PAGESIZE));
}

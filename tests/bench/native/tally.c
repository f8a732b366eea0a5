#include "tally.h"

#include "base/clock.h"
#include "base/json/write.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int64_t own_cpu_us(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

void tally_start(struct tally *tally)
{
    tally->start_cpu_us = own_cpu_us();
    tally->start_us = clock_steady_us();
}

void tally_stop(struct tally *tally)
{
    tally->elapsed_us = clock_steady_us() - tally->start_us;
    tally->cpu_us = own_cpu_us() - tally->start_cpu_us;
}

static int compare_latencies(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

/* By nearest rank. */
static int64_t percentile(const int64_t *sorted, size_t count, size_t percent)
{
    return sorted[(count * percent + 99) / 100 - 1];
}

bool tally_print(struct tally *tally, struct arena *arena, struct error *err)
{
    int64_t *latencies_us = tally->latencies_us.items;
    size_t count = tally->latencies_us.count;
    struct buf out = buf_start(arena, err);
    json_open_object(&out, NULL);
    json_write_int(&out, "successes", (int64_t)count);
    json_write_int(&out, "failures", tally->failures);
    json_write_int(&out, "last_failed_status", tally->last_failed_status);
    json_write_int(&out, "bytes", tally->bytes);
    json_write_int(&out, "elapsed_us", tally->elapsed_us);
    json_write_int(&out, "cpu_us", tally->cpu_us);
    if (count) {
        qsort(latencies_us, count, sizeof *latencies_us, compare_latencies);
        json_write_int(&out, "p50_us", percentile(latencies_us, count, 50));
        json_write_int(&out, "p99_us", percentile(latencies_us, count, 99));
    }
    json_close_object(&out);
    const char *text = buf_finish(&out);
    return text && puts(text) != EOF;
}

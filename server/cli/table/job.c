#include "cli/table/job.h"

#include "base/clock.h"
#include "base/json/read.h"
#include "cli/object.h"
#include "cli/print.h"

#include <unistd.h>

enum {
    FIRST_PAUSE_US = 20 * 1000,
    LONGEST_PAUSE_US = 1000 * 1000,
    BAR_WIDTH = 24,
    MEGABYTE = 1024 * 1024,
};

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long count_of(const json_t *job, const char *key)
{
    return json_integer_value(json_object_get(json_object_get(job, "progress"), key));
}

static bool is_load(const json_t *job)
{
    return text_equals(text_of(job, "kind"), "load");
}

static void show_load(const json_t *job, const char *phase)
{
    long long bytes = count_of(job, "bytes"), total = count_of(job, "total-bytes");
    double done = total > 0 && bytes > 0 ? (double)MIN(bytes, total) / (double)total : 0;
    fprintf(stderr, "%-10s [", phase);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < (int)(done * BAR_WIDTH) ? '#' : '.', stderr);
    fprintf(stderr, "] %3d%%  %lld/%lld files  %lld/%lld MB", (int)(done * 100), count_of(job, "files"),
            count_of(job, "total-files"), bytes / MEGABYTE, total / MEGABYTE);
}

/* Leaves an empty line for a job that has ended, or is NULL. */
static void show_progress(const json_t *job)
{
    const char *phase = text_of(json_object_get(job, "progress"), "phase");
    bool is_running = text_equals(text_of(job, "state"), "running");
    if (!*phase)
        phase = "starting";
    fputs("\r\033[K", stderr);
    if (is_running && is_load(job))
        show_load(job, phase);
    else if (is_running)
        fprintf(stderr, "%s: %lld manifests read, %lld files", phase, count_of(job, "manifests-read"),
                count_of(job, "files"));
    else if (job && !json_member(job, "finished-at"))
        fputs("waiting for a daemon", stderr);
}

static const json_t *await_end(struct client *client, const char *path, struct error *err)
{
    const char *told = "";
    for (int64_t pause_us = FIRST_PAUSE_US;; pause_us = MIN(pause_us * 3 / 2, LONGEST_PAUSE_US)) {
        const json_t *job = client_call(client, "GET", path, NULL, err);
        if (isatty(STDERR_FILENO))
            show_progress(job);
        if (!job || json_member(job, "finished-at"))
            return job;
        if (*text_of(job, "error") && !text_equals(told, text_of(job, "error"))) {
            fputs(isatty(STDERR_FILENO) ? "\nThe job waits: " : "The job waits: ", stderr);
            print_line(stderr, told = text_of(job, "error"));
        }
        clock_sleep_us(pause_us);
    }
}

static void print_loaded(const json_t *job)
{
    printf("Files loaded: %lld (%lld rows, %lld bytes)\n", count_of(job, "files"), count_of(job, "rows"),
           count_of(job, "bytes"));
    if (count_of(job, "skipped"))
        printf("Files skipped, as the table already holds them: %lld (--again loads them anyway)\n",
               count_of(job, "skipped"));
    if (count_of(job, "uncertain"))
        printf(
            "Uncertain skips: %lld. Those files were rewritten, and their rows may have been deleted; if so, load them with --again\n",
            count_of(job, "uncertain"));
    if (json_member(json_object_get(job, "progress"), "snapshot-id"))
        printf("Snapshot: %lld\n", count_of(job, "snapshot-id"));
    else
        puts("Nothing was committed.");
}

/* `list` has the number of `files`, and the `paths` of the first. */
static void print_paths(FILE *out, const json_t *list)
{
    const json_t *paths = json_object_get(list, "paths");
    long long count = json_integer_value(json_object_get(list, "files"));
    for (size_t i = 0; i < json_array_size(paths); i++)
        print_line(out, json_string_value(json_array_get(paths, i)));
    if (paths && count > (long long)json_array_size(paths))
        fprintf(out, "and %lld more\n", count - (long long)json_array_size(paths));
}

static void print_path_list(FILE *out, const json_t *job, const char *key, const char *heading)
{
    const json_t *list = json_object_get(json_object_get(job, "progress"), key);
    if (!list)
        return;
    fprintf(out, "%s:\n", heading);
    print_paths(out, list);
}

static bool print_borrowers(struct arena *arena, const json_t *job, struct error *err)
{
    size_t index;
    json_t *borrowers = json_object_get(json_object_get(job, "progress"), "kept-for"), *borrower;
    json_t *named = json_adopt(arena, json_array(), err);
    if (!named)
        return false;
    json_array_foreach (borrowers, index, borrower) {
        if (!json_member(borrower, "name"))
            printf("Files kept, since a table that you may not see needs them: %lld\n",
                   json_integer_value(json_object_get(borrower, "files")));
        else if (!object_add_dotted_name(arena, borrower, "table", err))
            return false;
        else if (json_array_append(named, borrower))
            return fail_out_of_memory(err);
    }
    if (json_array_size(named)) {
        puts("Files kept, since other tables need them:");
        print_table(named, (const char *const[]){"warehouse", "table", "dropped", "files", NULL});
    }
    return true;
}

static bool print_deleted(struct arena *arena, const json_t *job, struct error *err)
{
    bool is_dry_run = json_is_true(json_object_get(job, "dry-run"));
    print_paths(stdout, json_object_get(job, "progress"));
    if (text_equals(text_of(job, "kind"), "expire"))
        printf("Snapshots %s: %lld, and branches or tags: %lld\n", is_dry_run ? "to expire" : "expired",
               count_of(job, "snapshots"), count_of(job, "refs"));
    printf("Files %s: %lld (%lld bytes)\n", is_dry_run ? "to delete" : "deleted", count_of(job, "files"),
           count_of(job, "bytes"));
    if (count_of(job, "skipped"))
        printf("Files left alone, as they are not the table's or cannot be read: %lld\n",
               count_of(job, "skipped"));
    print_path_list(stdout, job, "unrecognised",
                    "Files left alone, as Iceberg's writers leave no such files there");
    print_path_list(stdout, job, "doubtful",
                    "Manifests kept with their files, as a snapshot counts more files than it lists");
    if (!print_borrowers(arena, job, err))
        return false;
    if (is_dry_run)
        puts("This was a dry run, and nothing was changed.");
    return true;
}

bool job_follow(struct client *client, const char *warehouse, const json_t *order, bool waits,
                struct error *err)
{
    const char *id = text_of(order, "job-id");
    if (!order || !waits)
        return order && client_report(client, "Queued the job %s; see `growler jobs`.", id);
    const json_t *job = await_end(
        client, client_path(client, err, "/management/v1/warehouses/%s/jobs/%s", warehouse, id), err);
    if (!job)
        return fail_within(err, "Cannot follow the job %s", id);
    bool is_done = text_equals(text_of(job, "state"), "done");
    if (!client_printed_json(client)) {
        print_path_list(stderr, job, "unknown", "Metadata files that the catalog does not know");
        if (is_done && is_load(job))
            print_loaded(job);
        else if (is_done && !print_deleted(client->arena, job, err))
            return false;
    }
    return is_done || fail(err, ERR_INTERNAL, "The job %s %s: %s", id,
                           text_equals(text_of(job, "state"), "failed") ? "failed" : "was cancelled",
                           text_of(job, "error"));
}

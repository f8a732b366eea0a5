#include "cli/import/report.h"

#include "base/json/read.h"
#include "base/json/write.h"
#include "cli/print.h"

static const char *const outcome_names[IMPORT_OUTCOME_COUNT] = {
    [IMPORT_NEW] = "imported", [IMPORT_UPDATED] = "updated", [IMPORT_UNCHANGED] = "unchanged",
    [IMPORT_AHEAD] = "ahead",  [IMPORT_FAILED] = "failed",
};

void import_report_begin(const struct import_report *report)
{
    if (report->prints_json)
        printf("{\"dry-run\":%s,\"results\":[", report->is_dry_run ? "true" : "false");
}

static bool print_json(const struct import_report *report, struct arena *scratch, const json_t *identifier,
                       const char *kind, const struct import_result *result, struct error *err)
{
    struct buf out = buf_start(scratch, err);
    const char *key;
    json_t *value;
    json_open_object(&out, NULL);
    json_write_string(&out, "kind", kind);
    json_object_foreach ((json_t *)identifier, key, value)
        json_write_tree(&out, key, value);
    json_write_string(&out, "outcome", outcome_names[result->outcome]);
    if (result->message)
        json_write_string(&out, "message", result->message);
    if (result->remedy)
        json_write_string(&out, "remedy", result->remedy);
    json_close_object(&out);
    if (!buf_finish(&out))
        return false;
    printf("%s\n%s", report->total ? "," : "", out.data);
    return true;
}

static bool print_text(struct arena *scratch, const json_t *identifier, const struct object *object,
                       const struct import_result *result, struct error *err)
{
    if (result->outcome == IMPORT_UNCHANGED && !result->message)
        return true;
    const char *name =
        object_dotted_name(scratch, json_object_get(identifier, "namespace"), object->name, err);
    if (!name)
        return false;
    print_format(stdout, "%-10s %-10s %s", outcome_names[result->outcome], object->kind, name);
    if (result->message)
        print_format(stdout, "    %s", result->message);
    if (result->remedy)
        print_format(stdout, "    %s", result->remedy);
    return true;
}

bool import_report_add(struct import_report *report, struct arena *scratch, const struct object *object,
                       const struct import_result *result, struct error *err)
{
    json_t *identifier = json_adopt(scratch, json_object(), err);
    if (!identifier || !object_add_members(identifier, object, err) ||
        !(report->prints_json ? print_json(report, scratch, identifier, object->kind, result, err)
                              : print_text(scratch, identifier, object, result, err)))
        return false;
    fflush(stdout);
    report->counts[result->outcome]++;
    report->total++;
    return true;
}

void import_report_end(const struct import_report *report)
{
    fputs(report->prints_json ? "],\n\"counts\":{" : "In all: ", stdout);
    for (size_t i = 0; i < IMPORT_OUTCOME_COUNT; i++) {
        if (report->prints_json)
            printf("%s\"%s\":%zu", i ? "," : "", outcome_names[i], report->counts[i]);
        else
            printf("%s%zu %s", i ? ", " : "", report->counts[i], outcome_names[i]);
    }
    puts(report->prints_json ? "}}" : ".");
    fflush(stdout);

    if (report->is_dry_run)
        fputs("This was a dry run, and nothing was changed.\n", stderr);
    if (report->total > report->counts[IMPORT_FAILED])
        fputs(
            "Warning: imported tables share their files with the source, and neither catalog sees the other's\n"
            "commits. Switch every writer over to Growler, and stop the source's expiry, cleaning and purges.\n",
            stderr);
}

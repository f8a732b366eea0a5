#include "iceberg/table/metrics_report.h"

#include "iceberg/members.h"

static const char *const report_types[] = {"scan-report", "commit-report"};

/* A counter has a value, and a timer a count and a duration. */
static bool check_metric(const json_t *metric, struct error *err)
{
    const char *unit;
    int64_t number;
    return json_expect_object(metric, "a metric", err) &&
           json_get_string(metric, "unit", OPTIONAL, &unit, err) &&
           json_get_int64(metric, "value", OPTIONAL, &number, err) &&
           json_get_string(metric, "time-unit", OPTIONAL, &unit, err) &&
           json_get_int64(metric, "count", OPTIONAL, &number, err) &&
           json_get_int64(metric, "total-duration", OPTIONAL, &number, err);
}

bool metrics_report_validate(const json_t *report, struct error *err)
{
    size_t type;
    const char *text;
    int32_t schema_id;
    int64_t number;
    json_t *values, *metrics;
    if (!json_expect_object(report, "the report", err) ||
        !members_get_choice(report, "report-type", REQUIRED, report_types, COUNT_OF(report_types), &type,
                            err) ||
        !json_get_string(report, "table-name", REQUIRED, &text, err) ||
        !json_get_int64(report, "snapshot-id", REQUIRED, &number, err) ||
        !json_get_object(report, "metrics", REQUIRED, &metrics, err) ||
        !json_get_string_map(report, "metadata", OPTIONAL, &values, err) ||
        !json_get_int64(report, "sequence-number", OPTIONAL, &number, err) ||
        !json_get_string(report, "operation", OPTIONAL, &text, err) ||
        !json_get_int32(report, "schema-id", OPTIONAL, &schema_id, err) ||
        !members_get_integers(report, "projected-field-ids", OPTIONAL, 32, &values, err) ||
        !json_get_string_array(report, "projected-field-names", OPTIONAL, &values, err))
        return false;

    const char *name;
    json_t *metric;
    json_object_foreach (metrics, name, metric)
        if (!json_is_null(metric) && !check_metric(metric, err))
            return fail_within(err, "metrics: '%.200s'", name);
    return true;
}

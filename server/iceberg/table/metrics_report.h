/* The scan and commit reports that clients send. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Checks the shape of a ReportMetricsRequest. Clients leave out much, so little is required. */
bool metrics_report_validate(const json_t *report, struct error *err) MUST_CHECK;

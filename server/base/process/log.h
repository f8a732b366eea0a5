/*
 * The log: one JSON object a line, on standard error.
 *
 * A message is a constant, and values are fields, so nothing that a user sends can forge a line. Any
 * thread may log. Between log_start and log_stop nobody waits for the reader: a thread of its own
 * writes, and lines that find its buffer full are dropped and counted.
 */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum log_level {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
};

/* In the order of the levels, as the choices of a setting. */
#define LOG_LEVEL_NAMES "info|warning|error"

struct log_field {
    const char *key;
    const char *text; /* a field with NULL or empty text is left out */
    int64_t number;
    bool is_number;
};

#define LOG_TEXT(name, value) ((struct log_field){.key = (name), .text = (value)})
#define LOG_NUMBER(name, value) \
    ((struct log_field){.key = (name), .number = (int64_t)(value), .is_number = true})
#define LOG_CAUSE(err) LOG_TEXT("error", (err)->message), LOG_TEXT("detail", (err)->detail)

bool log_start(enum log_level least, struct error *err) MUST_CHECK;

/* Until log_stop, what libraries print to `stderr` is logged. No thread may print during either call. */
bool log_capture_stderr(struct error *err) MUST_CHECK;

/* Writes what is still buffered. */
void log_stop(void);

/* Since the process began. */
int64_t log_dropped_lines(void);

/* `fields` ends with one that has no key. */
void log_fields(enum log_level level, const char *message, const struct log_field *fields);
#define log_event(level, message, ...) \
    log_fields(level, message, (const struct log_field[]){__VA_ARGS__, {0}})

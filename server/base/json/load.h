/* jansson's parser, made safe against a lack of memory. For json_read.c. */
#pragma once

#include "base/macros.h"
#include "base/text.h"

#include <jansson.h>

/* False if memory ran out. Otherwise `*tree` is a new reference, or NULL with the reason in `fault`. */
bool json_load(struct slice text, json_t **tree, json_error_t *fault) MUST_CHECK;

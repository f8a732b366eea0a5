/* Writing the members of the management API's replies, which leave out what has no value. */
#pragma once

#include "base/json/write.h"

/* Each writes nothing for NULL or 0. */

void member_write_string(struct buf *out, const char *key, const char *value);
void member_write_namespace(struct buf *out, const char *path);

/* As RFC 3339 text in UTC, to the millisecond. */
void member_write_time(struct buf *out, const char *key, int64_t time_us);

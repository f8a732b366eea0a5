/*
 * Other spellings of a filter's literals. PyIceberg passes on whatever text its user wrote, and alone takes
 * all that Python can read. Each function appends the usual spelling, or else something that will not parse.
 */
#pragma once

#include "base/buf.h"

/* Without spaces around it, or underscores between its digits. */
void respell_number(struct buf *out, const char *text);

/* From ISO 8601's basic form or a week date, and with a point before a fraction. A time may follow a date. */
void respell_date(struct buf *out, const char *text);

/* From ISO 8601's basic form or a bare hour, and without a zone, which a time does not have. */
void respell_time(struct buf *out, const char *text);

/* As hex digits alone. */
void respell_uuid(struct buf *out, const char *text);

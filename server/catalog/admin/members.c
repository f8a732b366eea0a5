#include "catalog/admin/members.h"

#include "base/date.h"
#include "iceberg/names.h"

void member_write_string(struct buf *out, const char *key, const char *value)
{
    if (value)
        json_write_string(out, key, value);
}

void member_write_namespace(struct buf *out, const char *path)
{
    if (path)
        json_write_namespace(out, path);
}

void member_write_time(struct buf *out, const char *key, int64_t time_us)
{
    if (!time_us)
        return;
    int64_t time_ms = time_us / 1000;
    struct date date = date_format(DATE_ISO, time_ms);
    int before_zone = (int)strcspn(date.text, "Z");
    json_write_string(out, key, SHORT_TEXT("%.*s.%03dZ", before_zone, date.text, (int)(time_ms % 1000)));
}

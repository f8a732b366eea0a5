#include "catalog/admin/events.h"

#include "catalog/admin/members.h"
#include "iceberg/names.h"

#include <inttypes.h>

void history_row_write(struct buf *out, const char *key, const struct history_row *change)
{
    json_open_object(out, key);
    member_write_time(out, "at", change->at_us);
    json_write_string(out, "principal", change->principal);
    json_write_string(out, "action", change->action);
    member_write_string(out, "warehouse", change->warehouse);
    member_write_namespace(out, change->namespace);
    member_write_string(out, "name", change->name);
    member_write_string(out, "relation-id", change->relation_id);
    member_write_string(out, "old-location", change->old_location);
    member_write_string(out, "new-location", change->new_location);
    if (change->detail)
        json_write_raw(out, "detail", slice_of(change->detail));
    json_write_string(out, "operation-id", change->operation_id.text);
    json_close_object(out);
}

/* The namespace's levels and the name, with dots between. Empty if the change has neither. */
static const char *subject_of(struct arena *arena, const struct history_row *change, struct error *err)
{
    struct buf subject = buf_start(arena, err);
    for (const char *c = change->namespace; c && *c; c++)
        buf_append_char(&subject, (char)(*c == NAMESPACE_SEPARATOR ? '.' : *c));
    if (change->namespace && change->name)
        buf_append_char(&subject, '.');
    if (change->name)
        buf_append_text(&subject, change->name);
    return buf_finish(&subject);
}

bool feed_event_write(struct buf *out, struct arena *scratch, const struct feed_event *event,
                      struct error *err)
{
    const struct history_row *change = &event->change;
    const char *source = change->warehouse
                             ? arena_printf(scratch, err, "/management/v1/warehouses/%s", change->warehouse)
                             : "/management/v1";
    const char *subject = source ? subject_of(scratch, change, err) : NULL;
    if (!subject)
        return false;
    json_open_object(out, NULL);
    json_write_string(out, "specversion", "1.0");
    json_write_string(out, "id", SHORT_TEXT("%s.%" PRId64, change->operation_id.text, change->ordinal));
    json_write_string(out, "source", source);
    json_write_string(out, "type", SHORT_TEXT("growler.%s", change->action));
    if (*subject)
        json_write_string(out, "subject", subject);
    member_write_time(out, "time", change->at_us);
    json_write_string(out, "sequence", SHORT_TEXT("%019" PRId64, event->place.position));
    json_write_string(out, "cursor", event->place.cursor);
    json_write_string(out, "datacontenttype", "application/json");
    history_row_write(out, "data", change);
    json_close_object(out);
    return true;
}

#include "reading_back.h"

#include "base/json/read.h"

static void require_same_sections(struct trial *trial, const struct section *a, const struct section *b)
{
    for (size_t id = 0; id < SECTION_COUNT; id++) {
        REQUIRE(trial, a[id].count == b[id].count);
        for (size_t i = 0; i < a[id].count; i++) {
            const struct entry *left = &a[id].entries[i], *right = &b[id].entries[i];
            REQUIRE(trial, slice_equals(section_text_at(&a[id], i), section_text_at(&b[id], i)));
            REQUIRE(trial, left->id == right->id && left->timestamp_ms == right->timestamp_ms);
            REQUIRE(trial, left->sequence_number == right->sequence_number);
            REQUIRE(trial, text_equals(left->name ? left->name : "", right->name ? right->name : ""));
        }
    }
}

void require_table_reads_back(struct trial *trial, const struct table_metadata *table,
                              const struct table_metadata *earlier)
{
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(trial->arena, trial->err);
    /* Our reader skims, so jansson is asked too. */
    REQUIRE(trial, arena && json_parse(arena, table->text, trial->err));
    const struct table_metadata *read = table_metadata_parse(arena, arena, table->text, earlier, trial->err);
    REQUIRE(trial, read && slice_equals(read->text, table->text));
    require_same_sections(trial, read->sections, table->sections);

    struct slice refs_only;
    REQUIRE(trial, table_metadata_refs_text(arena, table, &refs_only, trial->err));
    REQUIRE(trial, table_metadata_parse(arena, arena, refs_only, NULL, trial->err));
}

void require_view_reads_back(struct trial *trial, const struct view_metadata *view)
{
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(trial->arena, trial->err);
    REQUIRE(trial, arena && json_parse(arena, view->text, trial->err));
    const struct view_metadata *read = view_metadata_parse(arena, arena, view->text, trial->err);
    REQUIRE(trial, read && slice_equals(read->text, view->text));
    require_same_sections(trial, read->sections, view->sections);
}

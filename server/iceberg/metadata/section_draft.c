#include "iceberg/metadata/section_draft.h"

#include <stdlib.h>

/* Building an index costs about as much as this many scans, and a usual commit makes two or three. */
enum {
    SCANS_BEFORE_INDEXING = 32
};

struct added_element {
    struct element element;
    bool removed;
};

struct ranked_id {
    int64_t id;
    size_t position;
};

struct section_draft section_draft_start(struct arena *arena, const struct section *base)
{
    struct section_draft draft = {.arena = arena};
    if (base && base->count) {
        draft.base = *base;
        draft.live_count = base->count;
        draft.live_bytes = section_size(base) - (base->count - 1);
    }
    return draft;
}

static struct added_element *added_at(const struct section_draft *draft, size_t position)
{
    return &draft->added.items[position - draft->base.count];
}

bool section_draft_is_live(const struct section_draft *draft, size_t position)
{
    if (section_draft_is_added(draft, position))
        return !added_at(draft, position)->removed;
    return !draft->removed_from_base || !draft->removed_from_base[position];
}

const struct entry *section_draft_entry(const struct section_draft *draft, size_t position)
{
    return section_draft_is_added(draft, position) ? &added_at(draft, position)->element.entry
                                                   : &draft->base.entries[position];
}

struct slice section_draft_text(const struct section_draft *draft, size_t position)
{
    return section_draft_is_added(draft, position) ? added_at(draft, position)->element.text
                                                   : section_text_at(&draft->base, position);
}

static size_t scan(const struct section_draft *draft, struct key key)
{
    for (size_t position = section_draft_end(draft); position-- > 0;) {
        const struct entry *entry = section_draft_entry(draft, position);
        if ((key.name.data ? slice_is(key.name, entry->name) : entry->id == key.id) &&
            section_draft_is_live(draft, position))
            return position;
    }
    return NOWHERE;
}

/* Enters the positions that the index has not seen yet. */
static bool update_index(struct section_draft *draft, struct section_index *index, struct error *err)
{
    for (size_t position = index->preceding.count; position < section_draft_end(draft); position++) {
        const struct entry *entry = section_draft_entry(draft, position);
        struct key key = index == &draft->by_name ? key_of_name(entry->name) : key_of_id(entry->id);
        size_t *latest = map_place(draft->arena, &index->latest, key, err);
        if (!latest || !array_append(draft->arena, &index->preceding, *latest, err))
            return false;
        *latest = position;
    }
    return true;
}

bool section_draft_find(struct section_draft *draft, struct key key, size_t *position, struct error *err)
{
    struct section_index *index = key.name.data ? &draft->by_name : &draft->by_id;
    if (index->scans < SCANS_BEFORE_INDEXING) {
        index->scans++;
        *position = scan(draft, key);
        return true;
    }

    if (!update_index(draft, index, err))
        return false;
    *position = map_get(&index->latest, key);
    if (*position == NOWHERE || section_draft_is_live(draft, *position))
        return true;

    /* Removed elements leave the chain here, so that no search passes them twice. */
    size_t *latest = map_place(draft->arena, &index->latest, key, err);
    if (!latest)
        return false;
    while (*latest != NOWHERE && !section_draft_is_live(draft, *latest))
        *latest = index->preceding.items[*latest];
    *position = *latest;
    return true;
}

static int compare_ranks(const void *a, const void *b)
{
    int64_t left = ((const struct ranked_id *)a)->id, right = ((const struct ranked_id *)b)->id;
    return (left > right) - (left < right);
}

static bool rank(struct section_draft *draft, size_t position, struct error *err)
{
    struct ranked_id ranked = {section_draft_entry(draft, position)->id, position};
    return array_append(draft->arena, &draft->ranking, ranked, err);
}

/* The live element with the highest id in the ranking, or NULL. */
static const struct ranked_id *top_rank(struct section_draft *draft)
{
    for (; draft->ranking.count; draft->ranking.count--) {
        const struct ranked_id *top = &draft->ranking.items[draft->ranking.count - 1];
        if (section_draft_is_live(draft, top->position))
            return top;
    }
    return NULL;
}

bool section_draft_highest_id(struct section_draft *draft, int64_t *highest, struct error *err)
{
    if (!draft->ranking.items && section_draft_end(draft)) {
        for (size_t position = 0; position < section_draft_end(draft); position++)
            if (!rank(draft, position, err))
                return false;
        qsort(draft->ranking.items, draft->ranking.count, sizeof *draft->ranking.items, compare_ranks);
    }
    const struct ranked_id *top = top_rank(draft);
    if (top)
        *highest = MAX(*highest, top->id);
    return true;
}

bool section_draft_add(struct section_draft *draft, struct element element, struct error *err)
{
    if (!array_append(draft->arena, &draft->added, (struct added_element){element}, err))
        return false;
    draft->live_count++;
    draft->live_bytes += element.text.len;

    const struct ranked_id *top = top_rank(draft);
    if (draft->ranking.items && (!top || element.entry.id > top->id))
        return rank(draft, section_draft_end(draft) - 1, err);
    return true;
}

bool section_draft_remove(struct section_draft *draft, size_t position, struct error *err)
{
    if (!section_draft_is_live(draft, position))
        return true;

    if (section_draft_is_added(draft, position)) {
        added_at(draft, position)->removed = true;
    } else {
        if (!draft->removed_from_base)
            draft->removed_from_base = arena_array(draft->arena, bool, draft->base.count, err);
        if (!draft->removed_from_base)
            return false;
        draft->removed_from_base[position] = true;
    }
    draft->live_count--;
    draft->live_bytes -= section_draft_text(draft, position).len;
    return true;
}

size_t section_draft_size(const struct section_draft *draft)
{
    return draft->live_count ? draft->live_bytes + draft->live_count - 1 : 0;
}

struct output {
    char *text;
    size_t len;
    struct entry *entries;
    size_t count;
    size_t name_bytes;
};

/* Copies `count` neighbours, which `text` spans, in one piece. */
static void write_run(struct output *out, struct slice text, const struct entry *entries, size_t count)
{
    if (out->count)
        out->text[out->len++] = ',';
    memcpy(out->text + out->len, text.data, text.len);

    for (size_t i = 0; i < count; i++) {
        struct entry *entry = &out->entries[out->count++];
        *entry = entries[i];
        entry->offset = entries[i].offset - entries[0].offset + (uint32_t)out->len;
        if (entry->name)
            out->name_bytes += strlen(entry->name) + 1;
    }
    out->len += text.len;
}

static void write_base(const struct section_draft *draft, struct output *out)
{
    const struct section *base = &draft->base;
    for (size_t first = 0, end; first < base->count; first = end + 1) {
        const bool *marks = draft->removed_from_base;
        const bool *removed = marks ? memchr(marks + first, true, base->count - first) : NULL;
        end = removed ? (size_t)(removed - marks) : base->count;
        if (end == first)
            continue;

        struct slice run = section_text_at(base, first);
        run.len = base->entries[end - 1].offset + base->entries[end - 1].len - base->entries[first].offset;
        write_run(out, run, &base->entries[first], end - first);
    }
}

static bool copy_names(struct arena *arena, struct output *out, struct error *err)
{
    char *names = arena_array(arena, char, out->name_bytes, err);
    if (!names)
        return false;
    for (size_t i = 0; i < out->count; i++) {
        const char *name = out->entries[i].name;
        out->entries[i].name = names;
        names = stpcpy(names, name) + 1;
    }
    return true;
}

bool section_draft_write(const struct section_draft *draft, struct arena *arena, char *text,
                         struct section *section, struct error *err)
{
    struct output out = {.text = text};
    if (draft->live_count) {
        out.entries = arena_grow(arena, NULL, 0, draft->live_count * sizeof *out.entries, err);
        if (!out.entries)
            return false;

        write_base(draft, &out);
        for (size_t i = 0; i < draft->added.count; i++) {
            struct element element = draft->added.items[i].element;
            element.entry.len = (uint32_t)element.text.len;
            if (!draft->added.items[i].removed)
                write_run(&out, element.text, &element.entry, 1);
        }
    }
    *section = (struct section){text, out.entries, out.count};
    return !out.name_bytes || copy_names(arena, &out, err);
}

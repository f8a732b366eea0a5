/* Lists a tree of folders as an object store would: files only, in pages. */
#include "storage/file.h"

#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

DEFINE_CLEANUP(DIR *, closedir)

/* A walk in the order of whole names, so that the last name of a page can be the token for the next. */
struct walk {
    struct arena *arena;
    const char *after;
    size_t page_size;
    struct file_page *page;
};

typedef ARRAY(const char *) name_list;

static bool is_folder(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

/* The entries that the walk has yet to pass, sorted, after `prefix` and with a slash ending each folder. */
static bool read_names(const struct walk *walk, struct arena *scratch, DIR *folder, const char *prefix,
                       name_list *names, struct error *err)
{
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        if (text_equals(entry->d_name, ".") || text_equals(entry->d_name, ".."))
            continue;
        bool has_entries = is_folder(folder, entry);
        const char *name =
            arena_printf(scratch, err, "%s%s%s", prefix, entry->d_name, has_entries ? "/" : "");
        if (!name)
            return false;
        if ((strcmp(name, walk->after) > 0 || (has_entries && text_starts_with(walk->after, name))) &&
            !array_append(scratch, names, name, err))
            return false;
    }
    if (errno)
        return fail_from_errno(err);
    texts_sort(names->items, names->count);
    return true;
}

static bool add_file(const struct walk *walk, const char *name, const struct stat *status, struct error *err)
{
    struct file_page *page = walk->page;
    struct listed_file file = {arena_strdup(walk->arena, name, err), status->st_size,
                               status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000};
    if (!file.name || !array_append(walk->arena, &page->files, file, err))
        return false;
    if (page->files.count == walk->page_size)
        page->next_token = file.name;
    return true;
}

/* Takes over `fd`, which is what open returned. A symbolic link is listed as a file, and not followed. */
static bool walk_folder(const struct walk *walk, int fd, const char *prefix, struct error *err)
{
    SCOPED(closedir) DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        close_scoped(&fd);
        return is_missing() || fail_from_errno(err);
    }
    if (strlen(prefix) > LOCATION_MAX_LEN)
        return fail(err, ERR_BAD_REQUEST, "its folders are nested too deeply");
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(walk->arena, err);
    name_list names = {0};
    if (!scratch || !read_names(walk, scratch, folder, prefix, &names, err))
        return false;

    for (size_t i = 0; i < names.count && !walk->page->next_token; i++) {
        const char *name = names.items[i], *entry = name + strlen(prefix);
        struct stat status;
        bool ok;
        if (text_ends_with(name, "/"))
            ok = (entry = arena_strndup(scratch, entry, strlen(entry) - 1, err)) &&
                 walk_folder(walk, openat(fd, entry, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), name,
                             err);
        else if (fstatat(fd, entry, &status, AT_SYMLINK_NOFOLLOW) == 0)
            ok = add_file(walk, name, &status, err);
        else
            ok = is_missing() || fail_from_errno(err);
        if (!ok)
            return false;
    }
    return true;
}

bool file_list(const struct driver_call *call, const struct location *folder, const char *token,
               size_t page_size, struct file_page *page, struct error *err)
{
    struct walk walk = {call->arena, token ? token : "", page_size, page};
    return walk_folder(&walk, open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), "", err);
}

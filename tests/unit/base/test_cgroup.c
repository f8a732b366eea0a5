#include "base/files.h"
#include "base/process/cgroup.h"

#include "unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define V1_MOUNTS(top)                                                        \
    "36 27 0:32 / /sys/fs/cgroup rw - tmpfs tmpfs rw,mode=755\n"              \
    "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"             \
    "40 36 0:36 " top " /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n" \
    "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
#define V2_MOUNT(top) \
    "30 24 0:26 " top " /sys/fs/cgroup rw shared:4 master:1 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1 "sys/fs/cgroup/memory/"
#define V2 "sys/fs/cgroup/"
#define V1_UNLIMITED "9223372036854771712\n"

static const struct machine {
    const char *name;
    int64_t limit;
    const char *groups, *mounts;
    const char *files[4][2];
} machines[] = {
    {"no /proc", NO_MEMORY_LIMIT},
    {"v2 in a container", 1000, "0::/\n", V2_MOUNT("/"), {{V2 "memory.max", "1000\n"}}},
    {"v2 without a limit", NO_MEMORY_LIMIT, "0::/\n", V2_MOUNT("/"), {{V2 "memory.max", "max\n"}}},
    {"v2 with a lower limit above",
     1000,
     "0::/a/b:c/d\n",
     V2_MOUNT("/"),
     {{V2 "a/memory.max", "3000\n"}, {V2 "a/b:c/memory.max", "1000\n"}, {V2 "a/b:c/d/memory.max", "2000\n"}}},
    {"v2 with a throttle",
     500,
     "0::/a\n",
     V2_MOUNT("/"),
     {{V2 "a/memory.max", "1000\n"}, {V2 "a/memory.high", "500\n"}}},
    {"v2 with a part mounted",
     1000,
     "0::/my pod/app\n",
     V2_MOUNT("/my\\040pod"),
     {{V2 "app/memory.max", "1000\n"}}},
    {"v2 with another's part mounted",
     NO_MEMORY_LIMIT,
     "0::/pods\n",
     V2_MOUNT("/pod"),
     {{V2 "memory.max", "1000\n"}}},
    {"v2 outside its namespace", NO_MEMORY_LIMIT, "0::/../a\n", V2_MOUNT("/"), {{V2 "memory.max", "1000\n"}}},
    {"v1 in a container",
     1000,
     "5:cpu:/\n4:memory:/docker/1f\n0::/\n",
     V1_MOUNTS("/docker/1f"),
     {{V1 "memory.limit_in_bytes", "1000\n"}}},
    {"v1 without a limit",
     NO_MEMORY_LIMIT,
     "4:memory:/a\n",
     V1_MOUNTS("/"),
     {{V1 "a/memory.limit_in_bytes", V1_UNLIMITED}}},
    {"v1 with a limit above",
     1000,
     "5:cpu:/c\n4:blkio,memory:/a/b\n",
     V1_MOUNTS("/"),
     {{V1 "a/memory.limit_in_bytes", "1000\n"},
      {V1 "a/b/memory.limit_in_bytes", V1_UNLIMITED},
      {V1 "c/memory.limit_in_bytes", "10\n"}}},
    {"v1 with a limit out of sight",
     1000,
     "4:memory:/pod/app\n",
     V1_MOUNTS("/pod/app"),
     {{V1 "memory.limit_in_bytes", V1_UNLIMITED},
      {V1 "memory.stat", "rss 5\nhierarchical_memory_limit 1000\n"}}},
    {"nonsense",
     NO_MEMORY_LIMIT,
     "0\n\n0::/\n",
     "30 24\n\n1 2 3 4 5 -\n" V2_MOUNT("/"),
     {{V2 "memory.max", "-1\n"}}},
};

static void write_file(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s", root, (int)(strrchr(name, '/') - name), name);
    assert_true(make_folders(path, 0700));
    snprintf(path, sizeof path, "%s/%s", root, name);
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void the_lowest_limit_over_the_process_is_found(void **state)
{
    (void)state;
    for (const struct machine *machine = machines; machine < machines + COUNT_OF(machines); machine++) {
        char root[] = "/tmp/growler-cgroup-XXXXXX";
        assert_non_null(mkdtemp(root));
        if (machine->groups) {
            write_file(root, "proc/self/cgroup", machine->groups);
            write_file(root, "proc/self/mountinfo", machine->mounts);
        }
        for (size_t i = 0; machine->files[i][0]; i++)
            write_file(root, machine->files[i][0], machine->files[i][1]);

        int64_t limit = cgroup_memory_limit(root);
        assert_int_equal(nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
        if (limit != machine->limit)
            fail_msg("%s: %lld", machine->name, (long long)limit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_lowest_limit_over_the_process_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

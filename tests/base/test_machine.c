/* The machine's limits, from made-up /proc and /sys trees, and the workers that fit in them. */
#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/machine.h"
#include "base/parallel.h"
#include "base/room.h"

static const double GIB = 1 << 30;
static char root[64];

static void put(const char *name, const char *text) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

/* A machine of 256 GiB, of which 200 are available. */
static int set_up(void **state) {
    (void)state;
    snprintf(root, sizeof root, "/tmp/modscope-test-XXXXXX");
    require(mkdtemp(root), "no scratch folder");
    put("proc/meminfo", "MemTotal: 268435456 kB\nMemFree: 1024 kB\nMemAvailable: 209715200 kB\n");
    return 0;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **state) {
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#define assert_limits(count, total_gib, available_gib)                                             \
    do {                                                                                           \
        ms_limits limits = ms_limits_read(root);                                                   \
        assert_near(limits.processors, count, 0);                                                  \
        assert_near(limits.memory / GIB, total_gib, 0);                                            \
        assert_near(limits.available / GIB, available_gib, 0);                                     \
    } while (0)

static void version_2_is_read_up_to_its_root(void **state) {
    (void)state;
    assert_limits(INFINITY, 256, 200);
    put("proc/self/cgroup", "0::/job/step\n");
    put("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    put("sys/memory.max", "1\n"); /* above the mount, so no group's */
    put("sys/cg/other/memory.max", "1\n");
    put("sys/cg/job/step/memory.max", "max\n");
    put("sys/cg/job/step/cpu.max", "max 100000\n");
    put("sys/cg/job/step/cpuset.cpus.effective", "\n");
    assert_limits(INFINITY, 256, 200);

    put("sys/cg/job/memory.max", "8589934592\n");
    put("sys/cg/job/memory.current", "7516192768\n");
    assert_limits(INFINITY, 8, 1);
    put("sys/cg/job/memory.stat", "anon 5\ninactive_file 2147483648\nactive_file 1073741824\n");
    assert_limits(INFINITY, 8, 4);
    put("sys/cg/job/step/memory.high", "6442450944\n");
    assert_limits(INFINITY, 6, 4);
    put("sys/cg/job/step/memory.current", "7000000000\n");
    assert_limits(INFINITY, 6, 0);

    put("sys/cg/job/step/cpuset.cpus.effective", "0-3,8,32-35\n");
    assert_limits(9, 6, 0);
    put("sys/cg/cpu.max", "125000 50000\n");
    assert_limits(2.5, 6, 0);
}

static void version_1_has_a_path_for_each_controller(void **state) {
    (void)state;
    put("proc/self/cgroup", "5:memory:/slurm/job/step\n4:cpu,cpuacct:/a\n3:cpuset:/b:c\n"
                            "1:name=systemd:/wrong\n0::/wrong\n");
    put("proc/self/mountinfo", "31 30 0:27 / /sys/m rw - cgroup cgroup rw,memory\n"
                               "32 30 0:28 / /sys/c rw - cgroup cgroup rw,cpu,cpuacct\n"
                               "33 30 0:29 / /sys/s rw - cgroup cgroup rw,cpuset\n"
                               "34 30 0:30 / /sys/d rw - cgroup cgroup rw,name=systemd\n");
    put("sys/m/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/m/wrong/memory.limit_in_bytes", "1\n");
    put("sys/s/a/cpuset.effective_cpus", "0\n");
    put("sys/c/a/cpu.cfs_quota_us", "-1\n");
    put("sys/c/a/cpu.cfs_period_us", "100000\n");
    assert_limits(INFINITY, 256, 200);

    put("sys/m/slurm/job/memory.limit_in_bytes", "4294967296\n");
    put("sys/m/slurm/job/memory.usage_in_bytes", "3221225472\n");
    put("sys/m/slurm/job/memory.stat", "inactive_file 7\ntotal_inactive_file 1073741824\n");
    put("sys/s/b:c/cpuset.effective_cpus", "16-31\n");
    assert_limits(16, 4, 2);
    put("sys/c/a/cpu.cfs_quota_us", "400000\n");
    assert_limits(4, 4, 2);
}

static void a_container_sees_its_group_at_the_mount(void **state) {
    (void)state;
    put("proc/self/mountinfo", "31 30 0:27 /docker/ab /sys/m ro - cgroup cgroup rw,memory\n");
    put("sys/m/memory.limit_in_bytes", "2147483648\n");
    put("proc/self/cgroup", "5:memory:/docker/ab\n");
    assert_limits(INFINITY, 2, 2);
    put("proc/self/cgroup", "garbage\n\n5:memory:/docker/abc\n");
    assert_limits(INFINITY, 256, 200);
}

static void workers_fit_the_free_memory(void **state) {
    (void)state;
    if (ms_address_space() < INFINITY)
        skip();
    ms_context context = {.threads = 64};
    assert_int_equal(ms_workers(&context, 1000, 1024), 64);
    assert_int_equal(ms_workers(&context, 5, 1024), 5);
    assert_int_equal(ms_workers(&context, 1000, SIZE_MAX), 1);
    double tenth = ms_limits_read("").available / 10;
    assert_in_range(ms_workers(&context, 1000, (size_t)tenth), 2, 10);
}

static bool four_workers_fit(int resource) {
    /* Each has 100 MiB, a stack and an arena, and they get two thirds of the room. */
    room_leave(resource, 1100);
    return ms_workers(&(ms_context){.threads = 64}, 1000, (size_t)100 * MEBIBYTE) == 4;
}

static bool under_a_cap_on_addresses(void) {
    return four_workers_fit(RLIMIT_AS);
}

static bool under_a_cap_on_data(void) {
    return four_workers_fit(RLIMIT_DATA);
}

static void workers_fit_the_resource_limits(void **state) {
    (void)state;
    room_check(under_a_cap_on_addresses);
    room_check(under_a_cap_on_data);
}

#ifdef CPU_COUNT
static bool one_processor_gives_one_worker(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 && ms_workers(&(ms_context){0}, 9, 0) == 1;
}

static void workers_follow_affinity(void **state) {
    (void)state;
    room_check(one_processor_gives_one_worker);
}
#endif

#define tree_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        tree_test(version_2_is_read_up_to_its_root),
        tree_test(version_1_has_a_path_for_each_controller),
        tree_test(a_container_sees_its_group_at_the_mount),
        cmocka_unit_test(workers_fit_the_free_memory),
        cmocka_unit_test(workers_fit_the_resource_limits),
#ifdef CPU_COUNT
        cmocka_unit_test(workers_follow_affinity),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/machine.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* PATH_BYTES is in the formats of sscanf too. */
enum { PATH_BYTES = 1024, KIBIBYTE = 1024 };

static FILE *open_in(const char *folder, const char *name) {
    char path[4 * PATH_BYTES];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* What follows `key` on the first line that begins with it; empty if there is none. */
typedef struct field {
    char text[PATH_BYTES];
} field;

static field read_field(const char *folder, const char *name, const char *key) {
    field found = {""};
    char line[PATH_BYTES];
    FILE *file = open_in(folder, name);
    while (file && !*found.text && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            snprintf(found.text, sizeof found.text, "%s", line + strlen(key));
    if (file)
        fclose(file);
    return found;
}

/* The kernel writes "max" or -1 for no limit, and both count as missing. */
static double read_number(const char *folder, const char *name, const char *key, double missing) {
    field found = read_field(folder, name, key);
    char *end = NULL;
    double number = strtod(found.text, &end);
    return end > found.text && number >= 0 ? number : missing;
}

/* Of a list such as "0-3,8". */
static double count_listed(const char *list) {
    double count = 0;
    for (char *end = NULL; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        count += (double)(last - first + 1);
    }
    return count > 0 ? count : INFINITY;
}

static void limit_memory(ms_limits *limits, double most, double used) {
    limits->memory = fmin(limits->memory, most);
    limits->available = fmin(limits->available, fmax(most - used, 0));
}

static void read_version_1(const char *group, ms_limits *limits) {
    double quota = read_number(group, "cpu.cfs_quota_us", "", INFINITY) /
                   read_number(group, "cpu.cfs_period_us", "", 1);
    double listed = count_listed(read_field(group, "cpuset.effective_cpus", "").text);
    limits->processors = fmin(limits->processors, fmin(quota, listed));
    const double unlimited = 0x1p62; /* it writes nearly 2^63 */
    double most = read_number(group, "memory.limit_in_bytes", "", INFINITY);
    if (most < unlimited)
        limit_memory(limits, most,
                     read_number(group, "memory.usage_in_bytes", "", 0) -
                         read_number(group, "memory.stat", "total_active_file ", 0) -
                         read_number(group, "memory.stat", "total_inactive_file ", 0));
}

static void read_version_2(const char *group, ms_limits *limits) {
    field share = read_field(group, "cpu.max", ""); /* the quota, then its period */
    char *period = NULL;
    double quota = strtod(share.text, &period);
    quota = quota > 0 ? quota / strtod(period, NULL) : INFINITY;
    double listed = count_listed(read_field(group, "cpuset.cpus.effective", "").text);
    limits->processors = fmin(limits->processors, fmin(quota, listed));
    double most = fmin(read_number(group, "memory.max", "", INFINITY),
                       read_number(group, "memory.high", "", INFINITY));
    if (most < INFINITY)
        limit_memory(limits, most,
                     read_number(group, "memory.current", "", 0) -
                         read_number(group, "memory.stat", "active_file ", 0) -
                         read_number(group, "memory.stat", "inactive_file ", 0));
}

static bool has_word(const char *list, const char *word) {
    for (const char *at = list; (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ',') && strcspn(at, ",") == strlen(word))
            return true;
    return false;
}

/* A hierarchy of control groups, of which the part under `top` can be seen at `point`. */
typedef struct mount {
    char top[PATH_BYTES], point[PATH_BYTES], type[PATH_BYTES], options[PATH_BYTES];
} mount;

static bool is_version_2(const mount *mounted) {
    return strcmp(mounted->type, "cgroup2") == 0;
}

/* Whether it is the hierarchy with these controllers, and that limits memory or processors. Version
 * 2 has a single hierarchy, and names none. */
static bool holds_limits(const mount *mounted, const char *controllers) {
    static const char *const wanted[] = {"memory", "cpu", "cpuset", NULL};
    if (is_version_2(mounted))
        return !*controllers;
    for (const char *const *name = wanted; *name; name++)
        if (has_word(controllers, *name) && has_word(mounted->options, *name))
            return true;
    return false;
}

static void read_ancestors(const char *root, const mount *mounted, const char *path,
                           ms_limits *limits) {
    size_t hidden = strcmp(mounted->top, "/") == 0 ? 0 : strlen(mounted->top);
    if (strncmp(path, mounted->top, hidden) != 0 || (path[hidden] && path[hidden] != '/'))
        return;
    char group[3 * PATH_BYTES];
    int length = snprintf(group, sizeof group, "%s%s%s", root, mounted->point, path + hidden);
    if (length >= (int)sizeof group)
        return;
    char *below = group + strlen(root) + strlen(mounted->point);
    for (char *end = group + length; end; end = strrchr(below, '/')) {
        *end = '\0';
        (is_version_2(mounted) ? read_version_2 : read_version_1)(group, limits);
    }
}

static void read_hierarchy(const char *root, const mount *mounted, ms_limits *limits) {
    char line[PATH_BYTES]; /* number:controllers:path */
    FILE *file = open_in(root, "proc/self/cgroup");
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        if (holds_limits(mounted, controllers))
            read_ancestors(root, mounted, path, limits);
    }
    if (file)
        fclose(file);
}

ms_limits ms_limits_read(const char *root) {
    double pages = (double)sysconf(_SC_PHYS_PAGES);
    double physical = pages > 0 ? pages * (double)sysconf(_SC_PAGESIZE) / KIBIBYTE : INFINITY;
    physical = read_number(root, "proc/meminfo", "MemTotal:", physical);
    ms_limits limits = {INFINITY, KIBIBYTE * physical,
                        KIBIBYTE * read_number(root, "proc/meminfo", "MemAvailable:", physical)};
    char line[4 * PATH_BYTES];
    FILE *file = open_in(root, "proc/self/mountinfo");
    while (file && fgets(line, sizeof line, file)) {
        mount mounted;
        const char *system = strstr(line, " - cgroup");
        if (system && sscanf(line, "%*s %*s %*s %1023s %1023s", mounted.top, mounted.point) == 2 &&
            sscanf(system, " - %1023s %*s %1023s", mounted.type, mounted.options) == 2)
            read_hierarchy(root, &mounted, &limits);
    }
    if (file)
        fclose(file);
    return limits;
}

/* These are read once, since they are asked for often and hardly ever change. */
static double granted_processors;
static bool never_overcommits;

static void read_granted_processors(void) {
    granted_processors = ceil(ms_limits_read("").processors);
}

static void read_overcommit_policy(void) {
    enum { OVERCOMMIT_NEVER = 2 };
    never_overcommits = read_number("/proc/sys/vm", "overcommit_memory", "", 0) == OVERCOMMIT_NEVER;
}

static long count_allowed_processors(void) {
#ifdef CPU_COUNT_S
    cpu_set_t allowed[MS_PROCESSOR_SETS];
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0)
        return CPU_COUNT_S(sizeof allowed, allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

int ms_processors(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_granted_processors);
    return (int)fmax(fmin((double)count_allowed_processors(), granted_processors), 1);
}

/* `key` names the line of the process's status that counts against the limit. */
static double room_under(struct rlimit limit, const char *key) {
    if (limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - KIBIBYTE * read_number("/proc/self", "status", key, 0);
}

double ms_address_space(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_overcommit_policy);
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = addresses;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    double room = fmin(room_under(addresses, "VmSize:"), room_under(data, "VmData:"));
    if (never_overcommits)
        room = fmin(room, KIBIBYTE * (read_number("/proc", "meminfo", "CommitLimit:", INFINITY) -
                                      read_number("/proc", "meminfo", "Committed_AS:", 0)));
    return fmax(room, 0);
}

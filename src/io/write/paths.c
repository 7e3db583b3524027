#include "io/write/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/context.h"

enum { MAX_LINKS = 40 }; /* as Linux allows */

bool ms_path_facts(const char *path, int standard, struct stat *facts) {
    return (strcmp(path, "-") ? stat(path, facts) : fstat(standard, facts)) == 0;
}

bool ms_is_same_file(const struct stat *left, const struct stat *right) {
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

int ms_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool folder_facts(const char *path, int length, struct stat *facts) {
    char folder[PATH_MAX + 2];
    snprintf(folder, sizeof folder, "%.*s.", length, path);
    return stat(folder, facts) == 0;
}

static bool is_in_dev_fd(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* In /proc, the only files that are named by a number are descriptors. */
static int descriptor_named(const char *path) {
    enum { MOST_DIGITS = 9 };
    int folder = ms_folder_length(path);
    size_t digits = strspn(path + folder, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS || path[(size_t)folder + digits])
        return -1;
    struct stat here;
    struct stat proc;
    bool named =
        is_in_dev_fd(path) || (folder_facts(path, folder, &here) &&
                               stat("/proc/self/fd", &proc) == 0 && here.st_dev == proc.st_dev);
    return named ? (int)strtol(path + folder, NULL, 10) : -1;
}

bool ms_is_own_descriptor(const char *path, int descriptor) {
    struct stat named;
    struct stat own;
    return is_in_dev_fd(path) || (stat(path, &named) == 0 && fstat(descriptor, &own) == 0 &&
                                  ms_is_same_file(&named, &own));
}

char *ms_follow_links(const char *path, int *descriptor) {
    char *current = strdup(path);
    for (int hop = 0; current && hop < MAX_LINKS; hop++) {
        char link[PATH_MAX];
        *descriptor = descriptor_named(current);
        ssize_t length = *descriptor < 0 ? readlink(current, link, sizeof link) : 0;
        if (length <= 0)
            return current;
        char *next = NULL;
        int folder = link[0] == '/' ? 0 : ms_folder_length(current);
        if (asprintf(&next, "%.*s%.*s", folder, current, (int)length, link) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

/* A path as the system will resolve it once its missing folders are made. */
typedef struct walk {
    char passed[PATH_MAX]; /* free of links, with a slash after each name */
    char ahead[PATH_MAX];
    size_t length;   /* of `passed` */
    size_t existing; /* the length of the part of it that exists */
    int links;
} walk;

/* Takes the first name off what is ahead. False if the path is too long, or its links loop. */
static bool step(walk *path) {
    size_t size = strcspn(path->ahead, "/");
    char *name = path->passed + path->length;
    if (path->length + size + 2 > sizeof path->passed)
        return false;
    memcpy(name, path->ahead, size);
    name[size] = '\0';
    size_t taken = size + (path->ahead[size] == '/');
    memmove(path->ahead, path->ahead + taken, strlen(path->ahead + taken) + 1);
    if ((size == 0 && path->length > 0) || strcmp(name, ".") == 0)
        return true;
    bool within_missing = path->length > path->existing;
    if (within_missing && strcmp(name, "..") == 0) {
        name[-1] = '\0';
        path->length = (size_t)ms_folder_length(path->passed);
        return true;
    }
    char link[2 * PATH_MAX + 1];
    ssize_t linked = within_missing ? 0 : readlink(path->passed, link, PATH_MAX);
    if (linked > 0) {
        snprintf(link + linked, PATH_MAX + 1, "/%s", path->ahead);
        if (++path->links > MAX_LINKS || strlen(link) >= sizeof path->ahead)
            return false;
        memcpy(path->ahead, link, strlen(link) + 1);
        if (link[0] == '/')
            path->length = path->existing = 0;
        return true;
    }
    bool exists = !within_missing && (size == 0 || access(path->passed, F_OK) == 0);
    name[size] = '/';
    path->length += size + 1;
    path->existing = exists ? path->length : path->existing;
    return true;
}

/* A file that exists is its inode. Another is that of the last folder that does, and the rest. */
typedef struct identity {
    dev_t device;
    ino_t inode;
    const char *missing;
    const char *path;
    size_t place; /* among the outputs and then the inputs */
} identity;

/* False if the path leads nowhere, which opening it reports, or if sharing it does no harm: as with
 * /dev/null or a terminal, or an input that is no regular file. */
static bool identify(const char *path, bool is_input, ms_pool *pool, identity *found) {
    struct stat facts;
    char *missing = NULL;
    if (!ms_path_facts(path, is_input ? STDIN_FILENO : STDOUT_FILENO, &facts)) {
        walk route = {0};
        bool valid = snprintf(route.ahead, sizeof route.ahead, "%s", path) < PATH_MAX && *path;
        while (valid && *route.ahead)
            valid = step(&route);
        size_t rest = route.length - route.existing;
        if (!valid || (rest && !MS_TAKE(pool, missing, rest + 1)))
            return false;
        if (missing)
            memcpy(missing, route.passed + route.existing, rest);
        route.passed[route.existing - (route.existing > 1)] = '\0';
        if (stat(route.existing ? route.passed : ".", &facts) != 0)
            return false;
    }
    *found = (identity){facts.st_dev, facts.st_ino, missing ? missing : "", path, 0};
    return missing || (is_input ? S_ISREG(facts.st_mode) : !S_ISCHR(facts.st_mode));
}

static int compare_files(const identity *left, const identity *right) {
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    if (left->inode != right->inode)
        return left->inode < right->inode ? -1 : 1;
    return strcmp(left->missing, right->missing);
}

static int compare_identities(const void *first, const void *second) {
    const identity *left = first;
    const identity *right = second;
    int order = compare_files(left, right);
    return order ? order : (left->place > right->place) - (left->place < right->place);
}

ms_status ms_refuse_replacing_input(const char *path, ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, strcmp(path, "-") ? path : "standard output", 0,
                      "will not replace the input; choose another name");
}

static size_t count_paths(const char *const *paths) {
    size_t count = 0;
    while (paths && paths[count])
        count++;
    return count;
}

static ms_status find_clash(const char *const *outputs, const char *const *inputs, ms_pool *pool,
                            ms_context *context) {
    size_t output_count = count_paths(outputs);
    size_t total = output_count + count_paths(inputs);
    identity *files = MS_TAKE(pool, files, total);
    size_t count = 0;
    for (size_t i = 0; files && i < total; i++) {
        MS_TRY(ms_check_cancelled(context));
        bool is_input = i >= output_count;
        if (identify(is_input ? inputs[i - output_count] : outputs[i], is_input, pool,
                     &files[count]))
            files[count++].place = i;
    }
    if (!files || pool->failed)
        return MS_FAIL_MEMORY(context);
    qsort(files, count, sizeof *files, compare_identities);
    for (size_t i = 1; i < count; i++) {
        const identity *first = &files[i - 1];
        if (first->place >= output_count || compare_files(first, &files[i]) != 0)
            continue;
        if (files[i].place >= output_count)
            return ms_refuse_replacing_input(first->path, context);
        if (strcmp(first->path, "-") == 0 && strcmp(files[i].path, "-") == 0)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "two outputs would go to standard output");
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "two outputs, %s and %s, are the same file; choose another name",
                       first->path, files[i].path);
    }
    return MS_OK;
}

ms_status ms_output_check_distinct(const char *const *outputs, const char *const *inputs,
                                   ms_context *context) {
    ms_pool pool = {0};
    ms_status status = find_clash(outputs, inputs, &pool, context);
    ms_pool_release(&pool);
    return status;
}

size_t ms_shared_folders(const char *first, const char *other, size_t most) {
    while (most > 0 && (first[most - 1] != '/' || strncmp(first, other, most) != 0))
        most--;
    return most;
}

#include "tui/work/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Passing over a file must cost little, whatever is in it. */
enum { MOST_BYTES_TRIED = 8 << 20 };
static const double MOST_SECONDS = 2;

const char *files_share_path(const char *path) {
    char *copy = ms_shared_new(strlen(path) + 1, NULL);
    return copy ? memcpy(copy, path, strlen(path) + 1) : NULL;
}

ms_view_number files_size(int64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 999.5; unit++)
        size /= 1000;
    ms_view_number made;
    snprintf(made.text, sizeof made.text, "%.*f %s", unit > 0 && size < 9.95, size, units[unit]);
    return made;
}

static file_entry classify(const char *folder, const char *name) {
    char path[2 * PATH_MAX];
    struct stat facts;
    /* The way back is open even from a folder that cannot be searched. */
    if (strcmp(name, "..") == 0)
        return (file_entry){name, "folder", FILE_FOLDER, true, .size = -1};
    snprintf(path, sizeof path, "%s%s", folder, name);
    if (stat(path, &facts) != 0)
        return (file_entry){name, errno == ENOENT ? "broken link" : "unreadable", FILE_UNUSABLE,
                            .size = -1};
    file_entry made = {name, "device", FILE_UNUSABLE, S_ISDIR(facts.st_mode), -1, facts.st_mtime};
    if (made.is_folder) {
        bool of_cells = ms_kind_of_folder(path) == MS_FOLDER_OF_CELLS;
        made.class = of_cells ? FILE_INPUT : FILE_FOLDER;
        made.kind = of_cells ? "Cell Ranger" : "folder";
    } else if (S_ISREG(facts.st_mode)) {
        const char *kind = ms_is_saved_exploration(name) ? "exploration" : ms_kind_of_file(name);
        made.class = kind ? FILE_INPUT : FILE_OTHER;
        made.kind = kind ? kind : "";
        made.size = facts.st_size;
    } else if (S_ISFIFO(facts.st_mode)) {
        made.class = FILE_PIPE;
        made.kind = "pipe";
    } else if (S_ISSOCK(facts.st_mode)) {
        made.kind = "socket";
    }
    return made;
}

typedef struct found_files {
    file_entry *at;
    size_t capacity;
    int32_t count;
} found_files;

static ms_status add_file(product *made, const char *name, found_files *found,
                          ms_context *context) {
    const char *kept = ms_pool_text(ms_shared_pool(made), name);
    if (!kept || !MS_RESERVE(found->at, found->capacity, (size_t)found->count + 1))
        return MS_FAIL_MEMORY(context);
    found->at[found->count++] = classify(made->request.path, kept);
    return context->cancelled(context->user) ? MS_FAIL(context, MS_CANCELLED, "cancelled") : MS_OK;
}

static ms_status read_folder(product *made, DIR *folder, found_files *found, ms_context *context) {
    listing *self = made->data;
    if (strcmp(self->place, "/") != 0)
        MS_TRY(add_file(made, "..", found, context));
    for (const struct dirent *each; folder && !self->is_cut && (each = readdir(folder));) {
        self->is_cut = found->count > MOST_FILES;
        if (!self->is_cut && strcmp(each->d_name, ".") != 0 && strcmp(each->d_name, "..") != 0)
            MS_TRY(add_file(made, each->d_name, found, context));
    }
    return MS_OK;
}

static ms_status sort_files(product *made, const found_files *found, ms_context *context) {
    listing *self = made->data;
    ms_view_entry *ranks = ms_allocate((size_t)found->count, sizeof *ranks);
    if (!ranks || !MS_TAKE(ms_shared_pool(made), self->entries, found->count)) {
        free(ranks);
        return MS_FAIL_MEMORY(context);
    }
    for (int32_t i = 0; i < found->count; i++) {
        const file_entry *each = &found->at[i];
        bool is_parent = strcmp(each->name, "..") == 0;
        ranks[i] = (ms_view_entry){is_parent ? 1 : -(double)each->class, each->name, i};
    }
    ms_view_sort(ranks, found->count);
    for (; self->count < found->count; self->count++)
        self->entries[self->count] = found->at[ranks[self->count].index];
    free(ranks);
    return MS_OK;
}

ms_status files_list(product *made, ms_context *context) {
    MS_TRY(product_reserve(made, sizeof(listing), context));
    listing *self = made->data;
    const char *path = *made->request.path ? made->request.path : ".";
    if (!realpath(path, self->place))
        snprintf(self->place, sizeof self->place, "%s", path);
    DIR *folder = opendir(path);
    self->error = folder ? 0 : errno;
    found_files found = {0};
    ms_status status = read_folder(made, folder, &found, context);
    if (folder)
        closedir(folder);
    if (status == MS_OK && found.at)
        status = sort_files(made, &found, context);
    free(found.at);
    return status;
}

/* The user of a context that gives up after a while, and keeps what is known. */
typedef struct brief_look {
    const ms_context *caller;
    double deadline;
    glimpse *seen;
} brief_look;

static bool is_over(void *user) {
    const brief_look *self = user;
    return ms_clock() > self->deadline || self->caller->cancelled(self->caller->user);
}

static void keep_notes(void *user, const char *notes) {
    glimpse *seen = ((brief_look *)user)->seen;
    ms_reword(notes, ":", seen->notes, sizeof seen->notes);
}

/* False if there is nothing to read. Some files of /proc have no size, and wait for news. */
static bool read_head(const char *path, glimpse *self) {
    struct stat facts;
    self->size = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : -1;
    if (self->size <= 0)
        return false;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, self->head, sizeof self->head - 1);
    if (length < 0) {
        self->refusal = MS_ERROR_SYSTEM;
        snprintf(self->cause, sizeof self->cause, "%s", strerror(errno));
    } else if (strlen(self->head) < (size_t)length) {
        *self->head = '\0';
    }
    if (file >= 0)
        close(file);
    return length > 0;
}

static void try_loading(const char *path, glimpse *self, ms_context *brief) {
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset;
    ms_status status = ms_load(path, &options, &dataset, brief);
    if (status == MS_OK) {
        const ms_graph_info *graph = ms_graph_describe(ms_dataset_graph(dataset));
        size_t length = (size_t)snprintf(self->notes, sizeof self->notes, "%s, %s\n",
                                         ms_view_counted(graph->nodes, "node").text,
                                         ms_view_counted(graph->edges, "edge").text);
        ms_reword(ms_dataset_notes(dataset), ":", self->notes + length,
                  sizeof self->notes - length);
    } else if (status != MS_CANCELLED) {
        self->refusal = status;
        ms_reword(brief->error.cause, ":", self->cause, sizeof self->cause);
    }
    ms_dataset_free(dataset);
}

static ms_status look(product *made, bool tries, ms_context *context) {
    MS_TRY(product_reserve(made, sizeof(glimpse), context));
    glimpse *self = made->data;
    const char *path = made->request.path;
    if (!read_head(path, self) || !ms_kind_of_file(path))
        return MS_OK;
    brief_look user = {context, ms_clock() + MOST_SECONDS, self};
    ms_context brief = {.threads = 1, .cancelled = is_over, .user = &user, .known = keep_notes};
    ms_load_options options = ms_load_defaults();
    if (ms_preview_read(&(ms_input){.name = path}, &options, &made->preview, &brief) == MS_OK &&
        tries && self->size <= MOST_BYTES_TRIED)
        try_loading(path, self, &brief);
    return context->cancelled(context->user) ? MS_FAIL(context, MS_CANCELLED, "cancelled") : MS_OK;
}

ms_status files_peek(product *made, ms_context *context) {
    return look(made, false, context);
}

ms_status files_try(product *made, ms_context *context) {
    return look(made, true, context);
}

#include "base/room.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120, CANNOT_CAP = 77 };

static rlim_t bytes_in_use(int resource) {
    const char *key = resource == RLIMIT_AS ? "VmSize:" : "VmData:";
    char line[256];
    rlim_t bytes = 0;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            bytes = 1024 * strtoull(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    return bytes;
}

void room_leave(int resource, int mebibytes) {
    const rlim_t sanitized = (rlim_t)1 << 40;
    bool data = resource == RLIMIT_DATA;
    rlim_t used = bytes_in_use(resource);
    rlim_t cap = used + (rlim_t)mebibytes * MEBIBYTE;
    struct rlimit limit = {cap, RLIM_INFINITY};
    if (used == 0 || bytes_in_use(RLIMIT_AS) > sanitized ||
        setrlimit(data ? RLIMIT_DATA : RLIMIT_AS, &limit) != 0 ||
        getrlimit(data ? RLIMIT_DATA : RLIMIT_AS, &limit) != 0 || limit.rlim_cur != cap)
        _exit(CANNOT_CAP);
}

void room_check(bool (*check)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(check() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child, "cannot fork");
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_CAP)
        skip();
    assert_int_equal(status, 0);
}

/* Outputs are written whole or not at all, and lose nothing of the file that they replace. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "io/files.h"

static ms_status replace(const char *path, const char *const *inputs, ms_status status,
                         ms_context *context) {
    ms_output *output = NULL;
    ms_status opened = ms_output_open(path, inputs, &output, context);
    if (opened != MS_OK)
        return opened;
    ms_output_write(output, "new", 3);
    return ms_output_close(output, status, context);
}

static void a_file_is_replaced_in_place(void **state) {
    (void)state;
    ms_context context = {0};
    struct stat facts;
    count_files(true);
    require(!chmod(save("old", "old"), 0640) && !symlink("old", "link") && !link("old", "twin"),
            "cannot link");
    assert_int_equal(replace("twin", (const char *[]){"link", NULL}, MS_OK, &context),
                     MS_ERROR_SYSTEM);
    assert_error_mentions(&context.error, "twin|will not replace the input");
    assert_int_equal(replace("link", NULL, MS_CANCELLED, &context), MS_CANCELLED);
    assert_ok(ms_output_check("other", NULL, &context));
    assert_file("old", "old");
    assert_ok(replace("link", NULL, MS_OK, &context));
    assert_file("old", "new");
    require(!stat("old", &facts) && (facts.st_mode & 0777) == 0640, "the mode changed");
    require(!lstat("link", &facts) && S_ISLNK(facts.st_mode), "the link was replaced");
    assert_int_equal(count_files(false), 3);
    assert_int_equal(ms_output_check("no/folder", NULL, &context), MS_ERROR_SYSTEM);
    assert_int_equal(ms_output_check(".", NULL, &context), MS_ERROR_SYSTEM);
}

static void a_failed_write_loses_nothing(void **state) {
    (void)state;
    ms_context context = {0};
    count_files(true);
    save("old", "old");
    struct rlimit usual;
    require(!getrlimit(RLIMIT_FSIZE, &usual) && signal(SIGXFSZ, SIG_IGN) != SIG_ERR, "no limits");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max});
    ms_status status = replace("old", NULL, MS_OK, &context);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, MS_ERROR_SYSTEM);
    assert_file("old", "old");
    assert_int_equal(count_files(false), 1);
    assert_int_equal(replace("/dev/full", NULL, MS_OK, &context), MS_ERROR_SYSTEM);
    assert_error_mentions(&context.error, "/dev/full|the disk is full");
}

static void a_fifo_is_written_directly(void **state) {
    (void)state;
    ms_context context = {0};
    require(mkfifo("fifo", 0600) == 0, "cannot make a FIFO");
    assert_ok(ms_output_check("fifo", NULL, &context));
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    char text[8] = "";
    assert_ok(replace("fifo", NULL, MS_OK, &context));
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_string_equal(text, "new");
    close(reader);
}

static void a_descriptor_is_written_through(void **state) {
    (void)state;
    static const char *const folders[] = {"/dev/fd", "/proc/self/fd", "/dev/../proc/self/fd"};
    ms_context context = {0};
    char path[64];
    for (size_t i = 0; i < MS_COUNT(folders) && access(folders[i], X_OK) == 0; i++) {
        count_files(true);
        int log = open(save("log", "old "), O_WRONLY | O_APPEND);
        snprintf(path, sizeof path, "%s/%d", folders[i], log);
        require(symlink(path, "link") == 0, "cannot link");
        assert_ok(ms_output_check(path, NULL, &context));
        assert_ok(replace(path, NULL, MS_OK, &context));
        assert_ok(replace("link", NULL, MS_OK, &context));
        assert_int_equal(write(log, "!", 1), 1);
        assert_int_equal(replace(path, (const char *[]){"log", NULL}, MS_OK, &context),
                         MS_ERROR_SYSTEM);
        close(log);
        assert_int_equal(ms_output_check(path, NULL, &context), MS_ERROR_SYSTEM);
        assert_int_equal(open("log", O_RDONLY), log);
        assert_int_equal(ms_output_check(path, NULL, &context), MS_ERROR_SYSTEM);
        close(log);
        assert_file("log", "old newnew!");
    }
}

static void one_file_is_known_by_any_name(void **state) {
    (void)state;
    /* Paths with the same letter are the same file. */
    static const char *const paths[] = {
        "a old",         "a ./old",           "a twin",  "a link",      "a here/here/old",
        "a new/../old",  "a new/../link",     "b other", "c absent",    "c dangling",
        "c here/absent", "c new/../dangling", "d new/x", "d new//./x",  "d later/x",
        "d new/y/../x",  "e new/y",           "f x",     "f later/../x"};
    count_files(true);
    save("other", "");
    require(!link(save("old", ""), "twin") && !symlink("old", "link") && !symlink(".", "here") &&
                !symlink("absent", "dangling") && !symlink("new", "later") &&
                !symlink("loop", "loop"),
            "cannot link");
    ms_context context = {0};
    for (size_t k = 0; k < MS_COUNT(paths) * MS_COUNT(paths); k++) {
        const char *left = paths[k / MS_COUNT(paths)];
        const char *right = paths[k % MS_COUNT(paths)];
        const char *both[] = {left + 2, "loop", right + 2, NULL};
        const char *one[] = {left + 2, NULL};
        require(ms_output_check_distinct(both, NULL, &context) ==
                    (*left == *right ? MS_ERROR_ARGUMENT : MS_OK),
                "%s, %s", left, right);
        require(ms_output_check_distinct(one, both + 1, &context) ==
                    (*left == *right ? MS_ERROR_SYSTEM : MS_OK),
                "%s, input %s", left, right);
        assert_ok(ms_output_check_distinct(NULL, both, &context));
    }
    char folder[4096];
    char path[4200];
    require(getcwd(folder, sizeof folder), "no folder");
    snprintf(path, sizeof path, "%s/absent", folder);
    require(symlink(path, "absolute") == 0, "cannot link");
    assert_int_equal(
        ms_output_check_distinct((const char *[]){"absolute", "absent", NULL}, NULL, &context),
        MS_ERROR_ARGUMENT);
    assert_error_mentions(&context.error, "absolute and absent|same file");
    int file = open("old", O_WRONLY);
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    assert_int_equal(ms_output_check_distinct((const char *[]){path, "twin", NULL}, NULL, &context),
                     MS_ERROR_ARGUMENT);
    close(file);
    assert_ok(
        ms_output_check_distinct((const char *[]){"/dev/null", "/dev/null", NULL}, NULL, &context));
}

#ifdef __linux__
#include <sys/xattr.h>

static const char ACL[] = "system.posix_acl_access";
enum { SOMEONE = 54321, THEIR_GROUP = 54322 };

typedef struct acl {
    uint32_t version;
    struct {
        uint16_t tag, rights;
        uint32_t id;
    } entries[5];
} acl;

/* The owner and SOMEONE may read and write. */
static acl acl_with(uint16_t group, uint16_t other) {
    return (acl){2,
                 {{0x01, 6, ~0U},
                  {0x02, 6, SOMEONE},
                  {0x04, group, ~0U},
                  {0x10, 6, ~0U},
                  {0x20, other, ~0U}}};
}

static void give_acl(const char *path, const char *name, acl rights) {
    if (setxattr(path, name, &rights, sizeof rights, 0) != 0)
        skip();
}

static void assert_acl(const char *path, acl expected) {
    acl found;
    assert_int_equal(getxattr(path, ACL, &found, sizeof found), sizeof found);
    assert_memory_equal(&found, &expected, sizeof found);
}

static void the_acl_and_attributes_are_kept(void **state) {
    (void)state;
    ms_context context = {0};
    count_files(true);
    give_acl(save("old", "old"), ACL, acl_with(0, 0));
    bool tagged = setxattr("old", "user.origin", "lab", 3, 0) == 0;
    assert_ok(replace("old", NULL, MS_OK, &context));
    assert_file("old", "new");
    assert_acl("old", acl_with(0, 0));
    char origin[8] = "";
    getxattr("old", "user.origin", origin, sizeof origin - 1);
    assert_string_equal(origin, tagged ? "lab" : "");

    require(chmod(save("plain", "old"), 0640) == 0, "cannot set the mode");
    give_acl(".", "system.posix_acl_default", acl_with(4, 4));
    assert_ok(replace("plain", NULL, MS_OK, &context));
    removexattr(".", "system.posix_acl_default");
    struct stat facts;
    require(!stat("plain", &facts) && (facts.st_mode & 0777) == 0640, "the mode changed");
    require(getxattr("plain", ACL, NULL, 0) < 0, "the file took its folder's ACL");
}

static void replace_as_someone(const char *path) {
    pid_t child = fork();
    if (child == 0)
        _exit(setgid(SOMEONE) || setuid(SOMEONE) || replace(path, NULL, MS_OK, &(ms_context){0}));
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0, "cannot replace %s", path);
}

/* Only root can make the files of other users. */
static void a_lost_group_gives_nobody_access(void **state) {
    (void)state;
    count_files(true);
    if (geteuid() != 0 || chown(save("theirs", "old"), SOMEONE, THEIR_GROUP) != 0)
        skip();
    require(!chmod(".", 0777) && !chmod("theirs", 0646), "cannot set the mode");
    struct stat facts;
    ms_context context = {0};
    assert_ok(replace("theirs", NULL, MS_OK, &context));
    require(!stat("theirs", &facts) && facts.st_uid == SOMEONE && facts.st_gid == THEIR_GROUP,
            "the owner changed");
    replace_as_someone("theirs");
    require(!stat("theirs", &facts) && (facts.st_mode & 0777) == 0604, "access was widened");

    require(chown(save("shared", "old"), 0, THEIR_GROUP) == 0, "cannot set the group");
    give_acl("shared", ACL, acl_with(4, 6));
    replace_as_someone("shared");
    assert_acl("shared", acl_with(0, 4));
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_in_place),
        cmocka_unit_test(a_failed_write_loses_nothing),
        cmocka_unit_test(a_fifo_is_written_directly),
        cmocka_unit_test(a_descriptor_is_written_through),
        cmocka_unit_test(one_file_is_known_by_any_name),
#ifdef __linux__
        cmocka_unit_test(the_acl_and_attributes_are_kept),
        cmocka_unit_test(a_lost_group_gives_nobody_access),
#endif
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

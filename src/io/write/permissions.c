#include "io/write/permissions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <modscope/support.h>

#ifdef __linux__
#include <sys/xattr.h>

static const char POSIX_ACL[] = "system.posix_acl_access", NFS_ACL[] = "system.nfs4_acl";
enum { MOST_BYTES = 64 << 10 }; /* of an attribute's value, and of the list of their names */

/* The rule of mode_without_group, for an ACL as the kernel spells it: a version, then entries of a
 * tag, rights and an id, all little-endian and in the order of their tags. */
static void take_group_out(char *acl, size_t size) {
    enum { HEADER = 4, ENTRY = 8, RIGHTS = 2, GROUP_TAG = 0x04, MASK_TAG = 0x10, OTHER_TAG = 0x20 };
    int group_rights = S_IRWXO;
    for (char *entry = acl + HEADER; entry + ENTRY <= acl + size; entry += ENTRY) {
        if (*entry == GROUP_TAG || *entry == MASK_TAG)
            group_rights &= entry[RIGHTS];
        if (*entry == GROUP_TAG)
            entry[RIGHTS] = 0;
        if (*entry == OTHER_TAG)
            entry[RIGHTS] = (char)(entry[RIGHTS] & group_rights);
    }
}

/* These vouch for the old content, or grant it privileges. */
static bool is_of_content(const char *name) {
    return !strcmp(name, "security.capability") || !strcmp(name, "security.ima") ||
           !strcmp(name, "security.evm");
}

/* Returns whether the mode is still to be set. An ACL sets it too; and under an ACL the old mode's
 * group bits are a mask, which must not become the group's rights if the ACL is lost. */
static bool copy_attributes(const char *path, int file, bool same_group) {
    char *names = ms_allocate(2, MOST_BYTES);
    if (!names)
        return false;
    char *value = names + MOST_BYTES;
    ssize_t listed = listxattr(path, names, MOST_BYTES);
    bool plain = listed >= 0 || errno == ENOTSUP || errno == ENOSYS;
    /* The new file may have inherited an ACL from its folder that the old one did not have. */
    if (getxattr(path, POSIX_ACL, NULL, 0) < 0 && fgetxattr(file, POSIX_ACL, NULL, 0) > 0)
        plain &= fremovexattr(file, POSIX_ACL) == 0;
    for (const char *name = names; name - names < listed; name += strlen(name) + 1) {
        bool is_posix_acl = strcmp(name, POSIX_ACL) == 0;
        bool is_nfs_acl = strcmp(name, NFS_ACL) == 0;
        plain &= !is_posix_acl && !is_nfs_acl;
        ssize_t size = getxattr(path, name, value, MOST_BYTES);
        if (size < 0 || is_of_content(name) || (is_nfs_acl && !same_group))
            continue;
        if (is_posix_acl && !same_group)
            take_group_out(value, (size_t)size);
        fsetxattr(file, name, value, (size_t)size, 0);
    }
    free(names);
    return plain;
}

#elif defined __APPLE__
#include <copyfile.h>

/* Here an ACL stands beside the mode. It may deny what the mode allows, so the mode is set only if
 * the ACL was copied. */
static bool copy_attributes(const char *path, int file, bool same_group) {
    (void)same_group;
    int old = open(path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return false;
    fcopyfile(old, file, NULL, COPYFILE_XATTR);
    bool copied = fcopyfile(old, file, NULL, COPYFILE_ACL) == 0 || errno == ENOTSUP;
    close(old);
    return copied;
}

#else
static bool copy_attributes(const char *path, int file, bool same_group) {
    (void)path, (void)file, (void)same_group;
    return true;
}
#endif

/* A group that cannot be kept must not hand its rights to ours. Its members become others, so
 * others keep only the rights that it had too. */
static mode_t mode_without_group(mode_t mode) {
    return (mode & S_IRWXU) | (mode & (mode & S_IRWXG) >> 3);
}

void ms_copy_permissions(const char *path, const struct stat *old, int file) {
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    if (copy_attributes(path, file, same_group))
        fchmod(file, same_group ? mode : mode_without_group(mode));
}

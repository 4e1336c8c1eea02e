#include "platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"
#include "platform/process.h"

/* It is global because a signal handler has no other way to find the draft. */
static char draft[PATH_MAX];

static void remove_draft(void)
{
    if (draft[0])
        unlink(draft);
    draft[0] = '\0';
}

static void remove_draft_and_die(int signal_number)
{
    remove_draft();
    raise(signal_number);
}

__attribute__((constructor)) static void remove_draft_if_memory_runs_out(void)
{
    at_quick_exit(remove_draft);
}

static int folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

/* Unlike realpath, also follows a link to a file that does not exist yet. The caller has
 * ruled out a loop. */
static char *follow_links(const char *path)
{
    char *followed = text_copy(text_of(path));
    char target[PATH_MAX];
    for (ssize_t length = 0; (length = readlink(followed, target, sizeof target)) > 0;) {
        Buffer next = {0};
        buffer_format(&next, "%.*s%.*s", target[0] == '/' ? 0 : folder_length(followed), followed,
                      (int)length, target);
        free(followed);
        followed = next.bytes;
    }
    return followed;
}

/* Fails only if the ACL cannot be copied, since some attributes are not the user's to set. */
static bool copy_attributes(const char *from, int to)
{
    static const char acl[] = "system.posix_acl_access";
    fremovexattr(to, acl); /* which the folder may have given it */
    char *names = reallocate(NULL, XATTR_LIST_MAX + XATTR_SIZE_MAX, 1);
    char *value = names + XATTR_LIST_MAX;
    const ssize_t length = listxattr(from, names, XATTR_LIST_MAX);
    bool ok = true;
    for (const char *name = names; ok && name - names < length; name += strlen(name) + 1) {
        const ssize_t size = getxattr(from, name, value, XATTR_SIZE_MAX);
        ok = (size >= 0 && fsetxattr(to, name, value, (size_t)size, 0) == 0) ||
             strcmp(name, acl) != 0;
    }
    free(names);
    return ok;
}

/* The owner or group may be refused, as in a shared folder. People then move between the group and
 * the others, so each of those gets only what both had. */
static bool copy_access(const char *from, const struct stat *old, int to)
{
    mode_t mode = old->st_mode & 0777;
    if (fchown(to, old->st_uid, old->st_gid) != 0 && fchown(to, (uid_t)-1, old->st_gid) != 0)
        mode = (mode & S_IRWXU) | (mode & mode >> 3 & S_IRWXO) * (S_IXGRP | S_IXOTH);
    if (!copy_attributes(from, to))
        return false;
    fchmod(to, mode); /* which a FAT stick may refuse */
    return true;
}

/* Not mkstemp, since a new file is to get what the umask or the folder's default ACL gives it. */
static bool open_draft(Output *output, const char *like)
{
    struct stat old;
    const bool exists = stat(like, &old) == 0;
    if (exists && access(like, W_OK) != 0)
        return false;
    process_catch_endings(remove_draft_and_die, false);
    uint32_t random = 0;
    (void)!getrandom(&random, sizeof random, 0);
    snprintf(draft, sizeof draft, "%.*s.bgo-%06x", folder_length(output->destination),
             output->destination, random >> 8);
    output->descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (output->descriptor < 0)
        draft[0] = '\0';
    return output->descriptor >= 0 && (!exists || copy_access(like, &old, output->descriptor));
}

static bool open_path(Output *output)
{
    struct stat old;
    const bool exists = stat(output->name, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (is_at_path(STDOUT_FILENO, output->name))
        return true;
    if (exists && !S_ISREG(old.st_mode)) {
        output->descriptor = open(output->name, O_WRONLY | O_CLOEXEC);
        return output->descriptor >= 0;
    }
    output->destination = follow_links(output->name);
    return open_draft(output, output->destination);
}

bool output_open(Output *output, const char *path, Error *error)
{
    const bool standard = !path || strcmp(path, "-") == 0;
    *output = (Output){.descriptor = STDOUT_FILENO, .name = standard ? "standard output" : path};
    return standard || open_path(output) || fail_to_write(output->name, error);
}

bool output_draft(Output *output, const char *path, const char *like, Text text, Error *error)
{
    *output = (Output){-1, like, text_copy(text_of(path)), .synced = true};
    return (open_draft(output, like) && write_whole(output->descriptor, text) &&
            fsync(output->descriptor) == 0) ||
           fail_to_write(like, error);
}

bool output_write(Output *output, Text text, Error *error)
{
    return write_whole(output->descriptor, text) || fail_to_write(output->name, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!output->destination)
        return true;
    if ((!output->synced && fsync(output->descriptor) != 0) ||
        rename(draft, output->destination) != 0)
        return fail_to_write(output->name, error);
    draft[0] = '\0';
    return true;
}

void output_close(Output *output)
{
    if (output->descriptor >= 0 && output->descriptor != STDOUT_FILENO)
        close(output->descriptor);
    if (output->destination)
        remove_draft();
    free(output->destination);
}

bool output_save(const char *path, Text text, Error *error)
{
    Output output;
    const bool saved = output_open(&output, path, error) && output_write(&output, text, error) &&
                       output_commit(&output, error);
    output_close(&output);
    return saved;
}

bool output_is_input(const char *path, const char *input)
{
    struct stat written;
    struct stat source;
    const int found = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(input, &source);
    return found == 0 && stat(path, &written) == 0 && S_ISREG(written.st_mode) &&
           written.st_dev == source.st_dev && written.st_ino == source.st_ino;
}

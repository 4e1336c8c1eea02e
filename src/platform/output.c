#include "platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "platform/io.h"

struct Output {
    int descriptor;
    const char *name;
    char *destination; /* NULL when writing straight to a stream or device */
};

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

/* Leaves alone any signal that is ignored or already handled. */
static void guard_draft(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction guard = {.sa_handler = remove_draft_and_die,
                                    .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction current;
        if (sigaction(fatal[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(fatal[i], &guard, NULL);
    }
}

__attribute__((constructor)) static void remove_draft_if_memory_runs_out(void)
{
    at_quick_exit(remove_draft);
}

static bool fail_to_write(const Output *output, Error *error)
{
    if (errno == EPIPE)
        return FAIL(error, STATUS_OK, "%s", "");
    return FAIL(error, STATUS_DATA, "%s: cannot write: %s", output->name, strerror(errno));
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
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

/* The draft sits beside the file that a link points to, and takes its owner and permissions. */
static bool open_draft(Output *output, const struct stat *old)
{
    output->destination = follow_links(output->name);
    if (old && access(output->destination, W_OK) != 0)
        return false;
    guard_draft();
    snprintf(draft, sizeof draft, "%.*s.bgo-XXXXXX", folder_length(output->destination),
             output->destination);
    output->descriptor = mkostemp(draft, O_CLOEXEC);
    if (output->descriptor < 0)
        return false;
    /* Either may be refused, as on a FAT stick or in a shared folder; the data matters more. */
    if (old && fchown(output->descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(output->descriptor, (uid_t)-1, old->st_gid);
    fchmod(output->descriptor, old ? old->st_mode & 0777 : usual_mode());
    return true;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool open_path(Output *output)
{
    struct stat old;
    struct stat standard;
    if (stat(output->name, &old) != 0)
        return errno == ENOENT && open_draft(output, NULL);
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&old, &standard))
        return true;
    if (S_ISREG(old.st_mode))
        return open_draft(output, &old);
    output->descriptor = open(output->name, O_WRONLY | O_CLOEXEC);
    return output->descriptor >= 0;
}

Output *output_open(const char *path, Error *error)
{
    const bool standard = !path || strcmp(path, "-") == 0;
    Output *output = allocate(1, sizeof *output);
    *output = (Output){.descriptor = STDOUT_FILENO, .name = standard ? "standard output" : path};
    if (standard || open_path(output))
        return output;
    fail_to_write(output, error);
    output_free(output);
    return NULL;
}

bool output_write(Output *output, Text text, Error *error)
{
    return write_whole(output->descriptor, text) || fail_to_write(output, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!output->destination)
        return true;
    if (fsync(output->descriptor) != 0 || rename(draft, output->destination) != 0)
        return fail_to_write(output, error);
    draft[0] = '\0';
    return true;
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0 && output->descriptor != STDOUT_FILENO)
        close(output->descriptor);
    if (output->destination)
        remove_draft();
    free(output->destination);
    free(output);
}

bool output_save(const char *path, Text text, Error *error)
{
    Output *output = output_open(path, error);
    const bool saved = output && output_write(output, text, error) && output_commit(output, error);
    output_free(output);
    return saved;
}

bool output_is_input(const char *path, const char *input)
{
    struct stat written;
    struct stat source;
    const int found = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(input, &source);
    return found == 0 && stat(path, &written) == 0 && S_ISREG(written.st_mode) &&
           is_same_file(&written, &source);
}

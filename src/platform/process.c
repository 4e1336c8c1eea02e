#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"

void process_start(void)
{
    address_space_restore_environment();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Otherwise a file would stand in for a closed stream. This one fails as a closed one does. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
}

void process_catch_endings(void (*handler)(int), bool replace)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = handler,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 &&
            (replace ? current.sa_handler != SIG_IGN : current.sa_handler == SIG_DFL))
            sigaction(endings[i], &action, NULL);
    }
}

static bool is_program(const char *path)
{
    struct stat status;
    errno = EISDIR;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && access(path, X_OK) == 0;
}

bool process_check_program(const char *name, Error *error)
{
    const char *folders = getenv("PATH");
    if (strchr(name, '/'))
        return is_program(name) ||
               FAIL(error, STATUS_DATA, "cannot run %s: %s", name, strerror(errno));
    Buffer path = {0};
    bool found = !folders; /* execvp then has its own default */
    while (folders && !found) {
        const int length = (int)strcspn(folders, ":");
        path.length = 0;
        buffer_format(&path, "%.*s%s%s", length, folders, length ? "/" : "", name);
        found = is_program(path.bytes);
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    buffer_release(&path);
    return found || FAIL(error, STATUS_DATA, "cannot run \"%s\": it is not in PATH%s", name,
                         access(name, F_OK) == 0 ? "; put ./ before it"
                         : strchr(name, ' ')     ? "; give each argument as a word of its own"
                                                 : "");
}

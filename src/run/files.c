#include "run/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "platform/io.h"
#include "platform/output.h"
#include "run/new_log.h"

enum { PIECE = 1 << 16 };

/* Otherwise the lock or a pipe would stand in for a closed stream, and be written to. */
static void plug_closed_streams(void)
{
    int plug = 0;
    do
        plug = open("/dev/null", O_RDONLY);
    while (plug >= 0 && plug <= STDERR_FILENO);
    if (plug >= 0)
        close(plug);
}

/* Puts an unlinked copy in the place of standard input. */
static bool keep_standard_input(Error *error)
{
    FILE *copy = tmpfile();
    char bytes[PIECE];
    bool ok = copy != NULL;
    for (ssize_t got = 1; ok && got;) {
        got = read(STDIN_FILENO, bytes, sizeof bytes);
        ok = got >= 0 && write_whole(fileno(copy), (Text){bytes, (size_t)got});
    }
    ok = (ok && dup2(fileno(copy), STDIN_FILENO) >= 0) ||
         FAIL(error, STATUS_DATA, "standard input: cannot keep a copy: %s", strerror(errno));
    if (copy)
        fclose(copy);
    return ok;
}

static bool prepare_input(RunFiles *files, const char *path, Error *error)
{
    if (path && strcmp(path, "-") == 0) {
        files->piped = true;
        return keep_standard_input(error);
    }
    struct stat status;
    return !path || stat(path, &status) != 0 || !S_ISFIFO(status.st_mode) ||
           FAIL(error, STATUS_USAGE,
                "%s can be read only once; save it as a file, or pipe it in and give - for it",
                path);
}

static bool prepare_inputs(RunFiles *files, Error *error)
{
    const StudySettings *settings = files->settings;
    bool ok = prepare_input(files, files->inputs.candidates, error) &&
              prepare_input(files, settings->space.file, error);
    for (size_t i = 0; ok && i < settings->descriptors.count; i++) {
        const char *equals = strchr(settings->descriptors.items[i], '=');
        ok = prepare_input(files, equals ? equals + 1 : NULL, error);
    }
    return ok;
}

static bool check_log(const char *log, Error *error)
{
    struct stat status;
    const bool exists = stat(log, &status) == 0;
    if (strcmp(log, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return FAIL(error, STATUS_USAGE, "%s: the log must be an ordinary file, to hold results",
                    log);
    if (!exists && lstat(log, &status) == 0)
        return FAIL(error, STATUS_DATA, "%s is a link to no file; make an empty one there", log);
    if (output_is_input("/dev/stdout", log) || output_is_input("/dev/stderr", log))
        return FAIL(error, STATUS_USAGE, "%s is the log; redirect bgo's output elsewhere", log);
    return true;
}

static void rewind_inputs(const RunFiles *files)
{
    if (files->piped)
        lseek(STDIN_FILENO, 0, SEEK_SET);
}

bool run_files_open(RunFiles *files, StudyInputs inputs, const StudySettings *settings,
                    const Runtime *runtime, Error *error)
{
    const char *log = inputs.samples;
    if (inputs.candidates && output_is_input(log, inputs.candidates))
        inputs.candidates = NULL;
    *files = (RunFiles){.inputs = inputs, .settings = settings};
    plug_closed_streams();
    if (!check_log(log, error) || !prepare_inputs(files, error))
        return false;
    if (space_is_given(&settings->space)) {
        rewind_inputs(files);
        files->space = space_read(&settings->space, settings->where, error);
        if (!files->space)
            return false;
    }
    files->lock = lock_take(log, error);
    if (!files->lock)
        return false;
    struct stat status;
    const bool exists = stat(log, &status) == 0;
    if (exists ? status.st_size > 0 : errno != ENOENT)
        return true;
    rewind_inputs(files);
    files->was_empty = exists;
    files->created = new_log_write(&inputs, settings, files->space, runtime, error);
    return files->created;
}

Study *run_files_study(const RunFiles *files, const Runtime *runtime, Error *error)
{
    rewind_inputs(files);
    return study_open(&files->inputs, files->settings, runtime, error);
}

/* A header that came from a mistaken command would stand in the way of the right one. */
void run_files_close(RunFiles *files)
{
    const char *log = files->inputs.samples;
    if (files->created)
        (void)!(files->was_empty ? truncate(log, 0) : unlink(log));
    lock_free(files->lock);
    space_free(files->space);
}

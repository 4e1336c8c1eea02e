/* Times each case at its usual size and at ten times that, and then the hardware. `make bench
 * BENCH='acq- grid'` runs only those whose names have one of these parts. */
#include <err.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "hardware.h"
#include "platform/runtime.h"

static char folder[] = P_tmpdir "/bgo-bench-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void set_inputs(const Case *sized)
{
    Buffer text = {0};
    buffer_format(&text, "%zu", sized->steps);
    setenv("N", text.bytes, 1);
    input_samples(sized->kind, sized->samples, &text);
    setenv("S", text.bytes, 1);
    input_candidates(sized->kind, sized->candidates, &text);
    setenv("C", text.bytes, 1);
    buffer_release(&text);
}

/* Standard error is no terminal, so that the program makes no summary. */
static bool run_line(const char *line, struct rusage *usage)
{
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout) && freopen("errors", "w", stderr))
            execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    if (child < 0 || wait4(child, &status, 0, usage) < 0)
        err(EXIT_FAILURE, "sh");
    return status == 0;
}

static void print_failure(void)
{
    char message[MESSAGE_SIZE];
    FILE *errors = fopen("errors", "r");
    printf("  failed: %s", errors && fgets(message, sizeof message, errors) ? message : "\n");
    if (errors)
        fclose(errors);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static bool time_case(Case sized, size_t factor)
{
    sized.candidates *= sized.growth == MORE_CANDIDATES ? factor : 1;
    sized.samples *= sized.growth == MORE_SAMPLES ? factor : 1;
    sized.steps *= factor;
    set_inputs(&sized);
    /* With a precision of 0, a size that does not apply is left blank. */
    printf("%-24s %8.0zu %10.0zu %7.0zu", sized.name, sized.samples, sized.candidates, sized.steps);
    fflush(stdout);
    struct rusage usage;
    const double start = seconds_now();
    if (!run_line(sized.line, &usage)) {
        print_failure();
        return false;
    }
    printf(" %8.3f %8.3f %8.1f\n", seconds_now() - start,
           seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), (double)usage.ru_maxrss / 1024);
    return true;
}

static bool is_wanted(const char *name, char *const *filters)
{
    for (char *const *filter = filters; *filter; filter++)
        if (strstr(name, *filter))
            return true;
    return !*filters;
}

int main(int argc, char **argv)
{
    char *program = argc > 1 ? realpath(argv[1], NULL) : NULL;
    if (!program)
        errx(STATUS_USAGE, "give the path of bgo, and then any parts of cases' names");
    setenv("BGO", program, 1);
    free(program);
    if (!mkdtemp(folder) || atexit(remove_folder) != 0 || chdir(folder) != 0)
        err(EXIT_FAILURE, "%s", folder);
    input_descriptors();
    printf("%-24s %8s %10s %7s %8s %8s %8s\n", "case", "samples", "candidates", "steps", "wall s",
           "cpu s", "peak MB");
    size_t runs = 0;
    bool ok = true;
    for (size_t i = 0; case_at(i); i++)
        for (size_t factor = 1; factor <= 10 && is_wanted(case_at(i)->name, argv + 2);
             factor *= 10, runs++)
            ok &= time_case(*case_at(i), factor);
    /* Last, because a child's peak memory counts what it had from this process. */
    if (is_wanted("hardware", argv + 2))
        hardware_print();
    else if (runs == 0)
        errx(STATUS_USAGE, "no case has such a name");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

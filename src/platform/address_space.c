/* Keeps OpenBLAS within `ulimit -v` and `ulimit -d`. It maps a large buffer for each core as it
 * loads and for each thread that calls it, and if a limit forbids one, it tries for ever. */
#include <malloc.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"
#include "platform/process.h"

/* OpenBLAS exports these, but its headers leave them out. A freed buffer stays mapped for reuse. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

/* What a thread takes: its buffer, its stack, and a little to work in. */
static const size_t thread_bytes = (size_t)140 << 20;

static char marker[] = "BGO_RESTARTED=1";
static char one_pthread[] = "OPENBLAS_NUM_THREADS=1";
static char one_openmp_thread[] = "OMP_NUM_THREADS=1";
static char *const loading_variables[] = {marker, one_pthread, one_openmp_thread};

bool address_space_is_limited(void)
{
    struct rlimit space;
    struct rlimit data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

static bool has_room(size_t threads)
{
    const size_t bytes = threads * thread_bytes;
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

_Noreturn static void refuse(const char *message)
{
    write_whole(STDERR_FILENO, text_of(message));
    _exit(STATUS_DATA);
}

static bool is_restarted(char *const *environment)
{
    for (size_t i = 0; i < COUNT_OF(loading_variables); i++)
        if (!environment[i] || strcmp(environment[i], loading_variables[i]) != 0)
            return false;
    return true;
}

/* Only the environment can make OpenBLAS load for one core, and setenv does not work before the
 * libraries have started, so the program starts again with the variables ahead of its own. */
static void restart_if_limited(int argument_count, char **arguments, char **environment)
{
    (void)argument_count;
    if (!address_space_is_limited() || is_restarted(environment))
        return;
    if (!has_room(2))
        refuse("bgo: ulimit -v is too low (or ulimit -d): OpenBLAS reserves 256 MiB; "
               "raise it to 400000 or more\n");
    size_t count = 0;
    while (environment[count])
        count++;
    char **longer = allocate(COUNT_OF(loading_variables) + count + 1, sizeof *longer);
    memcpy(longer, loading_variables, sizeof loading_variables);
    memcpy(longer + COUNT_OF(loading_variables), environment, count * sizeof *longer);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel gives the path. */
    execve((const char *)getauxval(AT_EXECFN), arguments, longer);
    refuse("bgo: cannot restart to keep within ulimit -v or -d; lift the limit\n");
}

typedef void Initialiser(int argument_count, char **arguments, char **environment);
__attribute__((section(".preinit_array"), used)) static Initialiser *const before_libraries =
    restart_if_limited;

void address_space_restore_environment(void)
{
    if (is_restarted(environ))
        environ += COUNT_OF(loading_variables);
}

size_t address_space_admit(size_t threads)
{
    if (!address_space_is_limited())
        return threads;
    if (!has_room(1))
        out_of_memory();
    /* Otherwise malloc reserves 64 MiB for each thread. */
    mallopt(M_ARENA_MAX, 1);
    /* Threads after the first may have a third of what it leaves; the rest is for the data. */
    size_t admitted = 1;
    while (admitted < threads && has_room(1 + 3 * admitted))
        admitted++;
    void **buffers = allocate(admitted, sizeof *buffers);
    for (size_t i = 0; i < admitted; i++)
        buffers[i] = blas_memory_alloc(0);
    for (size_t i = 0; i < admitted; i++)
        blas_memory_free(buffers[i]);
    free(buffers);
    return admitted;
}

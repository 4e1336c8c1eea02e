#include "hardware.h"

#include <csv.h>
#include <err.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/vector.h"
#include "inputs.h"
#include "platform/io.h"
#include "platform/runtime.h"
#include "table/source.h"

enum { TRIES = 20, PIECE = 1 << 16, CHAINS = 192, STEPS = 100000, TASKS = 256 };

static bool start_program(void *job, size_t task, const Worker *worker)
{
    (void)job;
    (void)task;
    (void)worker;
    char name[] = "/bin/true";
    pid_t child = 0;
    return posix_spawn(&child, name, NULL, NULL, (char *[]){name, NULL}, environ) == 0 &&
           waitpid(child, NULL, 0) == child;
}

static bool read_piece(void *job, size_t task, const Worker *worker)
{
    const Source *source = job;
    return read_whole(source->descriptor, task * PIECE, PIECE,
                      scratch_take(worker->scratch, PIECE, 1));
}

static bool split_piece(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Source *source = job;
    struct csv_parser parser;
    csv_init(&parser, 0);
    const size_t parsed =
        csv_parse(&parser, source->spool.head + task * PIECE, PIECE, NULL, NULL, NULL);
    csv_free(&parser);
    return parsed == PIECE;
}

/* The chains are independent, and enough to keep every unit busy. */
VECTORISED static float multiply_and_add(float factor)
{
    float chains[CHAINS];
    for (size_t i = 0; i < CHAINS; i++)
        chains[i] = (float)i;
    for (size_t step = 0; step < STEPS; step++) {
#pragma omp simd
        for (size_t i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * factor + 1;
    }
    float sum = 0;
    for (size_t i = 0; i < CHAINS; i++)
        sum += chains[i];
    return sum;
}

static bool calculate(void *job, size_t task, const Worker *worker)
{
    (void)job;
    (void)worker;
    return multiply_and_add(1 / (float)(task + 2)) > 0;
}

static double least_seconds(const Runtime *runtime, size_t count, Task *task, void *job)
{
    double least = HUGE_VAL;
    for (int i = 0; i < TRIES; i++) {
        const double start = seconds_now();
        if (!run_tasks(runtime, NULL, count, task, job, NULL))
            err(EXIT_FAILURE, "measuring the hardware");
        least = fmin(least, seconds_now() - start);
    }
    return least;
}

void hardware_print(void)
{
    Buffer path = {0};
    Error error;
    input_candidates(NUMBERS, 1000000, &path);
    Source *source = source_open(path.bytes, NULL, &error);
    if (!source || !source_hold(source, &error))
        errx(EXIT_FAILURE, "%s", error.message);
    Runtime *runtime = runtime_new(0, (Monitor){0});
    const size_t pieces = (size_t)source->size / PIECE;
    const double gigabytes = 1e-9 * (double)(pieces * PIECE);
    printf("starting a program      %8.2f ms\n",
           1e3 * least_seconds(runtime, 1, start_program, NULL));
    printf("reading a cached file   %8.2f GB/s\n",
           gigabytes / least_seconds(runtime, pieces, read_piece, source));
    printf("libcsv alone            %8.2f GB/s\n",
           gigabytes / least_seconds(runtime, pieces, split_piece, source));
    printf("single precision        %8.0f GFLOP/s\n",
           2e-9 * CHAINS * STEPS * TASKS / least_seconds(runtime, TASKS, calculate, NULL));
    runtime_free(runtime);
    source_free(source);
    buffer_release(&path);
}

/* Under a limit on memory the program gives the usual answer or refuses; it never hangs. */
#include "base/memory.h"
#include "harness.h"

/* The address sanitizer cannot start under any such limit. */
#ifndef __SANITIZE_ADDRESS__

#define SUGGEST                                                                        \
    "timeout 60 bgo suggest \"$ROOT\"/data/all-results.csv --maximize yield --repeat " \
    "\"$ROOT\"/data/candidates.csv"

static const int megabytes[] = {100, 250, 300, 325, 350, 375, 400, 450, 600, 900, 2000};

TEST_EACH(a_limit_gives_the_usual_answer_or_a_refusal, 2)
{
    const char *usual = output_of(SUGGEST);
    for (size_t i = 0; i < COUNT_OF(megabytes); i++) {
        const Outcome outcome =
            shell("ulimit -%c %d000; OMP_NUM_THREADS=64 OPENBLAS_NUM_THREADS=64 " SUGGEST,
                  _i ? 'd' : 'v', megabytes[i]);
        if (outcome.status == 0 || megabytes[i] >= 400)
            ck_assert_str_eq(outcome.out, usual);
        else
            check_refused(outcome, 1, "ulimit -v", __FILE__, __LINE__);
    }
}

TEST_EACH(threads_whose_stacks_do_not_fit_are_done_without, 4)
{
    static const char *const limits[] = {
        "ulimit -v 2000000; ulimit -s 4000000;", "ulimit -v 2000000; OMP_STACKSIZE='4 g'",
        "ulimit -v 2000000; GOMP_STACKSIZE=4000000", "OMP_STACKSIZE=900000G"};
    ck_assert_str_eq(output_of("%s " SUGGEST " --threads 2", limits[_i]), output_of(SUGGEST));
}

TEST(a_lack_of_open_files_is_named)
{
    static const char run[] =
        "bgo run log.csv --param x=0:1 --maximize y --budget 9 -j 9 -- echo 1";
    assert_refused(1, "too many files are open; raise ulimit -n\n", "prlimit --nofile=7 %s", run);
    output_of("ulimit -n 15; %s", run); /* a job holds none open */
    ck_assert_uint_eq(csv_rows(read_file("log.csv")), 9);
    assert_refused(1, "too many files are open; raise ulimit -n\n",
                   "seq 900000 | prlimit --nofile=4 bgo suggest - --maximize y 3<&-");
}

TEST(no_more_threads_start_than_openblas_has_buffers_for)
{
    ck_assert_str_eq(output_of("ulimit -v 400000000; " SUGGEST " --threads 256"),
                     output_of(SUGGEST));
}

TEST(data_that_outgrows_the_limit_is_refused_once)
{
    output_of("awk 'BEGIN { print \"x,y\"; for (i = 0; i < 15000; i++) "
              "print sin(i) \",\" cos(i) }' > many.csv");
    const Outcome outcome = shell("ulimit -v 450000; timeout 60 bgo suggest many.csv "
                                  "--param x=-1:1 --maximize y --threads 16 -o next.csv");
    check_refused(outcome, 1, "out of memory", __FILE__, __LINE__);
    ck_assert_ptr_eq(strchr(outcome.err, '\n'), strrchr(outcome.err, '\n'));
    ck_assert_str_eq(output_of("ls -A"), "many.csv\n");
}

TEST(under_a_limit_a_command_gets_the_users_environment)
{
    output_of("ulimit -v 1000000; unset OPENBLAS_NUM_THREADS; OMP_NUM_THREADS=7 "
              "bgo run log.csv --param x=0:1 --maximize y --budget 1 -- "
              "sh -c 'env | grep -E \"^(OMP|OPENBLAS)_NUM_THREADS|RESTARTED\" > seen; echo 1'");
    ck_assert_str_eq(read_file("seen"), "OMP_NUM_THREADS=7\n");
}

#endif

/* A ranking depends on what the files mean, and not on how they put it. */
#include "base/memory.h"
#include "synthetic.h"

/* In each, the goal for y comes first and the second form is for its negative. */
static const char *const searches[][2] = {
#define BOTH(rest)                                 \
    {                                              \
        "--maximize y " rest, "--minimize y " rest \
    }
    BOTH("--acq ei"),
    BOTH("--acq pi --kernel rbf"),
    BOTH("--acq ucb --kernel matern32"),
    BOTH("--acq pes"),
    BOTH("--acq mes"),
    BOTH("--acq kg"),
    BOTH("--acq thompson"),
    BOTH("--acq aei"),
    BOTH("--acq eqi"),
    BOTH("--acq rei"),
    BOTH("--acq mean"),
    BOTH("--acq std"),
    BOTH("--model tpe"),
    BOTH("--model tpe --independent --acq pi"),
    BOTH("--model tpe --acq ucb"),
    BOTH("--minimize z"),
    BOTH("--minimize z --model tpe"),
    BOTH("--minimize z --weights 2,1"),
    BOTH("--match z=0.5"),
    BOTH("--require 'z < 0.6'"),
    {"--match y=0", "--match y=0"},
    {"--boundary y=0", "--boundary y=0"},
};

static const char settings[] = "kind = i % 3 == 0 ? \"red\" : i % 3 == 1 ? \"green\" : \"blue\"; ";

static void write_campaign(unsigned seed)
{
    write_table(
        "runs.csv", "a,b,kind,y,z", 22, seed,
        formatted("%s y = sin(5 * u) * cos(3 * v) + i %% 3 / 4 + w / 10; z = u * v + w / 9; "
                  "if (i < 2) y = z = i ? \"failed\" : \"running\"; print u, v, kind, y, z",
                  settings));
    write_table("pool.csv", "a,b,kind,name", 1500, seed + 100,
                formatted("%s print u, v, kind, \"c\" i", settings));
}

static const char *picks(const char *files, const char *options)
{
    const char *line = formatted("bgo suggest %s --features a,b,kind %s", files, options);
    return formatted("%s/ %s", csv_column(output_of("%s --top 5", line), "name"),
                     csv_column(output_of("%s --batch 3", line), "name"));
}

static void rewrite(const char *statement, const char *target)
{
    output_of("for f in runs pool; do LC_ALL=C awk -F, -v OFS=, -v CONVFMT=%%.15g -v OFMT=%%.15g "
              "'NR > 1 { %s; if (NF == 5 && $4 !~ /^[fr]/) $4 = %s } 1' $f.csv > $f-2.csv; done",
              statement, target);
}

TEST_EACH(order_units_and_direction_do_not_change_the_ranking, COUNT_OF(searches))
{
    const char *options = searches[_i][0];
    const char *rewritten = "runs-2.csv pool-2.csv";
    write_campaign((unsigned)_i);
    const char *expected = picks("runs.csv pool.csv", options);

    output_of("for f in runs pool; do { head -1 $f.csv; tail -n +2 $f.csv | sort -r; } | "
              "awk -F, -v OFS=, '{ first = $1; $1 = $3; $3 = $4; $4 = first } 1' > $f-2.csv; done");
    ck_assert_str_eq(picks(rewritten, options), expected);

    rewrite("$1 = $1 * 1.8 + 32; $2 = $2 / 1000",
            strstr(options, "y=0") ? "$4 * 70" : "$4 * 70 - 900");
    ck_assert_str_eq(picks(rewritten, options), expected);

    rewrite("", "-$4");
    ck_assert_str_eq(picks(rewritten, searches[_i][1]), expected);
}

TEST_EACH(threads_do_not_change_a_byte, COUNT_OF(searches))
{
    write_campaign((unsigned)_i);
    write_table("pool.csv", "a,b,kind", 6000, 7, formatted("%s print u, v, kind", settings));
    const char *line = formatted("bgo suggest runs.csv pool.csv --features a,b,kind %s %s",
                                 searches[_i][0], _i % 2 ? "--batch 3" : "--top 12");
    ck_assert_str_eq(output_of("%s --threads 1", line), output_of("%s --threads 3", line));
}

TEST_EACH(ties_and_first_designs_do_not_follow_the_file, 3)
{
    static const char *const samples[] = {"a,kind,y\n", "a,kind,y\n0,p,1\n1,q,1\n2,r,1\n",
                                          "a,kind,y\n0,p,1\n1,q,5\n2,r,3\n"};
    write_file("runs.csv", samples[_i]);
    write_table("pool.csv", "a,kind", 90, 0, "print i % 3, \"k\" int(i / 3)");
    output_of("{ head -1 pool.csv; tail -n +2 pool.csv | sort -r; } > reversed.csv");
    const char *ranking = output_of("bgo suggest runs.csv pool.csv --maximize y");
    ck_assert_str_eq(output_of("bgo suggest runs.csv reversed.csv --maximize y"), ranking);
    ck_assert(!strstr(csv_column(ranking, "kind"), "k0 k1 k2 "));
}

TEST_EACH(scores_that_underflow_still_rank, 3)
{
    static const char *const goals[] = {"--maximize y --best 1000",
                                        "--maximize y --acq pi --xi 1000",
                                        "--maximize y --acq mean --require 'y > 1000'"};
    write_table("runs.csv", "a,y", 6, 0, "print i, i + u / 10");
    write_table("pool.csv", "a", 30, 0, "print 5 + (i * 7 % 30 + 1) / 20");
    const char *ranking = output_of("bgo suggest runs.csv pool.csv %s --all", goals[_i]);
    for (size_t row = 1; row < 30; row++)
        ck_assert_double_lt(csv_number(ranking, row, "a"), csv_number(ranking, row - 1, "a"));
}

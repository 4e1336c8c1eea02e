#include "cli/command.h"
#include "harness.h"

TEST(a_mistyped_command_gets_the_nearest)
{
    assert_refused(2, "did you mean \"suggest\"?", "bgo sugest");
}

TEST(a_mistyped_option_gets_the_nearest)
{
    assert_refused(2, "did you mean --maximize?", "bgo suggest runs.csv --maximise yield");
}

static const struct {
    const char *arguments, *message;
} mistakes[] = {
    {"", "a command is missing"},
    {"--verison", "did you mean --version?"},
    {"suggest --maximize y", "a file is missing"},
    {"suggest a b c --maximize y", "\"c\" is one argument too many"},
    {"suggest a", "--maximize COL, --minimize COL or --match"},
    {"suggest a --maximize", "--maximize needs a value: COL"},
    {"suggest a --maximize y --all=3", "--all takes no value"},
    {"suggest a --maximize y --top 0", "--top: 0 is less than 1"},
    {"suggest a --maximize y --top 2.5", "\"2.5\" is not a whole number"},
    {"suggest a --maximize y --noise 5%", "\"5%\" is not a plain number"},
    {"suggest a --maximize y --top 3 --batch 3", "give --top or --batch, not both"},
    {"suggest a --maximize y --noise 1 --noise-column sd", "--noise or --noise-column, not both"},
    {"suggest a --maximize y --same x", "add --batch N"},
    {"suggest a --maximize y --acq thomson", "did you mean \"thompson\"?"},
    {"suggest a --maximize y -o ''", "--output: the value is empty"},
    {"backtest a --maximize y --compare modle=gp", "did you mean \"model\"?"},
};

TEST_EACH(bad_usage_is_refused_before_any_file_is_read, COUNT_OF(mistakes))
{
    assert_refused(2, mistakes[_i].message, "bgo %s", mistakes[_i].arguments);
}

TEST(options_may_stand_anywhere)
{
    output_of("cp \"$ROOT\"/data/plan.csv ./-plan.csv");
    ck_assert_str_eq(output_of("bgo --top=2 suggest --maximize yield -- -plan.csv"),
                     output_of("bgo suggest ./-plan.csv --top 2 --maximize yield"));
}

TEST(help_leads_with_examples)
{
    for (size_t i = 0; commands[i]; i++) {
        const char *help = output_of("bgo %s --help", commands[i]->name);
        ck_assert(text_starts_with(text_of(help), "Examples:\n"));
        ck_assert_str_eq(output_of("bgo help %s", commands[i]->name), help);
        assert_contains(output_of("bgo --help"), commands[i]->summary);
    }
}

static const char *completions(const char *before, const char *word)
{
    return output_of("bgo --completion > completion && bash -c '. ./completion; "
                     "COMP_WORDS=(%s \"%s\"); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                     "_bgo bgo \"%s\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"'",
                     before, word, word);
}

TEST(bash_completes_commands_options_and_choices)
{
    ck_assert_str_eq(completions("bgo", "su"), "suggest\n");
    ck_assert_str_eq(completions("bgo suggest", "--max"), "--maximize\n");
    ck_assert_str_eq(completions("bgo backtest a.csv --model", ""), "gp tpe\n");
    ck_assert_str_eq(completions("bgo suggest", "ru"), "\n");
}

/* The address sanitizer cannot start under any such limit. */
#ifndef __SANITIZE_ADDRESS__
TEST(too_little_address_space_is_an_error_and_not_a_hang)
{
    assert_refused(1, "ulimit -v is too low", "ulimit -v 250000; timeout 60 bgo --version");
    assert_contains(output_of("ulimit -v 450000; OMP_NUM_THREADS=1 timeout 60 "
                              "bgo suggest \"$ROOT\"/data/plan.csv --maximize yield"),
                    "rank,");
}
#endif

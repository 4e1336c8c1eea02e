/* Holds the README and the man pages against the program. */
#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

#include "cli/command.h"
#include "harness.h"

/* A page's source without the escapes that the examples and the options' names need. */
static const char *source_of(const char *path)
{
    return output_of("sed 's/\\\\&//g; s/\\\\-/-/g; s/Fl Fl /Fl -/g; s/\\\\(aq/\\x27/g; "
                     "s/\\\\(dq/\"/g; s/\\\\(ga/`/g; s/\\\\e/\\\\/g' '%s'",
                     path);
}

static bool mentions(const char *page, const char *option)
{
    const char *macro = formatted("Fl -%s", option);
    for (const char *at = page; (at = strstr(at, macro)); at++)
        if (isspace((unsigned char)at[strlen(macro)]))
            return true;
    return false;
}

static void check_options(const Command *command, const char *own, const char *shared)
{
    const OptionList options = options_of(command->bit);
    for (size_t i = 0; i < options.count; i++)
        ck_assert_msg(mentions(own, options.names[i]) || mentions(shared, options.names[i]),
                      "--%s of %s is not in the manual", options.names[i], command->name);
}

TEST(every_option_is_in_the_manual)
{
    const char *shared = source_of(formatted("%s/man/bgo.1", getenv("ROOT")));
    for (size_t i = 0; commands[i]; i++) {
        const char *path = formatted("%s/man/bgo-%s.1", getenv("ROOT"), commands[i]->name);
        check_options(commands[i], source_of(path), shared);
    }
}

TEST(every_choice_is_in_the_manual)
{
    const char *pages = output_of("cat \"$ROOT\"/man/bgo.1 \"$ROOT\"/man/bgo-suggest.1 |"
                                  "grep '^.It.* Cm ' | tr '\\n' ' '");
    const OptionList options = options_of(FOR_SUGGEST);
    for (const Option *option = options.items; option < options.items + options.count; option++)
        for (size_t j = 0; option->choice && option->choice(j); j++)
            assert_contains(pages, formatted(" %s ", option->choice(j)));
}

/* An example starts with "$ ", and goes on past any line that ends in a backslash. */
static size_t run_examples(const char *path)
{
    size_t count = 0;
    output_of("rm -rf ./* && cp -R \"$ROOT\"/data/. .");
    for (const char *line = source_of(path); *line;) {
        line += strspn(line, " ");
        const char *end = strchrnul(line, '\n');
        while (*end && end > line && end[-1] == '\\')
            end = strchrnul(end + 1, '\n');
        const Text text = {line, (size_t)(end - line)};
        line = end + (*end != '\0');
        if (!text_starts_with(text, "$ ") || text_starts_with(text, "$ make "))
            continue;
        const char *example = keep(text_copy(text_after(text, 2)));
        const Outcome outcome = shell("%s", example);
        ck_assert_msg(outcome.status == 0, "%s: %s: %.1000s", path, example, outcome.err);
        count++;
    }
    return count;
}

TEST(the_readmes_examples_run)
{
    ck_assert_uint_gt(run_examples(formatted("%s/README", getenv("ROOT"))), 0);
}

TEST(the_man_pages_examples_run)
{
    glob_t pages;
    ck_assert_int_eq(glob(formatted("%s/man/*.[157]", getenv("ROOT")), 0, NULL, &pages), 0);
    size_t count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        count += run_examples(pages.gl_pathv[i]);
    ck_assert_uint_ge(count, pages.gl_pathc);
    globfree(&pages);
}

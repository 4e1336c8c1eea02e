/* What `make install` and `make dist` leave behind. */
#include "harness.h"

/* Takes the program under test as it is, whichever build it came from. */
#define MAKE                                                                  \
    "unset MAKEFLAGS MAKELEVEL; mkdir -p out; cp \"$(command -v bgo)\" out; " \
    "make -s -C \"$ROOT\" BUILD=\"$PWD/out\" -o \"$PWD/out/bgo\" "

TEST(an_installed_copy_runs_its_examples_and_uninstalls)
{
    output_of(MAKE "install DESTDIR=\"$PWD/a stage\" prefix=/usr");
    output_of("cd 'a stage/usr/share' && test -s bash-completion/completions/bgo && "
              "test -s man/man1/bgo-suggest.1 && test -s man/man5/bgo.5");
    const char *next = output_of("cd 'a stage/usr/share/doc/bgo/examples' && "
                                 "../../../../bin/bgo suggest plan.csv --maximize yield");
    ck_assert_uint_eq(csv_rows(next), 10);
    output_of(MAKE "uninstall DESTDIR=\"$PWD/a stage\" prefix=/usr");
    ck_assert_str_eq(output_of("find 'a stage' -type f"), "");
}

TEST(the_tarball_is_whole_and_can_make_itself_again)
{
    output_of(MAKE "dist");
    output_of(
        "unset MAKEFLAGS MAKELEVEL; tar -xzf out/bgo-" BGO_VERSION ".tar.gz && "
        "cd bgo-" BGO_VERSION " && make -s dist && "
        "for part in src tests data man; do diff -r -x '*~' $part \"$ROOT\"/$part || exit; done");
    ck_assert_str_eq(output_of("tar -tzf out/*.tar.gz"),
                     output_of("tar -tzf bgo-*/build/*.tar.gz"));
}

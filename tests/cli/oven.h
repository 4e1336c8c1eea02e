/* A small campaign for tests of files and columns. */
#ifndef BGO_TESTS_CLI_OVEN_H
#define BGO_TESTS_CLI_OVEN_H

#include "base/memory.h"
#include "harness.h"

#define SUGGEST "bgo suggest s.csv c.csv --maximize gloss"
#define SUGGEST_SHEET "bgo suggest sheet.csv --maximize gloss"

enum { UNTRIED = 24 };

/* Writes 6 samples to s.csv, 30 candidates to c.csv, and both as one to sheet.csv. */
static inline void write_oven_files(void)
{
    write_file("s.csv", "heat,time,gas,gloss\n"
                        "100,0.5,air,12.5\n120,2,argon,40.25\n140,1,air,61\n"
                        "160,0.5,argon,48.5\n180,2,air,20.75\n140,2,argon,66\n");
    output_of("{ echo heat,time,gas; for h in 100 120 140 160 180; do for t in 0.5 1 2; do "
              "echo $h,$t,air; echo $h,$t,argon; done; done; } > c.csv;"
              "awk -F, 'NR == FNR { y[$1 FS $2 FS $3] = $4; next } { print $0 FS y[$0] }' "
              "s.csv c.csv > sheet.csv");
}

/* Passes a file through a shell filter. */
static inline void rewrite(const char *path, const char *filter)
{
    output_of("(%s) < %s > new && mv new %s", filter, path, path);
}

/* A command's predictions, whatever columns it carries through and however it spells them. */
static inline const char *predictions_of(const char *command)
{
    const char *found = output_of("%s --all --format json > all.json &&"
                                  "sed -n 's/.*mean\": \\([^,]*\\), \"[a-z_]*std\": /\\1 /p' "
                                  "all.json | sed 's/\"[a-z_]*\"://'",
                                  command);
    ck_assert_str_ne(found, "");
    return found;
}

#endif

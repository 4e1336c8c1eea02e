/* Files as people save them. */
#include "cli/oven.h"

static const char *const harmless[] = {
    "tr , ';'",
    "tr ,. ';,'",
    "tr , '\\t'",
    "tr ,. '\\t,'",
    "sed 's/\\([0-9]*\\)\\.\\([0-9]*\\)/\"\\1,\\2\"/g'",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "head -c -1",
    "printf '\\357\\273\\277'; cat",
    "cat; printf '\\032'",
    "sed 's/[^,]*/\"&\"/g'",
    "sed 's/,/ , /g'",
    "sed G",
    "sed 's/$/,,/; 3i ,,,,'",
    "sed 's/^/,/'",
    "echo 'sep=;'; tr , ';'",
    "echo 'Oven trial 4'; echo; cat",
    "echo 'Oven 4, gloss, March, lab 2, Ann'; cat",
    "echo 'Target:,gloss'; echo 'Date:,2024'; cat",
    "echo 'Settings,,,Result'; cat",
    "seq -f '# channel %g: off' 90; cat",
    "sed '4i # second day'",
    "sed '1h; 4G'",
    "sed '1{h;s/^/\\xEF\\xBB\\xBF/;x}; 4G'",
    "sed '1s/.*/\\U&/'",
    "awk -F, -v OFS=, '{ first = $1; $1 = $3; $3 = first; print }'",
    "awk '{ print (NR > 1 ? NR - 2 : \"\") \",\" $0 }'",
    "awk '{ print (NR > 1 ? NR : \"...1\") \",\" $0 }'",
    "sed '1s/$/,notes/'",
    "sed '1s/$/,notes/; 2s/$/,4\" tray/; 3s/$/,\"two\\nlines, \"\"quoted\"\"\"/'",
    "sed '2,$s/^\\([0-9]*\\)/\\1.0/; s/0\\.5,/5E-01,/'",
    "sed '2,$s/^[0-9]*/&%/'",
};

TEST_EACH(the_way_a_file_is_saved_changes_nothing, COUNT_OF(harmless))
{
    write_oven_files();
    const char *clean = predictions_of(SUGGEST);
    rewrite("s.csv", harmless[_i]);
    ck_assert_str_eq(predictions_of(SUGGEST), clean);
    rewrite("c.csv", harmless[_i]);
    ck_assert_str_eq(predictions_of(SUGGEST), clean);
    rewrite("sheet.csv", harmless[_i]);
    ck_assert_str_eq(predictions_of(SUGGEST_SHEET), clean);
}

static const struct {
    const char *file, *filter, *message;
} faults[] = {
    {"s.csv", "sed 3s/120/12O/", "bgo: s.csv:3: column \"heat\": \"12O\" is not a number; correct"},
    {"c.csv", "sed 9s/^120//", "c.csv:9: column \"heat\": an empty cell is not a number; fill"},
    {"s.csv", "sed '2s/12.5/<0.1/'", "s.csv:2: column \"gloss\": \"<0.1\" is not a result"},
    {"s.csv", "sed '2s/12.5/#DIV\\/0!/'", "\"#DIV/0!\" is not a result"},
    {"s.csv", "sed '2s/12.5/12,5/'", "s.csv:2: the row has 5 cells but the header has 4"},
    {"s.csv", "sed '2s/12.5/\"1,250\"/'", "\"1,250\" could be a decimal or have a thousands"},
    {"s.csv", "sed '2s/12.5/12%/; 3s/40.25/0.4/'", "s.csv:3: column \"gloss\": \"0.4\" could be a"},
    {"s.csv", "sed '3s/argon/\"argon/'", "s.csv:3: a quote opens here and never closes"},
    {"s.csv", "sed '3s/argon/\"/; 5s/argon/\"/'", "opens a quote that takes in the rows below"},
    {"s.csv", "sed '3s/argon/\"dry\" air/'", "s.csv:3: a quote opens here, and text follows"},
    {"s.csv", "sed '3s/argon/Argon/'", "\"Argon\" is nearly \"argon\" in c.csv:3"},
    {"s.csv", "sed '1a C,h,,%'", "s.csv:2: column \"heat\": \"C\" is not a number; delete the row"},
    {"c.csv", "cat; echo Exported today", "c.csv:32: column \"heat\": \"Exported today\" is not"},
    {"c.csv", "cat; printf 200,1", "c.csv:32: column \"gas\": an empty cell is in no other row"},
    {"s.csv", "cat; echo 840,8,Total,249", "s.csv:8: column \"gas\": \"Total\" marks a row that"},
    {"s.csv", "cat; echo 140,1.33,Mean:,41.5; echo 28,0.8,SD,22",
     "s.csv:8: column \"gas\": \"Mean"},
    {"s.csv", "sed 1s/time/heat/", "s.csv: two columns are named \"heat\""},
    {"s.csv", "sed 1d", "(the first line must name the columns)"},
    {"s.csv", "tr , ' '", "(cells must be separated by commas, semicolons or tabs)"},
    {"s.csv", "true", "s.csv: the file is empty"},
    {"s.csv", "sed '4s/air/a\\x00r/'", "s.csv:4: there is a NUL byte"},
    {"s.csv", "printf 'PK\\003\\004'", "s.csv: this is a workbook"},
    {"s.csv", "gzip", "s.csv: this is compressed"},
    {"s.csv", "iconv -t UTF-16", "s.csv: this is UTF-16 text"},
    {"c.csv", "cat; head -c 3000000 /dev/zero | tr '\\0' x", "c.csv:32: the row is longer than"},
};

TEST_EACH(a_fault_is_named_and_the_old_output_kept, COUNT_OF(faults))
{
    write_oven_files();
    write_file("out.csv", "last week\n");
    rewrite(faults[_i].file, faults[_i].filter);
    assert_refused(1, faults[_i].message, SUGGEST " -o out.csv");
    ck_assert_str_eq(read_file("out.csv"), "last week\n");
}

TEST(a_sum_or_a_note_among_labels_is_no_experiment)
{
    write_file("s.csv", "acid,base,gloss\nA,x,1\nB,y,2\nC,x,4\n,,7\n");
    write_file("c.csv", "acid,base\nA,y\nB,x\nC,y\n");
    assert_refused(1, "s.csv:5: column \"acid\": an empty cell is in no other row", SUGGEST);
    rewrite("s.csv", "sed 5d");
    rewrite("c.csv", "cat; echo checked twice,");
    assert_refused(1, "c.csv:5: column \"base\"", SUGGEST);
}

TEST(mean_and_sum_can_be_labels)
{
    write_file("s.csv", "pooling,depth,gloss\nmax,2,5\nmax,4,7\nsum,6,3\nmean,4,9\n");
    write_file("c.csv", "pooling,depth\nmax,2\nmax,6\nmean,2\nmean,6\nsum,2\nsum,4\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 5);
}

TEST(thousands_are_settled_by_the_file_or_the_user)
{
    write_file("c.csv", "x\n1000\n1500\n2000\n2500\n");
    write_file("s.csv", "x;gloss\n1.000;1,5\n2.000,0;2,5\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 2);
    write_file("s.csv", "x,gloss\n\"1,000\",1\n\"2,000\",2\n");
    assert_refused(1, "--decimal point", SUGGEST);
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --decimal point")), 2);
}

TEST(bytes_pass_through_and_other_encodings_are_named)
{
    write_oven_files();
    const char *clean = predictions_of(SUGGEST);
    output_of("sed -i '1s/heat/heat \\xB0C/' s.csv c.csv");
    assert_contains(output_of(SUGGEST), "rank,heat \xB0\x43,");
    assert_refused(1, "JSON needs UTF-8", SUGGEST " --format json");
    assert_contains(output_of(SUGGEST " --format json --encoding windows-1252"), "\"heat °C\"");
    rewrite("s.csv", "iconv -f latin1 -t UTF-16");
    rewrite("c.csv", "iconv -f latin1 -t UTF-16");
    ck_assert_str_eq(predictions_of(SUGGEST " --encoding UTF-16"), clean);
    assert_refused(2, "--encoding: unknown name \"morse\"", SUGGEST " --encoding morse");
}

TEST(either_file_may_be_a_pipe)
{
    write_oven_files();
    const char *clean = output_of(SUGGEST);
    ck_assert_str_eq(output_of("cat s.csv | bgo suggest - c.csv --maximize gloss"), clean);
    ck_assert_str_eq(output_of("cat c.csv | bgo suggest s.csv /dev/stdin --maximize gloss"), clean);
    assert_refused(2, "only one file can be standard input", "bgo suggest - - --maximize gloss");
    assert_refused(1, "bgo: no.csv: No such file", "bgo suggest no.csv --maximize gloss");
}

TEST(a_stream_that_is_no_table_is_refused_before_its_end)
{
    write_oven_files();
    static const char *const cases[][2] = {
        {"bgo suggest /dev/zero", "/dev/zero: there is a NUL byte"},
        {"bgo suggest /dev/zero --encoding UTF-16", "/dev/zero: there is a NUL byte"},
        {"bgo suggest s.csv --space /dev/zero", "/dev/zero: there is a NUL byte"},
        {"bgo run log.csv - --budget 1 < /dev/zero", "standard input: there is a NUL byte"},
        {"gzip < /dev/zero | bgo suggest -", "this is compressed"},
        {"tr '\\0' x < /dev/zero | bgo suggest -", "a row is longer than the limit"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(1, cases[i][1], "export TMPDIR=missing; %s --maximize gloss %s", cases[i][0],
                       strstr(cases[i][0], " run ") ? "-- true" : "");
}

TEST(a_large_pipe_is_spooled_and_leaves_nothing_behind)
{
    write_file("s.csv", "x,gloss\n1,1\n150000,5\n300000,2\n");
    output_of("mkdir spool; { echo x; seq -f %%g.25 300000; } > c.csv");
    const char *piped = "bgo suggest s.csv - --maximize gloss < c.csv";
    ck_assert_str_eq(output_of("TMPDIR=spool %s; ls -A spool", piped), output_of(SUGGEST));
    assert_refused(1, "set TMPDIR to a folder with room", "TMPDIR=missing %s", piped);
}

TEST(a_repeated_header_with_a_bom_is_no_header_below_a_title)
{
    write_file("s.csv", "x,y,note\n1,7,\n2,8,\n\xEF\xBB\xBFx,y,note\n3,1,\n");
    write_file("plain.csv", "x,y,note\n1,7,\n2,8,\n3,1,\n");
    ck_assert_str_eq(output_of("bgo suggest s.csv --param x=0:5:1 --maximize y | tail -n +2"),
                     output_of("bgo suggest plain.csv --param x=0:5:1 --maximize y | tail -n +2"));
}

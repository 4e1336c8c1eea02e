/* Formats, the output file, and what goes to a terminal. */
#include "cli/oven.h"

TEST(csv_opens_where_the_candidates_did)
{
    write_oven_files();
    const char *expected = output_of("printf '\\357\\273\\277'; " SUGGEST " | tr ,. ';,'");
    rewrite("c.csv", "printf '\\357\\273\\277'; tr ,. ';,'");
    ck_assert_str_eq(output_of(SUGGEST), expected);
}

TEST(each_format_holds_the_cells_as_typed)
{
    write_file("s.csv", "x,gloss\n1,1\n");
    write_file("c.csv", "x,lot,remark\n2.50,007,\"a, \"\"b\"\"\"\n");
    ck_assert_str_eq(output_of(SUGGEST),
                     "rank,x,lot,remark,mean,std,score\n1,2.50,007,\"a, \"\"b\"\"\",,,\n");
    ck_assert_str_eq(output_of(SUGGEST " --format tsv"), "rank\tx\tlot\tremark\tmean\tstd\tscore\n"
                                                         "1\t2.50\t007\t\"a, \"\"b\"\"\"\t\t\t\n");
    ck_assert_str_eq(output_of(SUGGEST " --format json"),
                     "[\n  {\"rank\": 1, \"x\": 2.50, \"lot\": \"007\", \"remark\": "
                     "\"a, \\\"b\\\"\", \"mean\": null, \"std\": null, \"score\": null}\n]\n");
    ck_assert_str_eq(output_of(SUGGEST " --format table"),
                     "rank     x  lot  remark  mean  std  score\n   1  2.50  007  a, \"b\"\n");
}

TEST(a_formula_stays_text_and_reads_back_as_the_same_label)
{
    write_file("s.csv", "group,x,gloss\n=1+1,1,1\n");
    write_file("c.csv", "group,x\n=1+1,1\n=1+1,-5\n-OH,-5\n");
    const char *plate = output_of(SUGGEST " | tee plate.csv");
    assert_contains(plate, ",'=1+1,-5,");
    assert_contains(plate, ",'-OH,-5,");
    output_of("cut -d, -f2,3 plate.csv | sed '1d; s/$/,2/' >> s.csv");
    assert_refused(3, "nothing left to run", SUGGEST);
}

TEST(with_nothing_left_the_old_plate_becomes_a_header)
{
    write_oven_files();
    output_of(SUGGEST " -o plate.csv");
    assert_refused(3, "nothing left worth running", SUGGEST " --stop-below 1000 -o plate.csv");
    ck_assert_str_eq(read_file("plate.csv"), "rank,heat,time,gas,mean,std,score\n");
    ck_assert_str_eq(shell(SUGGEST " --where 'heat < 0' --format json").out, "[]\n");
    assert_refused(3, "s.csv has no row with an empty \"gloss\"",
                   "bgo suggest s.csv --maximize gloss");
}

TEST(an_input_is_never_the_output)
{
    write_oven_files();
    const char *samples = read_file("s.csv");
    output_of("ln -s s.csv soft; ln s.csv hard; echo gas,mass > gases.csv");
    assert_refused(2, "./c.csv is one of the inputs", SUGGEST " -o ./c.csv");
    assert_refused(2, "one of the inputs", SUGGEST " -o soft");
    assert_refused(2, "one of the inputs", SUGGEST " -o hard");
    assert_refused(2, "one of the inputs", SUGGEST " --descriptors gas=gases.csv -o gases.csv");
    assert_refused(2, "one of the inputs", "bgo suggest - c.csv --maximize gloss -o s.csv < s.csv");
    ck_assert_str_eq(read_file("s.csv"), samples);
}

TEST(a_link_stays_a_link_and_permissions_stay_as_they_were)
{
    write_oven_files();
    output_of("mkdir far; ln -s plate.csv far/next; ln -s far/next link; ln -s loop loop");
    output_of(SUGGEST " -o link && chmod 640 far/plate.csv && " SUGGEST " -o link && test -L link");
    ck_assert_str_eq(read_file("far/plate.csv"), output_of(SUGGEST));
    ck_assert_str_eq(output_of("stat -c %%a far/plate.csv; ls -A far"), "640\nnext\nplate.csv\n");
    assert_refused(1, "loop: cannot write", SUGGEST " -o loop");
}

TEST(a_failed_write_is_an_error_and_leaves_no_trace)
{
    write_oven_files();
    assert_refused(1, "standard output: cannot write: No space left", SUGGEST " > /dev/full");
    assert_refused(1, "/dev/full: cannot write: No space left", SUGGEST " -o /dev/full");
    assert_refused(1, "no/x.csv: cannot write: No such file", SUGGEST " -o no/x.csv");
    output_of("mkdir out; echo old > out/plate.json");
    assert_refused(1, "File too large",
                   "ulimit -f 2; " SUGGEST " --all --format json -o out/plate.json");
    ck_assert_str_eq(output_of("ls -A out; cat out/*"), "plate.json\nold\n");
}

TEST(a_closed_pipe_ends_quietly)
{
    write_file("s.csv", "x,gloss\n1,1\n9000,5\n20000,2\n");
    output_of("{ echo x; seq 20000; } > c.csv");
    output_of("{ " SUGGEST " --all; echo $? > status; } | head -1");
    ck_assert_str_eq(read_file("status"), "0\n");
}

TEST(a_terminal_gets_a_table_and_a_summary_but_no_escapes)
{
    write_oven_files();
    output_of("sed -i 's/argon/ar\\x1B[2Jgon/; s/gas/g\\x1Bas/' s.csv c.csv");
    const char *screen = output_of("script -qec '" SUGGEST " --all' /dev/null");
    assert_contains(screen,
                    "best        gloss 66 at heat 140, time 2, g\\x1bas ar\\x1b[2Jgon (s.csv:7)");
    assert_contains(screen, "rank  heat  time  g\\x1bas");
    ck_assert_ptr_null(strchr(screen, '\x1B'));
}

TEST(the_summary_shortens_a_long_setting)
{
    write_file("s.csv", "h,g,f,e,d,c,b,a,gloss\n1,2,3,1,2,3,1,2,5\n2,3,1,3,1,2,3,3,9\n"
                        "3,1,2,2,3,1,2,1,7\n1,1,1,2,2,2,3,3,4\n3,3,2,1,1,3,2,2,\n");
    assert_contains(output_of("bgo suggest s.csv --maximize gloss -v 2>&1"),
                    "gloss 9 at h 2, g 3, f 1, e 3, d 1, c 2 and 2 more (s.csv:3)");
}

/* Which rows are samples and candidates, and which columns are features. */
#include "cli/oven.h"

static const char *summary_of(const char *command)
{
    const Outcome outcome = shell("%s -v", command);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    return outcome.err;
}

/* Adds a first column, whose cells are an awk expression. */
static void add_column(const char *path, const char *name, const char *cell)
{
    rewrite(path, formatted("awk -F, '{ print (NR == 1 ? \"%s\" : %s) FS $0 }'", name, cell));
}

TEST(each_kind_of_result_is_counted)
{
    write_oven_files();
    rewrite("s.csv", "cat; printf '%s\\n' 100,1,air, 100,2,air,NA 120,1,air,#N/A 120,2,air,running "
                     "160,1,air,Pending 160,2,air,failed 180,1,air,NaN 140,1,air,59");
    const Outcome outcome = shell(SUGGEST " --all -v");
    assert_contains(outcome.err, "7 measured, 5 running, 2 failed");
    assert_contains(outcome.err, "warning: s.csv:14: column \"gloss\": \"NaN\" counts as a failed");
    ck_assert_uint_eq(csv_rows(outcome.out), UNTRIED - 7);
    ck_assert_uint_eq(csv_rows(shell(SUGGEST " --all --repeat").out), UNTRIED - 1);
}

TEST(in_one_sheet_na_is_a_candidate_and_running_is_not)
{
    write_oven_files();
    rewrite("sheet.csv", "sed '3s/$/running/; s/,$/,NA/'");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST_SHEET " --all")), UNTRIED - 1);
}

TEST(two_results_give_a_design_and_three_a_model)
{
    write_oven_files();
    rewrite("s.csv", "head -4");
    ck_assert_double_gt(csv_number(output_of(SUGGEST), 0, "std"), 0);
    rewrite("s.csv", "head -3");
    assert_contains(output_of(SUGGEST " --top 1"), ",,,\n");
}

static const struct {
    const char *name, *cell, *reason;
} bookkeeping[] = {
    {"id", "NR + 100", "named like an id"},
    {"RunOrder", "NR * 7 % 31", "named like a run"},
    {"Rep", "NR % 3", "named like a run, a replicate"},
    {"well", "\"B\" NR % 4", "named like a run, a replicate or a well"},
    {"when", "\"2026-03-0\" NR % 4 + 1", "dates"},
    {"Date", "45000 + NR % 4", "dates"},
    {"code", "\"E\" NR", "never the same"},
    {"tag", "$1 $2 $3", "never the same"},
    {"notes", "NR % 3 ? \"fine\" : \"cloudy\"", "named like notes"},
    {"status", "$4 == \"\" ? \"to do\" : \"done\"", "named like notes"},
    {"haze", "$4 == \"\" ? \"\" : $4 / 2", "not given by the candidates"},
    {"haze", "$4 == \"\" ? \"-\" : $4 / 2", "not given by the candidates"},
    {"haze", "$4 == \"\" ? \"nan\" : $4 / 2", "not given by the candidates"},
    {"haze", "$4 == \"\" ? \"#DIV/0!\" : $4 / 2", "not given by the candidates"},
    {"oven", "\"big\"", "always the same"},
};

TEST_EACH(bookkeeping_is_carried_and_not_modelled, COUNT_OF(bookkeeping))
{
    write_oven_files();
    const char *clean = predictions_of(SUGGEST);
    for (const char *const *file = (const char *[]){"s.csv", "c.csv", "sheet.csv", NULL}; *file;
         file++)
        add_column(*file, bookkeeping[_i].name, bookkeeping[_i].cell);
    ck_assert_str_eq(predictions_of(SUGGEST), clean);
    ck_assert_str_eq(predictions_of(SUGGEST_SHEET), clean);
    assert_contains(output_of(SUGGEST), formatted("rank,%s,heat,", bookkeeping[_i].name));
    assert_contains(summary_of(SUGGEST),
                    formatted(" %s: %s", bookkeeping[_i].name, bookkeeping[_i].reason));
}

TEST(replicates_may_share_a_name)
{
    write_oven_files();
    rewrite("s.csv", "cat; echo 140,1,air,58");
    const char *clean = predictions_of(SUGGEST);
    add_column("s.csv", "tag", "$1 $2 $3");
    add_column("c.csv", "tag", "$1 $2 $3");
    ck_assert_str_eq(predictions_of(SUGGEST), clean);
}

TEST(a_running_number_with_another_name_must_be_settled)
{
    write_oven_files();
    const char *clean = predictions_of(SUGGEST);
    rewrite("c.csv", "cat; echo 100,1,air");
    add_column("s.csv", "k", "NR");
    add_column("c.csv", "k", "NR");
    assert_refused(1, "\"k\" is like a running number. Add --ignore 'k'", SUGGEST);
    ck_assert_str_eq(predictions_of(SUGGEST " --ignore k"), clean);
    assert_contains(summary_of(SUGGEST " --features k,heat"), "heat (100 to 180), k (2 to 32): ");
}

TEST(a_name_that_tells_candidates_apart_is_asked_about)
{
    write_file("s.csv", "dye,mass,gloss\nred,10,1\nblue,20,2\ngreen,30,3\n");
    write_file("c.csv", "dye,mass\nteal,20\npink,40\nplum,40\n");
    assert_refused(1, "\"dye\" is like bookkeeping, yet all that some rows differ in", SUGGEST);
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --categorical dye")), 3);
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --ignore dye")), 1);
}

TEST(sodium_and_nitric_oxide_are_chemistry)
{
    write_file("s.csv", "NO,ion,heat,gloss\n10,Na,1.5,3\n25,K,2.5,5\n47,Na,3.5,6\n");
    write_file("c.csv", "NO,ion,heat\n11,Na,1.1\n33,Na,1.2\n52,K,1.3\n95,Na,1.4\n");
    assert_contains(summary_of(SUGGEST), "ion (2 labels), NO (10 to 95)");
}

TEST(pasted_back_output_changes_nothing_however_often)
{
    write_oven_files();
    const char *clean = predictions_of(SUGGEST);
    for (int round = 0; round < 3; round++) {
        output_of(SUGGEST " --all -o next.csv && mv next.csv c.csv");
        ck_assert_str_eq(predictions_of(SUGGEST), clean);
    }
    assert_contains(read_file("c.csv"), "bgo_bgo_rank,bgo_rank,rank,heat,");
}

TEST(pasted_back_output_may_be_from_other_goals)
{
    write_oven_files();
    add_column("s.csv", "haze", "NR * NR % 7");
    const char *clean = predictions_of(SUGGEST);
    output_of(SUGGEST " --minimize haze --all -o next.csv && mv next.csv c.csv");
    ck_assert_str_eq(predictions_of(SUGGEST), clean);
}

TEST(a_plate_with_results_is_a_samples_file)
{
    write_oven_files();
    output_of(SUGGEST
              " --all -o next.csv && mv next.csv c.csv &&"
              "head -6 c.csv | awk '{ print $0 \",\" (NR > 1 ? NR * NR : \"gloss\") }' > s.csv");
    assert_contains(summary_of(SUGGEST), "gas (2 labels), heat (100 to 180), time (0.5 to 2): ");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --all")), UNTRIED - 5);
}

TEST(a_users_own_rank_and_mean_stay_theirs)
{
    write_file("s.csv", "rank,mean,score\n1,1,3\n2,3,5\n8,1,4\n");
    write_file("c.csv", "rank,mean\n1,2\n2,2\n8,2\n8,3\n");
    const char *command = "bgo suggest s.csv c.csv --maximize score";
    assert_contains(summary_of(command), "settings    mean (1 to 3), rank (1 to 8): ");
    assert_contains(output_of("%s", command), "bgo_rank,rank,mean,bgo_mean,std,bgo_score\n");
}

TEST(a_setting_under_two_names_is_reported)
{
    write_oven_files();
    rewrite("c.csv", "sed 1s/heat/celsius/");
    assert_refused(1, "only s.csv has a column \"heat\", and only c.csv has \"celsius\"", SUGGEST);
    ck_assert_uint_gt(csv_rows(output_of(SUGGEST " --ignore celsius")), 0);
    rewrite("c.csv", "sed '1s/celsius/heat/; 1s/gas/Gas_/'");
    assert_refused(1, "\"gas\", and only c.csv has \"Gas_\"", SUGGEST);
    rewrite("c.csv", "sed 1s/Gas_/atmosphere/");
    assert_refused(1, "\"gas\", and only c.csv has \"atmosphere\"", SUGGEST);
}

TEST(a_setting_with_no_name_is_reported)
{
    write_oven_files();
    rewrite("sheet.csv", "sed 1s/time//");
    assert_refused(1, "sheet.csv: column 2 has no name", SUGGEST_SHEET);
}

TEST(cobalt_is_not_carbon_monoxide)
{
    write_file("s.csv", "Co,CO,gloss\n1,50,3\n2,70,5\n5,60,4\n");
    write_file("c.csv", "CO,Co\n50,2\n90,2\n50,5\n");
    assert_contains(summary_of(SUGGEST), "CO (50 to 90), Co (1 to 5)");
}

TEST(none_and_empty_are_labels)
{
    write_file("s.csv", "heat,salt,gloss\n10,None,3\n20,,5\n30,KCl,4\n");
    write_file("c.csv", "heat,salt\n10,None\n20,None\n20,\n30,\n10,new\n20,KCl\n10,KCl\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 5);
    rewrite("c.csv", "sed 's/,$/,NA/'");
    assert_refused(1, "an empty cell is nearly \"NA\"", SUGGEST);
    rewrite("c.csv", "grep -v NA");
    assert_refused(1, "s.csv:3: column \"salt\": an empty cell is in no other row", SUGGEST);
}

TEST(labels_that_were_not_recorded_are_no_label)
{
    write_file("s.csv", "heat,salt,gloss\n10,,3\n20,,5\n30,KCl,4\n");
    write_file("c.csv", "heat,salt\n10,NaCl\n20,NaCl\n20,KCl\n10,KCl\n");
    assert_refused(1, "s.csv:2: column \"salt\": an empty cell is in no candidate", SUGGEST);
}

TEST(among_the_candidates_only_symbols_may_differ_in_case)
{
    write_file("s.csv", "heat,gas,gloss\n10,Ar,3\n20,CO,5\n30,Ar,4\n");
    write_file("c.csv", "heat,gas\n10,CO\n20,Co\n30,CO\n40,Co\n40,CO\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 5);
    rewrite("c.csv", "cat; echo 10,neon; echo 20,Neon");
    assert_refused(1, "c.csv:8: column \"gas\": \"Neon\" is nearly \"neon\" in c.csv:7", SUGGEST);
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --categorical gas")), 7);
}

TEST(labels_that_are_one_number_are_named)
{
    write_file("s.csv", "heat,version,gloss\n10,3.1,3\n20,3.9,5\n30,3.8,4\n");
    write_file("c.csv", "heat,version\n10,3.9\n20,3.1\n10,3.10\n");
    assert_refused(
        1, "c.csv:4: column \"version\": \"3.10\" is the same number, and so the same label",
        SUGGEST " --categorical version");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 2);
}

TEST(commas_among_decimal_points_could_be_labels)
{
    write_file("s.csv", "rate,layers,gloss\n0.1,\"64,32\",3\n0.2,\"128,64\",5\n0.3,\"64,32\",4\n");
    write_file("c.csv", "rate,layers\n0.1,\"128,64\"\n0.2,\"64,32\"\n");
    assert_refused(1, "s.csv:2: column \"layers\": \"64,32\" could be a number or a label",
                   SUGGEST);
    assert_contains(summary_of(SUGGEST " --decimal comma"), "layers (64.32 to 128.64)");
}

TEST(categorical_makes_labels_of_cells_with_commas)
{
    write_file("s.csv", "rate,layers,gloss\n0.1,\"64,3\",3\n0.2,\"64,30\",9\n0.3,\"64,3\",4\n"
                        "0.4,\"64,30\",8\n0.5,\"64,3\",3\n");
    write_file("c.csv", "rate,layers\n0.2,\"64,3\"\n0.2,\"64,30\"\n0.3,\"64,30\"\n");
    assert_refused(1, "or --categorical if it is a label", SUGGEST);
    const char *rows = output_of(SUGGEST " --categorical layers --format json");
    assert_contains(rows, "\"rank\": 1, \"rate\": 0.3, \"layers\": \"64,30\"");
    assert_contains(rows, "\"rank\": 2, \"rate\": 0.2, \"layers\": \"64,3\"");
    rows = output_of(SUGGEST " --categorical layers --where 'layers == \"64,3\"'");
    ck_assert_uint_eq(csv_rows(rows), 1);
    assert_contains(rows, "\n1,0.2,\"64,3\",");
    write_file("d.csv", "net,size\n\"64,3\",67.5\n\"64,30\",94.5\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --descriptors layers=d.csv")), 2);

    output_of("bgo check s.csv --target gloss --categorical layers --save m.json");
    rows = output_of("bgo predict s.csv c.csv --target gloss --categorical layers");
    ck_assert(csv_number(rows, 1, "mean") > csv_number(rows, 0, "mean") + 2);
    ck_assert_str_eq(output_of("bgo predict --load m.json c.csv"), rows);
}

TEST(a_category_keeps_the_decimal_commas_of_its_file)
{
    write_file("s.csv", "dose,gloss\n\"0,5\",\"3,5\"\n\"1,5\",\"4,5\"\n\"2,5\",\"2,5\"\n");
    write_file("c.csv", "dose\n\"0,50\"\n\"1,50\"\n\"2,50\"\n\"3,50\"\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST " --categorical dose")), 1);
}

TEST(a_number_may_be_empty_only_where_it_is_switched_off)
{
    write_file("s.csv", "kind,heat,flow,gloss\nstill,1,,3\nblown,1,5,5\nblown,3,9,4\n");
    write_file("c.csv", "kind,heat,flow\nstill,1,\nstill,3,\nblown,1,5\nblown,1,9\nblown,3,5\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 3);
    rewrite("s.csv", "sed 4s/9//");
    assert_refused(1, "s.csv:4: column \"flow\": an empty cell is not a number", SUGGEST);
}

TEST(scales_are_chosen_or_declared)
{
    write_file("s.csv", "dose,step,gloss\n0.01,1,3\n1,250,5\n100,1000,4\n");
    write_file("c.csv", "dose,step\n0.1,500\n10,750\n0.1,750\n");
    assert_contains(summary_of(SUGGEST), "dose (0.01 to 100, log), step (1 to 1000): ");
    assert_contains(summary_of(SUGGEST " --linear dose --log step"),
                    "dose (0.01 to 100), step (1 to 1000, log): named in an option");
    assert_contains(summary_of(SUGGEST " --categorical step"), "step (5 labels)");
    assert_refused(2, "only one of --categorical, --log", SUGGEST " --log dose --linear dose");
    assert_refused(2, "\"gloss\" is a measured column", SUGGEST " --features gloss");
    assert_refused(1, "no column \"does\"; did you mean \"dose\"?", SUGGEST " --log does");
    rewrite("c.csv", "sed 2s/0.1/0/");
    assert_contains(summary_of(SUGGEST " --log dose"), "dose (0 to 100, log)");
    rewrite("c.csv", "sed 2s/^0/-1/");
    assert_refused(1, "c.csv:2: column \"dose\": \"-1\" is negative", SUGGEST " --log dose");
}

TEST(rows_match_within_rounding_and_no_further)
{
    write_file("s.csv", "share,hertz,gloss\n0.3,7300000001,1\n");
    write_file("c.csv", "share,hertz\n0.30000000000000004,7300000001\n0.3,7300000002\n"
                        "0.30,7300000002\n0.6,7300000001\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 2);
}

static const struct {
    const char *condition;
    size_t rows;
} conditions[] = {
    {"120 < heat <= 160", 9},
    {"gas == \"air\" and not time > 0.5", 4},
    {"`heat` / 100 + 0.2 <= 1.4 && (gas != \"air\" || time ^ 2 >= 4)", 7},
    {"(heat > 100) + (time > 0.5) + (gas == \"argon\") <= 1", 7},
    {"max(log10(heat), 1) == 2", 5},
};

TEST_EACH(where_keeps_the_candidates_that_meet_it, COUNT_OF(conditions))
{
    write_oven_files();
    const Outcome outcome = shell(SUGGEST " --all -v --where '%s'", conditions[_i].condition);
    ck_assert_uint_eq(csv_rows(outcome.out), conditions[_i].rows);
    assert_contains(outcome.err, "6 measured");
}

TEST(a_mistaken_condition_is_explained)
{
    write_oven_files();
    assert_refused(1, "did you mean \"heat\"?", SUGGEST " --where 'haet > 1'");
    assert_refused(2, "this is not a condition", SUGGEST " --where 'heat + 1'");
    assert_refused(1, "\"air\" is not a number", SUGGEST " --where 'gas > 1'");
    assert_refused(3, "no candidate in c.csv has \"Air\"", SUGGEST " --where 'gas == \"Air\"'");
}

TEST(a_label_that_recurs_with_other_settings_is_no_name)
{
    write_file("s.csv", "x,solvent,gloss\n10,THF,1\n20,DMF,50\n30,MeOH,2\n");
    write_file("c.csv", "x,solvent\n10,DMF\n20,THF\n");
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), 2);
    write_file("s.csv", "x,sample,gloss\n1,steel,1\n2,brass,5\n3,steel,2\n4,brass,6\n");
    write_file("c.csv", "x,sample\n2.5,steel\n3.5,brass\n");
    assert_contains(summary_of(SUGGEST), "sample (2 labels)");
}

TEST(whole_numbers_with_gaps_that_no_sample_fills_are_a_setting)
{
    write_file("c.csv", "x,w\n0.1,2\n0.2,1\n0.3,7\n0.5,4\n0.8,3\n");
    write_file("s.csv", "x,w,gloss\n0.1,2,1\n0.3,7,2\n");
    assert_contains(summary_of(SUGGEST), "w (1 to 7)");
    write_file("s.csv", "x,w,gloss\n0.4,5,1\n0.6,6,2\n");
    assert_refused(1, "is like a running number", SUGGEST);
}

static const struct {
    const char *samples, *candidates, *question, *answer;
} doubts[] = {
    {"x,gloss\n1,1\n3,2\n", "x,s\n1,a\n2,a\n2,b\n", "\"s\" is not among the samples", "--ignore s"},
    {"x,status,gloss\n1,a,1\n3,b,2\n", "x,status\n1,a\n2,a\n2,b\n",
     "\"status\" is like bookkeeping", "--categorical status"},
    {"x,dye,gloss\n1,red,1\n3,blue,2\n", "x,dye\n1,pink\n2,teal\n", "\"dye\" is like bookkeeping",
     "--categorical dye"},
    {"x,vial,gloss\n1,2,1\n3,8,2\n", "x,vial\n1,8\n2,2\n2,8\n", "\"vial\" is like bookkeeping",
     "--features x,vial"},
};

TEST_EACH(a_doubtful_role_is_asked_about_until_it_is_settled, COUNT_OF(doubts))
{
    write_file("s.csv", doubts[_i].samples);
    write_file("c.csv", doubts[_i].candidates);
    assert_refused(1, doubts[_i].question, SUGGEST);
    output_of(SUGGEST " %s", doubts[_i].answer);
}

TEST(a_setting_is_not_modelled_as_a_result)
{
    write_oven_files();
    assert_refused(2, "c.csv gives \"heat\" for every candidate",
                   SUGGEST " --require 'heat < 150'");
    assert_refused(2, "limit it with --where", SUGGEST " --minimize time");
    output_of(
        "bgo suggest s.csv s.csv --maximize gloss --minimize time --repeat --features heat,gas");
}

TEST(a_fresh_grid_is_told_what_it_lacks)
{
    write_oven_files();
    assert_refused(1, "to start a campaign, add it as an empty column",
                   "bgo suggest c.csv --maximize gloss");
}

#define COMPOSED "dur\u00E9e"
#define DECOMPOSED \
    "dure\xCC\x81" \
    "e"

TEST(a_name_in_two_normal_forms_is_one_name)
{
    write_file("s.csv", COMPOSED ",gloss\n1,3\n2,5\n4,4\n");
    write_file("c.csv", DECOMPOSED "\n1\n2\n3\n4\n5\n");
    assert_contains(output_of(SUGGEST " --where '" COMPOSED " < 5' --linear " DECOMPOSED),
                    "rank," DECOMPOSED ",mean,std,score\n1,3,");
    output_of("bgo check s.csv --maximize gloss --save m.json");
    ck_assert_uint_eq(csv_rows(output_of("bgo predict --load m.json c.csv")), 5);
    write_file("s.csv", "oven,three,monday\n" COMPOSED ",heat\n1,3\n2,5\n4,4\n");
    write_file("c.csv", "heat\n3\n6\n");
    assert_contains(output_of("bgo suggest s.csv c.csv --maximize " DECOMPOSED), "\n1,6,");
    write_file("s.csv", COMPOSED "," DECOMPOSED ",gloss\n1,2,3\n");
    assert_refused(1, "two columns are named", SUGGEST);
}

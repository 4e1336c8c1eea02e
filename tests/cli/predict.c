#include "harness.h"
#include "made_up.h"

#define SAVE "bgo check $ROOT/data/runs.csv --target yield --ignore purity,cost --save model.json"
#define CANDIDATES "$ROOT/data/candidates.csv"
#define FIXTURES "$ROOT/tests/models/"

static const char *const models[] = {"gp", "tpe"};

/* `dose` is on a log scale, and `spin` is there only for a stirrer. */
static void write_lab(void)
{
    write_file("runs.csv", "dose,mixer,spin,bar,share,y\n"
                           "0.01,stir,200,1,10%,1.0\n0.1,stir,400,1,20%,2.1\n"
                           "1,stir,300,1,40%,3.3\n10,stir,500,1,10%,3.9\n"
                           "0.01,Shake,,1,20%,0.2\n0.1,Shake,,1,40%,1.4\n"
                           "1,Shake,,1,10%,2.0\n10,Shake,,1,20%,3.1\n");
    write_file("mixers.csv", "mixer,power,shear\nstir,1,5\nShake,3,2\nroll,2,2.5\n");
}

TEST_EACH(intervals_hold_new_measurements_and_are_not_much_wider_than_the_noise, 2)
{
    enum { TRIALS = 6, NEW = 200 };
    double held = 0;
    double width = 0;
    make_up("new.csv",
            (MadeUp){.rows = NEW, .width = 2, .response = wave, .noise = 0.2, .seed = 99});
    for (size_t seed = 0; seed < TRIALS; seed++) {
        make_up("runs.csv",
                (MadeUp){.rows = 60, .width = 2, .response = wave, .noise = 0.2, .seed = seed});
        const char *sums = output_of(
            "echo held,width; bgo predict runs.csv new.csv --target y --model %s | awk -F, "
            "'NR > 1 { held += $6 <= $3 && $3 <= $7; width += $7 - $6 } "
            "END { print held \",\" width }'",
            models[_i]);
        held += csv_number(sums, 0, "held") / (TRIALS * NEW);
        width += csv_number(sums, 0, "width") / (TRIALS * NEW);
    }
    assert_between(held, 0.91, 0.99);
    assert_between(width / (2 * 1.96 * 0.2), 1, _i ? 1.8 : 1.45);
}

TEST_EACH(mean_and_std_are_those_of_a_search_with_no_direction, 2)
{
    const char *arguments = formatted("$ROOT/data/runs.csv one.csv --model %s", models[_i]);
    write_file("one.csv", "temperature,catalyst,hours,solvent\n85,1.5,6,THF\n");
    const char *predicted = output_of("bgo predict %s --target yield", arguments);
    const char *suggested = output_of("bgo suggest %s --match yield=70", arguments);
    assert_near(csv_number(predicted, 0, "mean"), csv_number(suggested, 0, "mean"), 1e-3);
    assert_near(csv_number(predicted, 0, "std"), csv_number(suggested, 0, "std"), 1e-3);
}

TEST(every_candidate_comes_out_in_order_and_as_typed)
{
    ck_assert_str_eq(
        output_of("bgo predict $ROOT/data/runs.csv " CANDIDATES " --target yield | cut -d, -f1-4"),
        output_of("cat " CANDIDATES));
}

TEST(a_lower_level_gives_a_narrower_interval)
{
    output_of(SAVE);
    const char *usual = output_of("bgo predict --load model.json " CANDIDATES " | head -2");
    const char *half =
        output_of("bgo predict --load model.json " CANDIDATES " --level 50%% | head -2");
    ck_assert_double_lt(csv_number(usual, 0, "low"), csv_number(half, 0, "low"));
    ck_assert_double_lt(csv_number(half, 0, "low"), csv_number(half, 0, "mean"));
}

TEST_EACH(a_saved_model_gives_the_same_bytes, 5)
{
    static const char *const options[] = {"", "--model tpe", "--noise 0.1 --kernel rbf",
                                          "--descriptors mixer=mixers.csv", "--categorical dose"};
    write_lab();
    write_file("new.csv", "share,spin,mixer,dose\n30%,250,stir,0.5\n15%,,roll,1\n5%,,Shake,300\n");
    const char *direct = output_of("bgo predict runs.csv new.csv --target y %s", options[_i]);
    output_of("bgo check runs.csv --target y --save model.json %s %s && rm runs.csv mixers.csv",
              options[_i], _i % 2 ? "--folds 2" : "");
    ck_assert_str_eq(output_of("bgo predict --load model.json new.csv"), direct);
    assert_contains(read_file("model.json"), "\"Shake\"");
}

TEST_EACH(version_1_models_predict_as_they_always_did, 2)
{
    static const char *const columns[] = {"mean", "std", "low", "high"};
    const char *now = output_of(
        "bgo predict --load " FIXTURES "%s-1.json " FIXTURES "candidates.csv", models[_i]);
    const char *then = output_of("cat " FIXTURES "%s-1.csv", models[_i]);
    ck_assert_uint_eq(csv_rows(now), 5);
    for (size_t cell = 0; cell < 20; cell++)
        assert_near(csv_number(now, cell / 4, columns[cell % 4]),
                    csv_number(then, cell / 4, columns[cell % 4]), 2e-5);
}

TEST(gnu_parallel_gives_what_one_process_does)
{
    output_of(SAVE);
    ck_assert_str_eq(
        output_of("HOME=$PWD parallel --pipe --header : --keep-order --halt now,fail=1 --block 4k "
                  "bgo predict --threads 1 --load model.json - < " CANDIDATES
                  " | awk 'NR == 1 { header = $0; print } $0 != header'"),
        output_of("bgo predict --load model.json " CANDIDATES));
}

TEST_EACH(a_bad_model_is_refused, 7)
{
    static const char *const faults[][2] = {
        {"head -c 900", "the JSON breaks off in line"},
        {"sed '$s/$/ x/'", "the JSON breaks off in line"},
        {"sed 's/53\\.6/58.6/'", "it has changed since it was saved"},
        {"sed 's/\"version\":\t2/\"version\": 3/'", "use a newer bgo"},
        {"sed 's/bgo model/other/'", "this is not a model"},
        {"sed 's/checksum/note/; s/\"lengthscales\":\t./&1, /'",
         "\"lengthscales\" is missing or wrong"},
        {"sed 's/checksum/note/; s/\"values\":\t.[0-9][0-9]*/\"values\": [null/'",
         "\"values\" is missing or wrong"},
    };
    output_of(SAVE);
    assert_refused(1, faults[_i][1],
                   "%s model.json > bad.json; bgo predict --load bad.json " CANDIDATES,
                   faults[_i][0]);
}

TEST(only_saving_needs_utf8)
{
    write_file("runs.csv", "\xB0"
                           "C,y\n10,1\n40,2\n70,4\n");
    output_of("bgo predict runs.csv runs.csv --target y");
    assert_refused(1, "--encoding", "bgo check runs.csv --target y --save model.json");
}

TEST(a_model_survives_other_line_ends)
{
    output_of(SAVE);
    ck_assert_str_eq(output_of("sed 's/$/\\r/' model.json | bgo predict --load - " CANDIDATES),
                     output_of("bgo predict --load model.json " CANDIDATES));
}

TEST_EACH(a_cell_that_could_be_misread_stops_all_output, 9)
{
    static const char *const faults[][3] = {
        {"1O,stir,200,1,10%", "", "new.csv:3: column \"dose\": \"1O\" is not a number"},
        {",stir,200,1,10%", "", "column \"dose\": an empty cell is not a number"},
        {"1,stir,,1,10%", "", "column \"spin\": an empty cell is not a number"},
        {"-1,stir,200,1,10%", "", "new.csv:3: column \"dose\": \"-1\" is negative"},
        {"1,stir,\"1,200\",1,10%", "", "could be a decimal"},
        {"1,shake,,1,10%", "", "new.csv:3: column \"mixer\": \"shake\" is nearly"},
        {"1,stir,200,2,10%", "", "\"2\" differs from the \"1\" that every sample has"},
        {"1,stir,200,1,0.1", "", "could be a fraction or a percentage"},
        {"1,tumble,,1,10%", "--descriptors mixer=mixers.csv", "is not in mixers.csv"},
    };
    write_lab();
    write_file("new.csv",
               formatted("dose,mixer,spin,bar,share\n1,stir,200,1,10%%\n%s\n", faults[_i][0]));
    output_of("bgo check runs.csv --target y --save model.json %s", faults[_i][1]);
    assert_refused(1, faults[_i][2], "bgo predict runs.csv new.csv --target y %s", faults[_i][1]);
    assert_refused(1, faults[_i][2], "bgo predict --load model.json new.csv");
    ck_assert_str_eq(shell("bgo predict --load model.json new.csv").out, "");
}

TEST(a_row_that_is_cut_short_has_no_empty_label)
{
    write_file("new.csv", "temperature,catalyst,hours,solvent\n90,1,4,THF\n90,1,4\n");
    assert_refused(1, "new.csv:3:", "bgo predict $ROOT/data/runs.csv new.csv --target yield");
}

TEST(a_setting_that_the_samples_show_as_a_name_is_not_passed_over)
{
    write_file("runs.csv", "x,ligand,y\n.1,a,1\n.4,b,2\n.7,c,4\n.9,d,3\n");
    write_file("new.csv", "x,ligand\n.5,a\n.5,b\n");
    write_file("named.csv", "x,ligand\n.5,e\n.6,f\n");
    output_of("bgo check runs.csv --target y --save model.json && bgo predict --load model.json "
              "named.csv");
    assert_refused(1, "\"ligand\" is like bookkeeping, yet",
                   "bgo predict --load model.json new.csv");
    const char *out = output_of("bgo predict runs.csv new.csv --target y");
    ck_assert_double_ne(csv_number(out, 0, "mean"), csv_number(out, 1, "mean"));
    output_of("bgo predict runs.csv named.csv --target y");
}

TEST(options_excuse_a_constant_and_a_look_alike)
{
    write_lab();
    write_file("new.csv", "dose,mixer,spin,bar,share\n1,shake,,2,10%\n");
    output_of("bgo check runs.csv --target y --save model.json");
    ck_assert_str_eq(
        output_of("bgo predict --load model.json new.csv --ignore bar --categorical mixer"),
        output_of("bgo predict runs.csv new.csv --target y --ignore bar --categorical mixer"));
    assert_refused(2, "has settled how \"dose\" is used",
                   "bgo predict --load model.json new.csv --ignore dose");
    assert_refused(2, "--noise cannot change a saved model",
                   "bgo predict --load model.json new.csv --noise 1");
    assert_refused(2, "does not predict \"z\"", "bgo predict --load model.json new.csv --target z");
}

TEST(a_setting_under_two_names_is_refused)
{
    assert_refused(1, "has a column \"temperature\", and only new.csv has \"temp\"",
                   "sed 1s/temperature/temp/ " CANDIDATES " > new.csv; "
                   "bgo predict $ROOT/data/runs.csv new.csv --target yield");
}

TEST_EACH(far_from_the_samples_the_model_is_unsure_and_finite, 2)
{
    make_up("runs.csv", (MadeUp){.rows = 40, .width = 2, .response = wave});
    write_file("new.csv", "x0,x1\n0.5,0.5\n40,40\n1e300,-1e300\n");
    const char *out = output_of("bgo predict runs.csv new.csv --target y --model %s", models[_i]);
    for (size_t row = 1; row < 3; row++) {
        ck_assert_double_gt(csv_number(out, row, "std"), csv_number(out, 0, "std"));
        assert_between(csv_number(out, row, "high") - csv_number(out, row, "low"), 2, 100);
    }
}

TEST(a_prediction_never_takes_the_name_of_a_measurement)
{
    write_file("runs.csv", "x,mean\n0.1,1\n0.5,2\n0.7,4\n");
    assert_contains(output_of("printf 'x,low\\n0.3,a\\n' | bgo predict runs.csv - --target mean"),
                    "x,low,bgo_mean,std,bgo_low,high\n");
}

TEST(an_absurd_result_is_warned_of)
{
    write_file("runs.csv", "x,y\n0.1,1\n0.3,1e9\n0.5,2\n0.7,4\n0.8,3\n");
    assert_contains(shell("bgo predict runs.csv runs.csv --target y").err,
                    "runs.csv:3: column \"y\": \"1e9\" is far beyond");
}

TEST(descriptors_may_come_from_a_pipe)
{
    static const char predict[] = "bgo predict runs.csv new.csv --target y --descriptors mixer=";
    write_lab();
    write_file("new.csv", "share,spin,mixer,dose\n15%,,roll,1\n");
    const char *plain = output_of("%smixers.csv", predict);
    ck_assert_str_eq(output_of("cat mixers.csv | %s-", predict), plain);
    output_of("cat mixers.csv | bgo check runs.csv --target y --descriptors mixer=- --save m.json");
    ck_assert_str_eq(output_of("bgo predict --load m.json new.csv"), plain);
}

TEST(piped_samples_may_have_other_results_too)
{
    ck_assert_str_eq(
        output_of("cat $ROOT/data/runs.csv | bgo predict - " CANDIDATES " --target yield"),
        output_of("bgo predict $ROOT/data/runs.csv " CANDIDATES " --target yield"));
}

TEST_EACH(zero_on_a_log_scale_is_the_limit_of_small_numbers, 2)
{
    const char *line = formatted("bgo predict runs.csv - --target y --model %s", models[_i]);
    write_file("runs.csv", "dose,y\n0.01,1\n0.1,2.2\n1,2.9\n10,4.1\n100,5\n");
    const Outcome with = shell("printf 'dose\\n0.5\\n1e-300\\n0\\n' | %s", line);
    assert_contains(with.err, "\"0\" is unlike every sample");
    assert_contains(with.out, output_of("printf 'dose\\n0.5\\n' | %s", line));
    ck_assert_double_gt(csv_number(with.out, 2, "std"), csv_number(with.out, 0, "std"));
    assert_near(csv_number(with.out, 2, "mean"), csv_number(with.out, 1, "mean"), 0.1);
}

/* The record that each column gets, from tables, a space or a saved model. */
#include <stdlib.h>

#include "data/study.h"
#include "harness.h"
#include "schema/naming.h"
#include "schema/schema_file.h"

static Runtime *runtime;
static Error error;

/* `candidates` may be NULL. The target is y. */
static Study *open_study(const char *samples, const char *candidates, StudySettings settings)
{
    static const char *const target = "y";
    write_file("s.csv", samples);
    if (candidates)
        write_file("c.csv", candidates);
    settings.goals.targets = (Names){&target, 1};
    settings.noise = NAN;
    runtime = runtime_new(1, (Monitor){0});
    Study *study = study_open(&(StudyInputs){"s.csv", candidates ? "c.csv" : NULL, STUDY_TO_CHECK},
                              &settings, runtime, &error);
    ck_assert_msg(study, "%s", error.message);
    return study;
}

static void close_study(Study *study)
{
    study_free(study);
    runtime_free(runtime);
}

static const Column *named(const Schema *schema, const char *name)
{
    FOR_EACH_COLUMN (column, schema)
        if (strcmp(column->name, name) == 0)
            return column;
    ck_abort_msg("no column %s", name);
}

static const char mixed_samples[] = "run,dose,mixer,spin,oven,haze,y\n"
                                    "1,0 mg,stir,200,big,3,10%\n2,0.1 mg,shake,,big,4,20%\n"
                                    "3,10 mg,stir,400,big,1,35%\n4,1 mg,shake,,big,2,\n";
static const char mixed_candidates[] = "run,dose,mixer,spin,oven,price\n"
                                       "5,0.01 mg,stir,200,big,$3\n6,0.1 mg,stir,400,big,$3\n"
                                       "7,1 mg,stir,400,big,$3\n8,0.01 mg,shake,,big,$3\n"
                                       "9,10 mg,shake,,big,$3\n";

TEST(each_column_has_one_role_and_a_reason)
{
    static const struct {
        const char *name;
        Role role;
        Reason reason;
    } expected[] = {
        {"dose", ROLE_SETTING, REASON_OFFERED}, {"oven", ROLE_SETTING, REASON_CONSTANT},
        {"y", ROLE_OUTCOME, REASON_GOAL},       {"haze", ROLE_OUTCOME, REASON_LACKING},
        {"run", ROLE_BOOKKEEPING, REASON_RUN},  {"price", ROLE_BOOKKEEPING, REASON_UNSAMPLED}};
    Study *study = open_study(mixed_samples, mixed_candidates, (StudySettings){0});
    ck_assert_uint_eq(study->schema.count, 8);
    ck_assert_uint_eq(study->schema.feature_count, 3);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_int_eq(named(&study->schema, expected[i].name)->role, expected[i].role);
        ck_assert_int_eq(named(&study->schema, expected[i].name)->reason, expected[i].reason);
    }
    close_study(study);
}

TEST(an_inactive_cell_is_not_an_unknown_one)
{
    Study *study = open_study(mixed_samples, mixed_candidates, (StudySettings){0});
    ck_assert_int_eq(named(&study->schema, "spin")->empty, EMPTY_INACTIVE);
    ck_assert_uint_eq(named(&study->schema, "spin")->parent,
                      named(&study->schema, "mixer")->in[SAMPLES]);
    ck_assert_int_eq(named(&study->schema, "y")->empty, EMPTY_UNKNOWN);
    ck_assert_int_eq(named(&study->schema, "mixer")->empty, EMPTY_LABEL);
    ck_assert_int_eq(named(&study->schema, "dose")->empty, EMPTY_REFUSED);
    close_study(study);
}

TEST(units_scales_and_ranges_are_recorded)
{
    Study *study = open_study(mixed_samples, mixed_candidates, (StudySettings){0});
    const Column *dose = named(&study->schema, "dose");
    ck_assert_str_eq(dose->unit, "mg");
    ck_assert_int_eq(dose->scale, SCALE_LOG);
    /* The control sits a decade below the least dose. */
    assert_near(column_coordinate(dose, 0), 0, 1e-12);
    assert_near(column_coordinate(dose, 0.1), 0.5, 1e-12);
    assert_near(column_number(dose, 0.75), 1, 1e-12);
    assert_near(study->goals.items[0].range_low, 0, 0);
    assert_near(study->goals.items[0].range_high, 100, 0);
    close_study(study);
}

TEST(a_space_gives_the_records_that_its_grid_would)
{
    static const char samples[] = "x,gas,y\n1,air,3\n2,neon,4\n3,air,1\n";
    static const char *const parameters[] = {"x=1:3:1", "gas=air,neon,argon"};
    Study *listed =
        open_study(samples, "gas,x\nargon,1\nair,2\nneon,3\nneon,1\n", (StudySettings){0});
    Runtime *first = runtime;
    Study *ranged =
        open_study(samples, NULL, (StudySettings){.space.parameters = NAMES_OF(parameters)});
    ck_assert_uint_eq(named(&listed->schema, "gas")->label_count, 3);
    ck_assert_uint_eq(named(&ranged->schema, "gas")->label_count, 3);
    ck_assert_mem_eq(listed->samples.points, ranged->samples.points, 6 * sizeof(double));
    close_study(ranged);
    runtime = first;
    close_study(listed);
}

TEST(a_saved_schema_encodes_as_it_did)
{
    Study *study = open_study(mixed_samples, mixed_candidates, (StudySettings){0});
    const Samples *samples = &study->samples;
    RowId rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = samples->items[i].row;
    cJSON *document = cJSON_CreateObject();
    schema_save(&study->schema, rows, 4, document);
    Schema loaded = {0};
    size_t count = 0;
    const double *points = keep(schema_load(&loaded, document, &count, &error));
    ck_assert_uint_eq(count, 4);
    for (size_t i = 0; i < 4 * loaded.axes.count; i++)
        ck_assert(coordinates_agree(points[i], samples->points[i]));
    ck_assert_str_eq(named(&loaded, "dose")->unit, "mg");
    ck_assert_uint_eq(named(&loaded, "spin")->parent, named(&loaded, "mixer")->in[SAMPLES]);
    ck_assert_int_eq(named(&loaded, "oven")->reason, REASON_CONSTANT);
    schema_release(&loaded);
    cJSON_Delete(document);
    close_study(study);
}

static const struct {
    const char *text, *unit;
    double number;
} quantities[] = {{"10g", "g", 10},      {"25 °C", "°C", 25},   {"$17.44", "$", 17.44},
                  {"-$5", "$", -5},      {"17,5 €", "€", 17.5}, {"−78°C", "°C", -78},
                  {"1e-3 M", "M", 1e-3}, {"5 mol%", "mol%", 5}, {"2 m3/h", "m3/h", 2},
                  {"1.5eq", "eq", 1.5},  {"1a", NULL},          {"2-propanol", NULL},
                  {"1,4-dioxane", NULL}, {"3x3", NULL},         {"3:1", NULL},
                  {"10–20", NULL},       {"L1", NULL},          {"$", NULL}};

TEST_EACH(a_quantity_is_a_number_and_a_unit, COUNT_OF(quantities))
{
    double number = 0;
    Text unit;
    const Spelling spelling =
        quantity_parse(text_of(quantities[_i].text), MARK_UNKNOWN, &number, &unit);
    ck_assert_int_eq(spelling != SPELLING_NONE, quantities[_i].unit != NULL);
    if (quantities[_i].unit) {
        ck_assert(text_equal(unit, text_of(quantities[_i].unit)));
        assert_near(number, quantities[_i].number, 0);
    }
}

static const struct {
    const char *a, *b;
    bool alike;
} labels[] = {
    {"THF", "thf.", true},       {"tert butanol", "tertbutanol", true},
    {"THF", "\uFF34HF", true},   {"\u00C9ther", "e\u0301ther", true},
    {"\xE9ther", "éther", true}, {"2-MeTHF", "2\u2013MeTHF", true},
    {"5 µM", "5 \u03BCM", true}, {"NA", "", true},
    {"Na", "NA", false},         {"None", "", false},
    {"L1", "L2", false},         {"L1", "L11", false},
    {"α", "β", false},           {"e\u0301", "a\u0301", false},
    {"CCO", "cco", true},        {"C1CCCCC1", "c1ccccc1", false},
    {"K2CO3", "k2co3", true},    {"Cl[C@H]1CCNCC1", "Cl[c@H]1ccncc1", false},
};

static bool look_alike(const char *sampled, const char *offered)
{
    write_file("s.csv",
               formatted("x,base,y\n1,%s,1\n2,%s,2\n1,salt,3\n2,soda,4\n", sampled, sampled));
    write_file("c.csv", formatted("x,base\n1,%s\n2,%s\n2,salt\n1,soda\n", offered, offered));
    static const char *const target = "y";
    const StudySettings settings = {.goals.targets = {&target, 1}, .noise = NAN};
    runtime = runtime_new(1, (Monitor){0});
    Study *study =
        study_open(&(StudyInputs){"s.csv", "c.csv", STUDY_TO_CHECK}, &settings, runtime, &error);
    const bool alike = !study && strstr(error.message, "is nearly");
    close_study(study);
    return alike;
}

TEST_EACH(labels_that_read_the_same_look_alike, COUNT_OF(labels))
{
    ck_assert(look_alike(labels[_i].a, labels[_i].b) == labels[_i].alike);
    ck_assert(look_alike(labels[_i].b, labels[_i].a) == labels[_i].alike);
}

TEST(a_label_in_two_normal_forms_is_one_label)
{
    ck_assert(value_equal(value_of(text_of("\u00E9ther")), value_of(text_of("e\u0301ther"))));
    ck_assert(!value_equal(value_of(text_of("\u00E9ther")), value_of(text_of("ether"))));
}

static const struct {
    Naming naming;
    const char *names;
} namings[] = {{NAMED_ID, "#|id|S.No|compound_id|...1|Unnamed: 0.1|Reaction number|Sample No."},
               {NAMED_RUN, "Run #|ExperimentID|run order|Plate Well|StdOrder"},
               {NAMED_REPLICATE, "rep|Replicate No.|technical replicate"},
               {NAMED_DATE, "Date|start date|DateTime"},
               {NAMED_CIRCUMSTANCE, "plate|Operator|batch no"},
               {NAMED_RESULT, "Conv. (%)|reading_1|rep2|val_loss|NMR yield|purity"},
               {NAMED_PLAINLY,
                "NO|NO2|%|0|order|acid|atomic number|refractive index|run time|# layers|λ|"
                "well depth|batch size|output_dim|time"}};

TEST_EACH(a_name_is_read_word_by_word, COUNT_OF(namings))
{
    NameList names = {0};
    name_list_split(&names, namings[_i].names, '|');
    for (size_t i = 0; i < names.count; i++)
        ck_assert_msg(naming_of(names.items[i]) == namings[_i].naming, "%s", names.items[i]);
    name_list_release(&names);
}

#include "harness.h"

TEST(an_outlying_result_stays_on_its_side_of_a_level)
{
    write_file("runs.csv", "x,y,purity\n0,0,99.2\n1,1,99.4\n2,2,99.1\n3,3,99.3\n4,4,99.5\n"
                           "5,5,99.2\n6,6,99\n7,7,99.4\n8,8,99.3\n9,9,99.1\n10,10,80\n");
    write_file("near.csv", "x\n9.999\n");
    const char *line = "bgo suggest runs.csv near.csv --features x";
    assert_between(
        csv_number(output_of("%s --maximize y --require 'purity >= 95'", line), 0, "feasible"), 0,
        0.2);
    ck_assert_str_eq(csv_text(output_of("%s --boundary purity=95", line), 0, "label"), "below");
    assert_between(csv_number(output_of("%s --match purity=80", line), 0, "mean"), 78, 88);
}

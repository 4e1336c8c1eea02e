#include "harness.h"

TEST(a_mistyped_command_gets_the_nearest)
{
    assert_refused(2, "did you mean \"suggest\"?", "bgo sugest");
}

TEST(a_mistyped_option_gets_the_nearest)
{
    assert_refused(2, "did you mean --maximize?", "bgo suggest runs.csv --maximise yield");
}

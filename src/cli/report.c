#include "cli/command.h"

static const Placement placements[] = {{&general_section, 0}};

static bool run(const Invocation *invocation, Error *error)
{
    return FAIL(error, STATUS_USAGE, "%s is not built yet", invocation->command->name);
}

const Command report_command = {.name = "report",
                                .summary = "Not built yet",
                                .usage = "",
                                .examples = "",
                                .placements = placements,
                                .placement_count = COUNT_OF(placements),
                                .settings_size = sizeof(GeneralOptions),
                                .run = run};

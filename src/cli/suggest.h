/* The work of `suggest`, for commands that take its arguments and show the result differently. */
#ifndef BGO_CLI_SUGGEST_H
#define BGO_CLI_SUGGEST_H

#include "cli/sections.h"

typedef bool Presenter(const Invocation *invocation, const Study *study, const Problem *problem,
                       const Suggestions *suggestions, Error *error);

/* The settings begin with SuggestOptions. With no rows to present, it fails as exhausted
 * afterwards. */
bool suggest_and_present(const Invocation *invocation, Presenter *present, Error *error);

#endif

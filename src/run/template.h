/* The user's command, and how a trial's settings get into its arguments and environment. */
#ifndef BGO_RUN_TEMPLATE_H
#define BGO_RUN_TEMPLATE_H

#include "platform/supervisor.h"
#include "run/layout.h"

typedef struct {
    const Layout *layout;
    Names words;
    char **variables; /* each setting's name in the environment, or NULL */
    bool *named;      /* each setting: it has a placeholder */
    bool *guarded;    /* each setting: a value from a file would be taken for an option */
} Template;

/* Fails on all that can be known before anything runs: a program that is missing, a {name} that is
 * no setting, a candidate's label that would be an option. Release it also after a failure. */
bool template_init(Template *template, Names words, bool allow_options, const Layout *layout,
                   const Study *study, const Runtime *runtime, Error *error);
void template_release(Template *template);

/* Fills in the arguments and variables. Release the launch also after a failure. */
bool template_fill(const Template *template, const Trial *trial, Launch *launch, Error *error);
void launch_release(Launch *launch);

#endif

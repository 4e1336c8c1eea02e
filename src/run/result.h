/* From what a command did and printed to a trial's results, or its reason for having none. */
#ifndef BGO_RUN_RESULT_H
#define BGO_RUN_RESULT_H

#include "platform/supervisor.h"
#include "run/layout.h"

/* For a command that exited, was killed or timed out. A reason is one short line of text that the
 * log's encoding can hold. */
void result_read(const Layout *layout, const SupervisorReport *report, double timeout,
                 Trial *trial);

#endif

/* What the user wants of the measured columns. */
#ifndef BGO_ACQUIRE_GOALS_H
#define BGO_ACQUIRE_GOALS_H

#include "model/response.h"

typedef enum { AIM_MAXIMIZE, AIM_MINIMIZE } Aim;

typedef struct {
    const char *column;
    Aim aim;
} Goal;

/* In the order of each sample's results. */
typedef struct {
    Goal items[MOST_OUTCOMES];
    size_t count;
} Goals;

#endif

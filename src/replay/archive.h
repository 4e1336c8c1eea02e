/* A fully measured table, as the laboratory of a replayed campaign. */
#ifndef BGO_REPLAY_ARCHIVE_H
#define BGO_REPLAY_ARCHIVE_H

#include "acquire/goals.h"

/* A distinct setting, whose replicates are consecutive samples. */
typedef struct {
    size_t first, replicates;
    double merit; /* of their mean; larger is better, and -inf if all failed */
} Setting;

typedef struct {
    Samples rows;
    Samples known; /* rows that --where rules out, which every campaign starts with */
    Setting *settings;
    double *points;
    size_t count;
    double sign; /* a merit times this is in the target's units */
    double best, median, worst;
    double top_five, top_one; /* the least merit in the top 5% and 1% of settings */
    size_t top_five_count;
} Archive;

bool archive_build(Archive *archive, const Samples *samples, const Goals *goals, Error *error);
void archive_release(Archive *archive);

/* The outcome of running a setting: one of its replicates, chosen by the seed. */
const Sample *archive_measure(const Archive *archive, size_t setting, uint64_t seed);

#endif

/* A fully measured table, as the laboratory of a replayed campaign. */
#ifndef BGO_REPLAY_ARCHIVE_H
#define BGO_REPLAY_ARCHIVE_H

#include "space/samples.h"

/* A distinct setting, whose replicates are consecutive rows. */
typedef struct {
    size_t first, count;
    Value truth[MOST_OUTCOMES]; /* the replicates' mean, or a label; empty if there is none */
} Replicates;

typedef struct {
    Samples rows;
    Samples known; /* rows that --where rules out, which every campaign starts with */
    Replicates *settings;
    double *points;
    size_t count;
} Archive;

/* `labelled` says that the first outcome is a label. */
Archive archive_new(const Samples *samples, size_t outcomes, bool labelled);
void archive_release(Archive *archive);

/* Adds the outcome of running a setting: one of its replicates, chosen by the seed. */
void archive_measure(const Archive *archive, size_t setting, uint64_t seed, Samples *samples);

/* The samples that a campaign has before its first experiment. */
Samples archive_start(const Archive *archive);

#endif

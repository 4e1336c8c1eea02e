/* Synthetic tables for the benchmark, written to the working folder when first asked for. */
#ifndef BGO_BENCH_INPUTS_H
#define BGO_BENCH_INPUTS_H

#include "base/buffer.h"

typedef enum {
    NUMBERS, /* a to f */
    LABELS,  /* the same, with a solvent and a ligand */
    FAILING, /* numbers; a third of the samples have failed */
    RUNNING  /* numbers; half of the samples are running */
} TableKind;

/* Samples have the outcomes yield, cost, purity, strength and phase. Each call replaces `path`. */
void input_samples(TableKind kind, size_t rows, Buffer *path);
void input_candidates(TableKind kind, size_t rows, Buffer *path);

/* Writes ligands.csv, with many correlated properties of each ligand. */
void input_descriptors(void);

#endif

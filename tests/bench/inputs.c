#include "inputs.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"

enum { AXES = 6, SOLVENTS = 8, LIGANDS = 24, PROPERTIES = 300 };

static double uniform(uint64_t row, uint64_t column)
{
    return hash_uniform(hash_add(row, column));
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

static void finish(FILE *file, const char *path)
{
    if (ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}

static void write_outcomes(FILE *file, TableKind kind, uint64_t row, const double *x, double bonus)
{
    const char *state = kind == FAILING && x[0] + x[1] > 1.18 ? "failed"
                        : kind == RUNNING && row % 2          ? "running"
                                                              : NULL;
    if (state) {
        fprintf(file, ",%s,%s,%s,%s,%s", state, state, state, state, state);
        return;
    }
    double yield = bonus + x[0] * x[1] + uniform(row, AXES + 2) / 20;
    for (int axis = 0; axis < AXES; axis++)
        yield += x[axis] * sin(3 * x[axis] + axis);
    static const char *const phases[] = {"solid", "liquid", "gas"};
    fprintf(file, ",%.3f,%.3f,%.3f,%.3f,%s", 50 + 10 * yield, 2 + x[0] + x[1] * x[2] + x[5],
            100 - 6 * x[0] - 4 * x[3] * x[3], 30 * cos(2 * x[1]) + 20 * x[3] * x[4],
            phases[(x[0] + x[2] > 0.8) + (x[0] + x[1] * x[1] > 1.1)]);
}

static void write_row(FILE *file, TableKind kind, uint64_t row, bool measured)
{
    double x[AXES];
    for (size_t axis = 0; axis < AXES; axis++) {
        x[axis] = uniform(row, axis);
        fprintf(file, "%s0.%05d", axis ? "," : "", (int)(1e5 * x[axis]));
    }
    const int solvent = (int)(SOLVENTS * uniform(row, AXES));
    const int ligand = (int)(LIGANDS * uniform(row, AXES + 1));
    if (kind == LABELS)
        fprintf(file, ",S%d,L%d", solvent, ligand);
    if (measured)
        write_outcomes(file, kind, row, x, kind == LABELS ? sin(solvent) + cos(ligand / 4.0) : 0);
    fputc('\n', file);
}

static void write_table(TableKind kind, size_t rows, bool measured, Buffer *path)
{
    buffer_release(path);
    buffer_format(path, "%s-%d-%zu.csv", measured ? "samples" : "candidates", kind, rows);
    if (access(path->bytes, F_OK) == 0)
        return;
    FILE *file = create(path->bytes);
    fprintf(file, "a,b,c,d,e,f%s%s\n", kind == LABELS ? ",solvent,ligand" : "",
            measured ? ",yield,cost,purity,strength,phase" : "");
    for (size_t row = 0; row < rows; row++)
        write_row(file, kind, hash_add(0, 2 * row + measured), measured);
    finish(file, path->bytes);
}

void input_samples(TableKind kind, size_t rows, Buffer *path)
{
    write_table(kind, rows, true, path);
}

void input_candidates(TableKind kind, size_t rows, Buffer *path)
{
    write_table(kind == LABELS ? LABELS : NUMBERS, rows, false, path);
}

void input_descriptors(void)
{
    FILE *file = create("ligands.csv");
    fputs("ligand", file);
    for (int property = 0; property < PROPERTIES; property++)
        fprintf(file, ",p%d", property);
    for (int ligand = 0; ligand < LIGANDS; ligand++) {
        fprintf(file, "\nL%d", ligand);
        for (int property = 0; property < PROPERTIES; property++)
            fprintf(file, ",%.4f", cos(ligand / 4.0 + property));
    }
    fputc('\n', file);
    finish(file, "ligands.csv");
}

#include "made_up.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/random.h"
#include "harness.h"

double wave(const double *x)
{
    return sin(4 * x[0]) + 1.5 * x[1];
}

void make_up(const char *path, MadeUp recipe)
{
    gsl_rng *random = random_new(recipe.seed + 1);
    double *x = keep(allocate(recipe.width, sizeof *x));
    Buffer text = {0};
    for (size_t j = 0; j < recipe.width; j++)
        buffer_format(&text, "x%zu,", j);
    buffer_format(&text, "y\n");
    for (size_t row = 0; row < recipe.rows; row++) {
        for (size_t j = 0; j < recipe.width; j++)
            x[j] = gsl_rng_uniform(random);
        for (size_t copy = 0; copy < MAX(recipe.replicates, 1); copy++) {
            for (size_t j = 0; j < recipe.width; j++)
                buffer_format(&text, "%.5f,", x[j]);
            buffer_format(&text, "%.5f\n",
                          recipe.response(x) + recipe.noise * random_normal(random));
        }
    }
    write_file(path, text.bytes);
    buffer_release(&text);
    gsl_rng_free(random);
}

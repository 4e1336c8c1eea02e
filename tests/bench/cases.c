#include "cases.h"

#include "base/memory.h"

#define BGO "\"$BGO\" "
#define SUGGEST BGO "suggest $S $C "
#define YIELD SUGGEST "--maximize yield "
#define TWO_GOALS YIELD "--minimize cost "
#define FEATURES "--features a,b,c,d,e,f "
#define BACKTEST BGO "backtest $S " FEATURES "--repeats $N "
#define CHECK BGO "check $S --target yield " FEATURES
#define RANGES \
    "--param a=0:1 --param b=0:1 --param c=0:1 --param d=0:1 --param e=0:1 --param f=0:1 "
#define MIXTURE                                                                \
    "--param a=0:100:1 --param b=0:100:1 --param c=0:100:1 --param d=0:100:1 " \
    "--param e=0:100:1 --param f=0:100:1 --where 'a + b + c + d + e + f == 100' "

#define USUAL(kind) kind, MORE_CANDIDATES, 200, 100000, 0
#define SAMPLES(kind, samples, candidates) kind, MORE_SAMPLES, samples, candidates, 0
#define STEPS(samples, candidates, steps) NUMBERS, MORE_STEPS, samples, candidates, steps
#define ACQUISITION(name)                                             \
    {"acq-" name, USUAL(NUMBERS), YIELD "--acq " name},               \
    {                                                                 \
        "batch-" name, USUAL(NUMBERS), YIELD "--batch 96 --acq " name \
    }

static const Case cases[] = {
    {"gp-small", NUMBERS, MORE_CANDIDATES, 30, 1000, 0, YIELD},
    {"gp-candidates", NUMBERS, MORE_CANDIDATES, 200, 1000000, 0, YIELD},
    {"gp-pipe", NUMBERS, MORE_CANDIDATES, 200, 1000000, 0,
     "cat $C | " BGO "suggest $S - --maximize yield"},
    {"gp-samples", SAMPLES(NUMBERS, 1000, 100000), YIELD},
    {"gp-matern32", USUAL(NUMBERS), YIELD "--kernel matern32"},
    {"gp-rbf", USUAL(NUMBERS), YIELD "--kernel rbf"},
    {"tpe-candidates", NUMBERS, MORE_CANDIDATES, 200, 1000000, 0, YIELD "--model tpe"},
    {"tpe-samples", SAMPLES(NUMBERS, 10000, 100000), YIELD "--model tpe"},
    {"tpe-independent", USUAL(NUMBERS), YIELD "--model tpe --independent"},
    {"design", NUMBERS, MORE_CANDIDATES, 0, 100000, 0, YIELD "--batch 96"},

    ACQUISITION("ei"),
    ACQUISITION("pi"),
    ACQUISITION("ucb"),
    ACQUISITION("pes"),
    ACQUISITION("mes"),
    ACQUISITION("kg"),
    ACQUISITION("thompson"),
    ACQUISITION("aei"),
    ACQUISITION("eqi"),
    ACQUISITION("rei"),
    ACQUISITION("mean"),
    ACQUISITION("std"),
    {"batch-tpe", USUAL(NUMBERS), YIELD "--batch 96 --model tpe"},
    {"batch-same", USUAL(LABELS), YIELD "--batch 24 --same solvent"},
    {"batch-size", STEPS(200, 100000, 96), YIELD "--batch $N"},

    {"all-csv", USUAL(NUMBERS), YIELD "--all --format csv"},
    {"all-tsv", USUAL(NUMBERS), YIELD "--all --format tsv"},
    {"all-json", USUAL(NUMBERS), YIELD "--all --format json"},
    {"all-table", USUAL(NUMBERS), YIELD "--all --format table"},
    {"all-tpe", USUAL(NUMBERS), YIELD "--all --model tpe"},

    {"categories-gp", USUAL(LABELS), YIELD},
    {"categories-tpe", USUAL(LABELS), YIELD "--model tpe"},
    {"descriptors", USUAL(LABELS), YIELD "--descriptors ligand=ligands.csv"},
    {"where", USUAL(NUMBERS), YIELD "--where 'a + b <= 1 and c ^ 2 + d ^ 2 < 0.8'"},
    {"require-gp", USUAL(NUMBERS), YIELD "--require 'purity >= 96'"},
    {"require-tpe", USUAL(NUMBERS), YIELD "--require 'purity >= 96' --model tpe"},
    {"failed-gp", USUAL(FAILING), YIELD},
    {"failed-samples-gp", SAMPLES(FAILING, 300, 100000), YIELD},
    {"failed-samples-tpe", SAMPLES(FAILING, 300, 100000), YIELD "--model tpe"},
    {"running-gp", SAMPLES(RUNNING, 300, 100000), YIELD},
    {"running-tpe", SAMPLES(RUNNING, 300, 100000), YIELD "--model tpe"},

    {"goals-2", USUAL(NUMBERS), TWO_GOALS},
    {"goals-3", USUAL(NUMBERS), TWO_GOALS "--maximize purity"},
    {"goals-4", USUAL(NUMBERS), TWO_GOALS "--maximize purity --maximize strength"},
    {"goals-4-samples", SAMPLES(NUMBERS, 200, 100000),
     TWO_GOALS "--maximize purity --maximize strength"},
    {"goals-batch", USUAL(NUMBERS), TWO_GOALS "--batch 96"},
    {"goals-weights", USUAL(NUMBERS), TWO_GOALS "--weights 2,1"},
    {"goals-tpe", USUAL(NUMBERS), TWO_GOALS "--model tpe"},
    {"match", USUAL(NUMBERS), SUGGEST "--match yield=55"},
    {"boundary-labels", USUAL(NUMBERS), SUGGEST "--boundary phase"},
    {"boundary-margin", USUAL(NUMBERS), SUGGEST "--boundary phase --acq margin"},
    {"boundary-least-confident", USUAL(NUMBERS), SUGGEST "--boundary phase --acq least-confident"},
    {"boundary-contour", USUAL(NUMBERS), SUGGEST "--boundary yield=50"},

    {"space-gp", SAMPLES(NUMBERS, 100, 0), BGO "suggest $S --maximize yield " RANGES},
    {"space-tpe", SAMPLES(NUMBERS, 100, 0), BGO "suggest $S --maximize yield --model tpe " RANGES},
    {"space-batch", STEPS(100, 0, 10), BGO "suggest $S --maximize yield --batch $N " RANGES},
    {"grid", STEPS(0, 0, 100), BGO "grid --param a=1:100:1 --param b=1:100:1 --param c=1:$N:1"},
    {"grid-sample", STEPS(0, 0, 10000), BGO "grid --sample $N " RANGES},
    {"grid-mixture", STEPS(0, 0, 1000), BGO "grid --sample $N " MIXTURE},
    {"run", STEPS(0, 0, 30),
     "rm -f log.csv; " BGO "run log.csv --maximize y --budget $N " RANGES "-- echo {a}"},

    {"check-gp", SAMPLES(NUMBERS, 200, 0), CHECK},
    {"check-folds", SAMPLES(NUMBERS, 200, 0), CHECK "--folds 5"},
    {"check-tpe", SAMPLES(NUMBERS, 2000, 0), CHECK "--model tpe"},
    {"predict-gp", USUAL(NUMBERS), BGO "predict $S $C --target yield"},
    {"predict-tpe", USUAL(NUMBERS), BGO "predict $S $C --target yield --model tpe"},
    {"predict-saved", USUAL(NUMBERS),
     CHECK "--save model.json && " BGO "predict --load model.json $C"},
    {"report", USUAL(NUMBERS), BGO "report $S $C --maximize yield -o report.html"},

    {"backtest-gp", STEPS(2000, 0, 10), BACKTEST "--maximize yield"},
    {"backtest-tpe", STEPS(2000, 0, 10), BACKTEST "--maximize yield --model tpe"},
    {"backtest-goals", STEPS(2000, 0, 10), BACKTEST "--maximize yield --minimize cost"},
    {"backtest-boundary", STEPS(2000, 0, 10), BACKTEST "--boundary phase"},
};

const Case *case_at(size_t index)
{
    return index < COUNT_OF(cases) ? &cases[index] : NULL;
}

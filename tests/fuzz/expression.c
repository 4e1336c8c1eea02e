/* Any text either is refused or gives a condition that agrees with its own interval bounds. */
#include "expr/expression.h"

#include <stdlib.h>

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a", "b", "c", "long name"};
    static const Interval bounds[] = {{-2, 3}, {0, 0.3}, {1e-3, 1e6}, {NAN, NAN}};
    const Value rows[][COUNT_OF(names)] = {{-2, 0, 1e-3, value_of(text_of("DMF"))},
                                           {0, 0.1, 1, 5},
                                           {0.2, 0.3, 100, value_empty()},
                                           {3, 0.3, 1e6, 0}};
    char *text = text_copy((Text){(const char *)data, size});
    Error error;
    Expression *expression = expression_parse(text, (Names){names, COUNT_OF(names)}, &error);
    for (size_t i = 0; expression && i < COUNT_OF(rows); i++)
        if (expression_test(expression, rows[i]) == TRUTH_TRUE &&
            !expression_could_hold(expression, bounds))
            abort();
    expression_free(expression);
    free(text);
    return 0;
}

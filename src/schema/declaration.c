#include "schema/declaration.h"

#include "base/memory.h"

typedef struct {
    Names columns;
    unsigned *declared;
} Tally;

bool declarations_visit(const ColumnSettings *settings, Names known, Names also_known,
                        Declarer *declare, void *context)
{
    const struct {
        Names items;
        Declaration declaration;
    } options[] = {{settings->features, DECLARED_FEATURE},
                   {settings->ignored, DECLARED_IGNORED},
                   {settings->categorical, DECLARED_CATEGORY},
                   {settings->log, DECLARED_LOG},
                   {settings->linear, DECLARED_LINEAR}};
    bool ok = true;
    for (size_t option = 0; option < COUNT_OF(options); option++) {
        NameList names = {0};
        for (size_t i = 0; i < options[option].items.count; i++) {
            const char *item = options[option].items.items[i];
            if (names_find(known, item) != NOT_FOUND || names_find(also_known, item) != NOT_FOUND)
                name_list_add(&names, text_of(item));
            else
                name_list_split(&names, item, ',');
        }
        for (size_t i = 0; ok && i < names.count; i++)
            ok = declare(context, names.items[i], options[option].declaration);
        name_list_release(&names);
    }
    return ok;
}

static bool add_to_tally(void *context, const char *name, Declaration declaration)
{
    const Tally *tally = context;
    const size_t column = names_find(tally->columns, name);
    if (column != NOT_FOUND)
        tally->declared[column] |= declaration;
    return true;
}

unsigned *declarations_of(const ColumnSettings *settings, Names columns)
{
    Tally tally = {columns, allocate(columns.count, sizeof(unsigned))};
    declarations_visit(settings, columns, (Names){0}, add_to_tally, &tally);
    return tally.declared;
}

bool declarations_check(unsigned declared, const char *name, Error *error)
{
    const unsigned kinds = declared & (DECLARED_CATEGORY | DECLARED_LOG | DECLARED_LINEAR);
    return !(kinds & (kinds - 1)) ||
           FAIL(error, STATUS_USAGE, "\"%s\" can be only one of --categorical, --log and --linear",
                name);
}

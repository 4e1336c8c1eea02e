/* Recursive descent from text to an Expression's postfix code. */
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "expr/expression.h"

enum { LONGEST_PROGRAM = 20000 };

typedef enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN,
    LEVEL_POWER
} Level;

typedef struct {
    const char *symbol;
    Level level;
    Operation operation;
} Infix;

typedef struct {
    const char *name;
    Operation operation;
    double (*function)(double);
} Function;

typedef struct {
    const char *text, *at;
    Names variables;
    Expression *expression;
    size_t nesting;
    Error *error;
    NameList *growing; /* if not NULL, it holds the variables, and any name becomes one */
} Parser;

/* A symbol comes before any that it starts with. */
static const Infix infixes[] = {
    {"or", LEVEL_OR, OP_OR},           {"||", LEVEL_OR, OP_OR},
    {"and", LEVEL_AND, OP_AND},        {"&&", LEVEL_AND, OP_AND},
    {"<=", LEVEL_COMPARE, OP_AT_MOST}, {">=", LEVEL_COMPARE, OP_AT_LEAST},
    {"==", LEVEL_COMPARE, OP_EQUAL},   {"!=", LEVEL_COMPARE, OP_UNEQUAL},
    {"<>", LEVEL_COMPARE, OP_UNEQUAL}, {"<", LEVEL_COMPARE, OP_LESS},
    {">", LEVEL_COMPARE, OP_GREATER},  {"=", LEVEL_COMPARE, OP_EQUAL},
    {"+", LEVEL_SUM, OP_ADD},          {"-", LEVEL_SUM, OP_SUBTRACT},
    {"**", LEVEL_POWER, OP_POWER},     {"^", LEVEL_POWER, OP_POWER},
    {"*", LEVEL_PRODUCT, OP_MULTIPLY}, {"/", LEVEL_PRODUCT, OP_DIVIDE},
    {"%", LEVEL_PRODUCT, OP_MODULO},
};

static const Function functions[] = {
    {"abs", OP_FUNCTION, fabs},  {"sqrt", OP_FUNCTION, sqrt},   {"exp", OP_FUNCTION, exp},
    {"log", OP_FUNCTION, log},   {"ln", OP_FUNCTION, log},      {"log10", OP_FUNCTION, log10},
    {"log2", OP_FUNCTION, log2}, {"sin", OP_FUNCTION, sin},     {"cos", OP_FUNCTION, cos},
    {"tan", OP_FUNCTION, tan},   {"asin", OP_FUNCTION, asin},   {"acos", OP_FUNCTION, acos},
    {"atan", OP_FUNCTION, atan}, {"tanh", OP_FUNCTION, tanh},   {"floor", OP_FUNCTION, floor},
    {"ceil", OP_FUNCTION, ceil}, {"round", OP_FUNCTION, round}, {"pow", OP_POWER, NULL},
    {"mod", OP_MODULO, NULL},    {"min", OP_MINIMUM, NULL},     {"max", OP_MAXIMUM, NULL},
};

static bool parse_level(Parser *parser, Level level);

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || (byte & 0x80);
}

static bool fail_here(const Parser *parser, const char *fault)
{
    if (!*parser->at)
        return FAIL(parser->error, STATUS_USAGE, "%s at the end", fault);
    return FAIL(parser->error, STATUS_USAGE, "%s at character %zu (\"%.12s\")", fault,
                (size_t)(parser->at - parser->text) + 1, parser->at);
}

static bool is_next(Parser *parser, const char *symbol)
{
    parser->at += strspn(parser->at, " \t\r\n");
    const size_t length = strlen(symbol);
    return strncasecmp(parser->at, symbol, length) == 0 &&
           !(is_name_byte(symbol[0]) && is_name_byte(parser->at[length]));
}

static bool accept(Parser *parser, const char *symbol)
{
    const bool found = is_next(parser, symbol);
    parser->at += found ? strlen(symbol) : 0;
    return found;
}

static bool emit(Parser *parser, Instruction instruction)
{
    Expression *expression = parser->expression;
    APPEND(expression->code, expression->length, instruction);
    return expression->length <= LONGEST_PROGRAM ||
           FAIL(parser->error, STATUS_USAGE, "more than %d terms and operators; split it up",
                LONGEST_PROGRAM);
}

static bool emit_variable(Parser *parser, Text text, bool quoted)
{
    char *name = text_copy(text);
    const bool is_pi = !quoted && strcmp(name, "pi") == 0;
    if (parser->growing && !is_pi && names_find(parser->variables, name) == NOT_FOUND) {
        name_list_add(parser->growing, text);
        parser->variables = names_of(parser->growing);
    }
    const size_t variable = names_find(parser->variables, name);
    bool ok = true;
    if (variable != NOT_FOUND) {
        ok = emit(parser, (Instruction){OP_VARIABLE, .variable = variable});
    } else if (is_pi) {
        ok = emit(parser, (Instruction){OP_CONSTANT, .constant = M_PI});
    } else {
        error_set(parser->error, STATUS_DATA,
                  "\"%.100s\" is not a column (labels go in quotes, odd names in backquotes)",
                  name);
        ok = names_suggest(parser->variables, name, parser->error);
    }
    free(name);
    return ok;
}

static bool parse_quoted(Parser *parser)
{
    const char quote = *parser->at;
    const char *end = strchr(parser->at + 1, quote);
    if (!end)
        return fail_here(parser, "a quote never closes");
    const Text text = text_trim((Text){parser->at + 1, (size_t)(end - parser->at) - 1});
    parser->at = end + 1;
    if (quote == '`')
        return emit_variable(parser, text, true);
    char *label = parser->expression->labels + (text.bytes - parser->text);
    label[text.length] = '\0';
    return emit(parser, (Instruction){OP_CONSTANT, .constant = value_of(text), .label = label});
}

static bool close_bracket(Parser *parser)
{
    return accept(parser, ")") || fail_here(parser, "expected \")\"");
}

static bool parse_arguments(Parser *parser, const Function *function)
{
    if (!parse_level(parser, LEVEL_OR))
        return false;
    if (!function->function && !accept(parser, ","))
        return fail_here(parser, "expected \",\" and a second argument");
    do {
        if ((!function->function && !parse_level(parser, LEVEL_OR)) ||
            !emit(parser, (Instruction){function->operation, .function = function->function}))
            return false;
    } while (function->operation >= OP_MINIMUM && accept(parser, ","));
    return close_bracket(parser);
}

static bool parse_call(Parser *parser, Text text)
{
    const char *names[COUNT_OF(functions)];
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        names[i] = functions[i].name;
        if (text_equal_folded(text, text_of(names[i])))
            return parse_arguments(parser, &functions[i]);
    }
    char *name = text_copy(text);
    error_set(parser->error, STATUS_USAGE,
              "\"%.100s\" is not a function (a name with brackets goes in backquotes)", name);
    names_suggest((Names){names, COUNT_OF(names)}, name, parser->error);
    free(name);
    return false;
}

static bool parse_atom(Parser *parser)
{
    if (accept(parser, "("))
        return parse_level(parser, LEVEL_OR) && close_bracket(parser);
    if (*parser->at && strchr("\"'`", *parser->at))
        return parse_quoted(parser);
    if (is_digit(parser->at[0]) || (parser->at[0] == '.' && is_digit(parser->at[1]))) {
        char *end = NULL;
        const double number = strtod(parser->at, &end);
        if (!isfinite(number))
            return fail_here(parser, "a number is too large");
        parser->at = end;
        return emit(parser, (Instruction){OP_CONSTANT, .constant = number});
    }
    Text name = {parser->at, 0};
    while (is_name_byte(name.bytes[name.length]))
        name.length++;
    if (name.length == 0)
        return fail_here(parser, "expected a number, a name or \"(\"");
    parser->at += name.length;
    return accept(parser, "(") ? parse_call(parser, name) : emit_variable(parser, name, false);
}

static bool parse_prefixed(Parser *parser)
{
    if (accept(parser, "not") || accept(parser, "!"))
        return parse_level(parser, LEVEL_NOT) && emit(parser, (Instruction){OP_NOT});
    if (accept(parser, "-"))
        return parse_level(parser, LEVEL_SIGN) && emit(parser, (Instruction){OP_NEGATE});
    return accept(parser, "+") ? parse_level(parser, LEVEL_SIGN) : parse_atom(parser);
}

static const Infix *accept_infix(Parser *parser, Level lowest)
{
    for (const Infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++)
        if (is_next(parser, infix->symbol))
            return infix->level >= lowest && accept(parser, infix->symbol) ? infix : NULL;
    return NULL;
}

/* In `0 < x < 5`, the second comparison starts from a copy of the first one's right side. */
static bool parse_infixes(Parser *parser, Level lowest)
{
    const Expression *expression = parser->expression;
    size_t comparison = NOT_FOUND;
    for (const Infix *infix = NULL; (infix = accept_infix(parser, lowest));) {
        const bool chained = infix->level == LEVEL_COMPARE && comparison != NOT_FOUND;
        const Level right = infix->level == LEVEL_POWER ? LEVEL_SIGN : infix->level + 1;
        for (size_t i = chained ? expression_operand_start(expression, comparison - 1) : comparison;
             i < comparison; i++)
            if (!emit(parser, expression->code[i]))
                return false;
        if (!parse_level(parser, right) || !emit(parser, (Instruction){infix->operation}))
            return false;
        comparison = infix->level == LEVEL_COMPARE ? expression->length - 1 : NOT_FOUND;
        if (chained && !emit(parser, (Instruction){OP_AND}))
            return false;
    }
    return true;
}

/* Each level of nesting leaves at most two operands waiting on the evaluator's stack. */
static bool parse_level(Parser *parser, Level level)
{
    if (++parser->nesting > DEEPEST_EXPRESSION / 2)
        return fail_here(parser, "nested more than 100 deep");
    const bool ok = parse_prefixed(parser) && parse_infixes(parser, level);
    parser->nesting--;
    return ok;
}

static bool check_makes_sense(const Parser *parser)
{
    const Expression *expression = parser->expression;
    if (*parser->at)
        return fail_here(parser, "expected an operator");
    const Operation last = expression->code[expression->length - 1].operation;
    if (last < OP_LESS && last != OP_NOT)
        return FAIL(parser->error, STATUS_USAGE, "this is not a condition; compare it, as in > 0");
    for (size_t i = 0; i < expression->length; i++) {
        const Instruction *step = &expression->code[i];
        if (!step->label || !isnan(step->constant))
            continue;
        const Instruction *other = expression_compared_with(expression, i);
        if (!other || other->operation != OP_VARIABLE)
            return FAIL(parser->error, STATUS_USAGE,
                        "the text \"%.100s\" can only be compared with a column "
                        "(a column's name goes in backquotes)",
                        step->label);
        if (!*step->label && expression_use(expression, i) != USE_EQUALITY)
            return FAIL(parser->error, STATUS_USAGE, "an empty cell has no order; use == or !=");
    }
    return true;
}

static Parser parser_new(const char *text, Names variables, Error *error, NameList *growing)
{
    const Expression empty = {.text = text_copy(text_of(text)), .labels = text_copy(text_of(text))};
    return (Parser){text, text, variables, duplicate(&empty, 1, sizeof empty), 0, error, growing};
}

Expression *expression_parse(const char *text, Names variables, Error *error)
{
    Parser parser = parser_new(text, variables, error, NULL);
    if (parse_level(&parser, LEVEL_OR) && check_makes_sense(&parser))
        return parser.expression;
    error_prefix(error, "'%.200s': ", text);
    expression_free(parser.expression);
    return NULL;
}

void expression_list_names(const char *text, NameList *names)
{
    Error ignored;
    Parser parser = parser_new(text, names_of(names), &ignored, names);
    parse_level(&parser, LEVEL_OR);
    expression_free(parser.expression);
}

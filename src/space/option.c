/* The range or the choices that follow the name in --param. */
#include <ctype.h>

#include "base/memory.h"
#include "space/parameter.h"
#include "table/record.h"

/* A choice as it was typed, with any quotes. */
typedef struct {
    Text text;
    bool runs_on; /* the comma after it could be part of a name */
} Piece;

/* The length of the locant that starts the text: a number, a letter or both, and any primes. */
static size_t locant_length(Text text)
{
    size_t length = strspn(text.bytes, "0123456789");
    uint32_t letter = 0;
    const size_t size = length < text.length ? text_decode(text_after(text, length), &letter) : 0;
    if (size > 1 || (size && isalpha((int)letter)))
        length += size;
    while (length &&
           (text.bytes[length] == '\'' || text_starts_with(text_after(text, length), "′")))
        length += text.bytes[length] == '\'' ? 1 : strlen("′");
    return length;
}

static bool ends_with_locant(Text text)
{
    size_t start = text.length;
    while (start && !strchr("-:", text.bytes[start - 1]))
        start--;
    return start < text.length && start + locant_length(text_after(text, start)) == text.length;
}

/* Whether it is like 4-dioxane, or like the 2 in 1,2,4-triazole. */
static bool continues_name(Piece piece)
{
    const size_t length = locant_length(piece.text);
    if (length == piece.text.length)
        return piece.runs_on;
    return length && strchr("- ", piece.text.bytes[length]) &&
           !is_digit(piece.text.bytes[length + 1]);
}

static bool find_doubtful_commas(Piece *pieces, size_t count)
{
    size_t opened = 0;
    size_t closed = 0;
    for (Piece *piece = pieces; piece + 1 < pieces + count; piece++) {
        if (text_starts_with(piece->text, "\""))
            continue;
        opened += text_count(piece->text, '(') + text_count(piece->text, '[');
        closed += text_count(piece->text, ')') + text_count(piece->text, ']');
        piece->runs_on = opened > closed;
    }
    bool any = false;
    for (size_t i = count; i-- > 1;) {
        pieces[i - 1].runs_on |= ends_with_locant(pieces[i - 1].text) && continues_name(pieces[i]);
        any |= pieces[i - 1].runs_on;
    }
    return any;
}

/* Appends the list with quotes around each doubtful name, or else around each of its parts. */
static void append_spelling(const Piece *pieces, size_t count, bool joined, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        const bool before = i && pieces[i - 1].runs_on;
        const bool after = pieces[i].runs_on;
        const char *quote = before || after ? "\"" : "";
        error_append(error, "%s%s%.*s%s", i ? "," : "", joined && before ? "" : quote,
                     (int)pieces[i].text.length, pieces[i].text.bytes,
                     joined && after ? "" : quote);
    }
}

static bool split_choices(NameList *choices, const char *text, Error *error)
{
    Record record = {0};
    if (record_split(&record, text_of(text), ',') != RECORD_UNTERMINATED) {
        record_release(&record);
        return FAIL(error, STATUS_DATA,
                    "write the choices on one line, and put any quotes around a whole choice, as "
                    "in \"1,4-dioxane\",DMF");
    }
    Piece *pieces = allocate(record.count, sizeof *pieces);
    for (size_t i = 0; i < record.count; i++) {
        name_list_add(choices, record_cell(&record, i));
        const char *end = strchrnul(text, ',');
        for (size_t quoted = text_count(record_cell(&record, i), ','); quoted; quoted--)
            end = strchrnul(end + 1, ',');
        pieces[i].text = text_trim((Text){text, (size_t)(end - text)});
        text = end + 1;
    }
    const bool doubtful = find_doubtful_commas(pieces, record.count);
    if (doubtful) {
        error_set(error, STATUS_DATA, "a comma here could be part of a name. If it is, write ");
        append_spelling(pieces, record.count, true, error);
        error_append(error, " and if it is not, write ");
        append_spelling(pieces, record.count, false, error);
        error_append(error, " (in a shell, put a backslash before each quote)");
    }
    free(pieces);
    record_release(&record);
    return !doubtful;
}

static bool parse_range(Parameter *parameter, Names fields, Error *error)
{
    double numbers[] = {NAN, NAN, NAN};
    size_t count = 0;
    bool log = false;
    bool integer = false;
    for (size_t i = 0; i < fields.count; i++) {
        const Text field = text_trim(text_of(fields.items[i]));
        const Value number = value_of(field);
        if (i >= 2 && text_equal_folded(field, text_of("log")))
            log = true;
        else if (i >= 2 && text_equal_folded(field, text_of("int")))
            integer = true;
        else if (count < COUNT_OF(numbers) && !isnan(number))
            numbers[count++] = number;
        else
            return FAIL(error, STATUS_DATA,
                        "\"%.100s\" does not fit MIN:MAX, which :STEP, :int and :log may follow",
                        fields.items[i]);
    }
    return parameter_set_range(parameter, numbers[0], numbers[1], numbers[2], integer, error) &&
           (!log || parameter_set_log(parameter, true, error));
}

/* 0..1, 0-1 and 0,5:1,5 are meant as ranges, but 1:1,1:2 is a list of ratios. */
static bool is_garbled_range(Names choices)
{
    bool numbers = false;
    bool colons = false;
    for (size_t i = 0; i < choices.count; i++) {
        const char *choice = choices.items[i];
        if (choice[strspn(choice, "0123456789.-: ")])
            return false;
        numbers |= !isnan(value_of(text_trim(text_of(choice))));
        colons |= strchr(choice, ':') != NULL;
    }
    return choices.count == 1 ? !numbers : numbers && colons;
}

bool parameter_parse(Parameter *parameter, const char *text, Error *error)
{
    const bool quoted = strchr(text, '"') != NULL;
    NameList list = {0};
    bool ok = false;
    if (!quoted && strchr(text, ':') && !strchr(text, ',')) {
        name_list_split(&list, text, ':');
        ok = parse_range(parameter, names_of(&list), error);
    } else if (split_choices(&list, text, error)) {
        ok = !quoted && is_garbled_range(names_of(&list))
                 ? FAIL(error, STATUS_DATA,
                        "write a range as MIN:MAX or MIN:MAX:STEP, with decimal points, and "
                        "choices as A,B,C")
                 : parameter_set_choices(parameter, names_of(&list), error);
    }
    name_list_release(&list);
    return ok;
}

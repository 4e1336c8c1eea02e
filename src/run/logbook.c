/* The log as a run's only memory. A row is marked before its experiment starts, and is found again
 * by its settings, so that people may sort and edit the file meanwhile. */
#include "run/trial.h"

#include "table/editor.h"
#include "table/writer.h"

/* Tells a run's rows from those that someone is running by hand. */
static const char marker[] = "started by bgo run";

typedef enum { ROW_UNSTARTED, ROW_MARKED, ROW_FINISHED, ROW_TAKEN } RowState;

typedef struct {
    RowId id;
    RowState state;
    Value *values;
} Row;

typedef struct {
    const Layout *layout;
    Editor editor;
    const Table *table;
    size_t *columns; /* each setting's, then each measured column's */
    const size_t *measured;
    size_t reason;
    DecimalMark mark;
    Row *rows; /* those that a run may write in, and those that are finished */
    size_t count, finished;
} Book;

static void note_row(Book *book, RowId id, const Value *row)
{
    bool started = false;
    bool finished = false;
    for (size_t i = 0; i < book->layout->outcome_count; i++) {
        const Value result = row[book->measured[i]];
        started |= !value_is_blank(result);
        finished |= !value_is_blank(result) && value_kind(result) != VALUE_RUNNING;
    }
    book->finished += finished;
    const bool is_candidate = !started && book->layout->one_sheet;
    const bool marked = !is_candidate && book->reason != NOT_FOUND &&
                        value_equal(row[book->reason], value_of_word(text_of(marker)));
    const RowState unfinished = marked ? ROW_MARKED : ROW_UNSTARTED;
    if (finished || marked || is_candidate)
        APPEND(book->rows, book->count,
               (Row){id, finished ? ROW_FINISHED : unfinished,
                     duplicate(row, book->table->columns.count, sizeof *row)});
}

/* Close the book also after a failure. */
static bool book_open(Book *book, const Layout *layout, Error *error)
{
    const size_t settings = layout->names.count;
    *book = (Book){layout, .columns = allocate(settings + layout->measured.count, sizeof(size_t))};
    if (!editor_open(&book->editor, layout->path, &layout->table, layout->measured,
                     layout->files->runtime, error))
        return false;
    book->table = book->editor.table;
    book->measured = book->columns + settings;
    for (size_t i = 0; i < settings + layout->measured.count; i++)
        if (!table_column(book->table,
                          i < settings ? layout->names.items[i]
                                       : layout->measured.items[i - settings],
                          &book->columns[i], error))
            return false;
    book->reason = names_find(book->table->columns, REASON_COLUMN);
    book->mark = destination_like((Destination){0}, book->table, &layout->source).mark;
    const Sheet sheet = {.table = book->table};
    FOR_EACH_ROW (row, &sheet)
        note_row(book, row.id, row.cells);
    return true;
}

static void book_close(Book *book)
{
    for (size_t i = 0; i < book->count; i++)
        free(book->rows[i].values);
    free(book->rows);
    free(book->columns);
    editor_close(&book->editor);
}

/* How many of the settings a row has, or 0 if it differs in a feature or in its result. */
static size_t agreement(const Book *book, const Row *row, const Trial *trial)
{
    if (row->state == ROW_FINISHED && !trial->failure) {
        const Datum *result = trial->findings;
        const size_t column = book->measured[names_find(book->layout->measured, result->name)];
        if (result->number && row->values[column] != result->value)
            return 0;
    }
    size_t agreeing = 0;
    for (size_t i = 0; i < trial->setting_count; i++) {
        const bool same = value_equal(row->values[book->columns[i]], trial->settings[i].value);
        if (!same && book->layout->settings[i].feature)
            return 0;
        agreeing += same;
    }
    return agreeing;
}

/* The trial's row, which no other trial will then be given; or NULL. */
static const Row *take_row(Book *book, const Trial *trial, RowState state)
{
    Row *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < book->count; i++) {
        Row *row = &book->rows[i];
        const size_t agreeing = row->state == state ? agreement(book, row, trial) : 0;
        if (agreeing > most) {
            most = agreeing;
            best = row;
        }
    }
    if (best)
        best->state = ROW_TAKEN;
    return best;
}

static bool read_trial(const Book *book, const Row *row, Trial *trial, Error *error)
{
    Record record = {0};
    const bool ok = table_record(book->table, row->id, &record, error);
    for (const size_t *column = book->columns; column < book->measured; column++)
        trial_add_setting(trial, book->layout, record_cell(&record, *column), book->table)->value =
            row->values[*column];
    record_release(&record);
    return ok;
}

bool logbook_survey(const Layout *layout, const JobPool *job_pool, Backlog *backlog, Error *error)
{
    Book book;
    bool ok = book_open(&book, layout, error);
    trials_release(&backlog->waiting);
    backlog->finished = book.finished;
    for (size_t i = 0; ok && i < job_pool->count; i++)
        take_row(&book, job_pool->jobs[i].task, ROW_MARKED);
    for (size_t i = 0; ok && i < backlog->ruled_out.count; i++)
        take_row(&book, &backlog->ruled_out.items[i], ROW_MARKED);
    for (size_t i = 0; ok && i < book.count; i++)
        if (book.rows[i].state == ROW_MARKED)
            ok = read_trial(&book, &book.rows[i], trials_add(&backlog->waiting, (Trial){0}), error);
    book_close(&book);
    return ok;
}

static void put_text(const Book *book, Buffer *row, size_t column, const char *text)
{
    row_put(row, book->table->dialect.separator, column, text_of(text));
}

static bool is_in_percent(const Book *book, size_t column)
{
    return book->table->spellings[column].first_percent != NO_ROW;
}

/* Among 45% and 60%, a result of 0.5 could mean 50%. It stays bare, for the next reading of the log
 * to ask about. */
static bool could_be_fraction(const Book *book, size_t column, Value value)
{
    const Spellings *seen = &book->table->spellings[column];
    return value_is_small(value) &&
           (seen->first_small_percent == NO_ROW || seen->first_fraction != NO_ROW);
}

/* Puts the unit that the column's other cells have before or after a number. */
static void add_unit(const Book *book, size_t column, Buffer *cell)
{
    const Spellings *seen = &book->table->spellings[column];
    if (book->table->readings[column] != READ_QUANTITIES || !seen->quantities)
        return;
    Buffer other = {0};
    table_cell(book->table, seen->units[0].row, column, &other);
    double number = 0;
    Text unit = text_of("");
    quantity_parse(buffer_text(&other), book->mark, &number, &unit);
    Buffer joined = {0};
    if (unit.bytes < other.bytes + strcspn(other.bytes, "0123456789"))
        buffer_format(&joined, "%.*s%s", (int)unit.length, unit.bytes, cell->bytes);
    else
        buffer_format(&joined, "%s %.*s", cell->bytes, (int)unit.length, unit.bytes);
    buffer_release(&other);
    buffer_release(cell);
    *cell = joined;
}

/* A number is written as its column's others are. Where 1.234 could be taken for a thousand and
 * more, as among semicolons or commas that are not separators, an amount gets a further 0. */
static void put_datum(const Book *book, Buffer *row, size_t column, const Datum *datum,
                      bool is_amount, bool needs_unit)
{
    const bool doubts = book->mark == MARK_COMMA || book->table->dialect.separator == ';' ||
                        book->layout->tuples.count;
    Buffer cell = {0};
    buffer_add(&cell, text_of(datum->text));
    if (datum->number) {
        double number = 0;
        if (is_amount && doubts &&
            number_parse(buffer_text(&cell), MARK_UNKNOWN, &number) == SPELLING_DOUBTFUL_POINT)
            buffer_add_byte(&cell, '0');
        char *point = strchr(cell.bytes, '.');
        if (point && book->mark == MARK_COMMA)
            *point = ',';
        if (datum->percent)
            buffer_add_byte(&cell, '%');
        else if (needs_unit)
            add_unit(book, column, &cell);
    }
    put_text(book, row, column, cell.bytes);
    buffer_release(&cell);
}

/* The text of a row that is there, or of a new one with the trial's settings. */
static Buffer *edit_row(Book *book, const Row *found, const Trial *trial)
{
    if (book->reason == NOT_FOUND)
        book->reason = editor_add_column(&book->editor, REASON_COLUMN);
    if (found)
        return editor_row(&book->editor, found->id);
    Buffer *row = editor_add_row(&book->editor);
    for (size_t i = 0; i < trial->setting_count; i++) {
        Datum datum = trial->settings[i];
        datum.percent |= is_in_percent(book, book->columns[i]);
        put_datum(book, row, book->columns[i], &datum, book->layout->settings[i].quantity,
                  book->layout->files->space);
    }
    return row;
}

static void put_state(const Book *book, Buffer *row, const char *outcome, const char *reason)
{
    for (size_t i = 0; i < book->layout->outcome_count; i++)
        put_text(book, row, book->measured[i], outcome);
    put_text(book, row, book->reason, reason);
}

/* Beyond what is measured, a finding may fill an empty cell that is not a feature's. */
static bool may_fill(const Book *book, const Row *found, size_t column)
{
    const Layout *layout = book->layout;
    for (size_t i = 0; i < layout->names.count + layout->measured.count; i++)
        if (book->columns[i] == column && (i >= layout->names.count || layout->settings[i].feature))
            return i >= layout->names.count;
    return column != NOT_FOUND && column != book->reason &&
           (!found || value_is_blank(found->values[column]));
}

static void record(Book *book, const Trial *trial)
{
    const Row *found = take_row(book, trial, ROW_MARKED);
    found = found ? found : take_row(book, trial, ROW_UNSTARTED);
    Buffer *row = edit_row(book, found, trial);
    if (trial->failure) {
        put_state(book, row, "failed", trial->failure);
        return;
    }
    put_state(book, row, "", "");
    for (size_t i = 0; i < trial->finding_count; i++) {
        Datum finding = trial->findings[i];
        /* A key "CO" is no result for a column "Co". */
        const size_t measured = names_find_exactly(book->layout->measured, finding.name);
        const size_t column = measured != NOT_FOUND
                                  ? book->measured[measured]
                                  : names_find_exactly(book->table->columns, finding.name);
        if (!*finding.name || !may_fill(book, found, column))
            continue;
        finding.percent |=
            is_in_percent(book, column) && !could_be_fraction(book, column, finding.value);
        put_datum(book, row, column, &finding, true, true);
    }
}

bool logbook_write(const Layout *layout, LogEntry entry, const Trials *trials, Error *error)
{
    Book book;
    bool ok = book_open(&book, layout, error);
    for (size_t i = 0; ok && i < trials->count; i++) {
        const Trial *trial = &trials->items[i];
        if (entry == ENTRY_CLAIM)
            put_state(&book, edit_row(&book, take_row(&book, trial, ROW_UNSTARTED), trial),
                      "running", marker);
        else if (entry == ENTRY_RESULT || !take_row(&book, trial, ROW_FINISHED))
            record(&book, trial);
    }
    ok = ok && editor_save(&book.editor, error);
    book_close(&book);
    return ok;
}

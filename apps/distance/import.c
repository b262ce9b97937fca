#include "apps/distance/import.h"

#include "apps/distance/numeral.h"
#include "base/map.h"
#include "base/text.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/static.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Where the table lies in a grid. */
struct frame {
    const struct cell_grid *grid;
    const struct grid_row *header;
    int name_column;
    int shift; /* 1 where the header has no cell above the names, as R writes it */
    const struct grid_row **games;
    int game_count;
    int *columns;
    int column_count;
    struct pool pool;
};

static const char *unmarked(const char *text)
{
    return text + (*text == '\'');
}

static const char *heading(const struct frame *frame, int column)
{
    return unmarked(grid_cell(frame->header, column - frame->shift));
}

static bool is_text(const char *cell)
{
    double unused = 0;
    return !numeral_read(cell, '.', &unused) && !numeral_read(cell, ',', &unused);
}

static bool refuse(const struct frame *frame, const struct grid_row *row, struct error *error)
{
    return error_locate(error, frame->grid->path, row ? row->line : 0);
}

/* A title has a cell or two, and ends before the table does. */
static const struct grid_row *find_header(const struct cell_grid *grid)
{
    int widest = 0;
    for (int i = 0; i < grid->row_count; i++)
        widest = grid->rows[i].extent > widest ? grid->rows[i].extent : widest;
    for (const struct grid_row *row = grid->rows; row < grid->rows + grid->row_count; row++)
        if (*row->cells[0] != '#' && (row->filled > 2 || (row->extent == widest && widest > 1)))
            return row;
    return NULL;
}

static bool repeats_header(const struct frame *frame, const struct grid_row *row)
{
    for (int i = 0; i < row->extent; i++)
        if (strcmp(row->cells[i], grid_cell(frame->header, i)) != 0)
            return false;
    return row->extent == frame->header->extent;
}

/* A row of one cell is a note or the title of a section. */
static void find_games(struct frame *frame)
{
    const struct cell_grid *grid = frame->grid;
    frame->games = pool_alloc(&frame->pool, grid->row_count, sizeof(const struct grid_row *));
    for (const struct grid_row *row = frame->header + 1; row < grid->rows + grid->row_count; row++)
        if (row->filled > 1 && !repeats_header(frame, row))
            frame->games[frame->game_count++] = row;
}

/* What the games have in a column. */
struct census {
    int filled, texts, whole_numbers;
};

static struct census take_census(const struct frame *frame, int column)
{
    struct census census = {0};
    for (int game = 0; game < frame->game_count; game++) {
        const char *cell = grid_cell(frame->games[game], column);
        bool is_whole = *cell && !cell[strspn(cell, "0123456789")];
        census.filled += *cell != '\0';
        census.whole_numbers += is_whole;
        census.texts += !is_whole && is_text(cell);
    }
    return census;
}

/* The first that is mostly text, or else a first column that numbers the games. -1 if neither. */
static int find_name_column(const struct frame *frame)
{
    for (int column = 0; column < frame->header->extent; column++) {
        struct census census = take_census(frame, column);
        if (census.texts > 0 && 2 * census.texts >= census.filled &&
            2 * census.filled >= frame->game_count)
            return column;
    }
    return take_census(frame, 0).whole_numbers == frame->game_count ? 0 : -1;
}

static bool holds_only_text(const struct frame *frame, int column)
{
    bool has_text = false;
    for (int game = 0; game < frame->game_count; game++) {
        const char *cell = grid_cell(frame->games[game], column);
        if (*cell && !is_text(cell))
            return false;
        has_text |= *cell != '\0';
    }
    return has_text;
}

static bool counts_the_rows(const struct frame *frame, int column)
{
    int64_t first = 0;
    for (int game = 0; game < frame->game_count; game++) {
        int64_t number = 0;
        if (!text_to_integer(grid_cell(frame->games[game], column), &number))
            return false;
        first = game == 0 ? number : first;
        if (first < 0 || first > 1 || number != first + game)
            return false;
    }
    return frame->game_count > 2;
}

/* Why a column is no concept, or NULL. pandas and R head their row numbers as listed here. Under
 * another heading, they must stand before the names. */
static const char *find_objection(const struct frame *frame, int column)
{
    static const char *const of_rows[] = {"id", "index", "level_0", "...1"};
    const char *name = heading(frame, column);
    bool is_index = strncasecmp(name, "Unnamed: ", strlen("Unnamed: ")) == 0;
    for (int i = 0; i < COUNT_OF(of_rows); i++)
        is_index |= strcasecmp(name, of_rows[i]) == 0;
    if (is_index || (column < frame->name_column && counts_the_rows(frame, column)))
        return "numbers the rows";
    return holds_only_text(frame, column) ? "holds no number" : NULL;
}

static void find_columns(struct frame *frame, FILE *notices)
{
    int extent = frame->header->extent;
    frame->shift =
        frame->name_column == 0 && frame->header->filled == extent && frame->grid->separator != ',';
    for (int game = 0; game < frame->game_count; game++)
        frame->shift &= frame->games[game]->extent == extent + 1;
    frame->columns = pool_alloc(&frame->pool, extent, sizeof *frame->columns);
    for (int column = frame->shift; column < extent + frame->shift; column++) {
        if (column == frame->name_column || !*heading(frame, column))
            continue;
        const char *objection = find_objection(frame, column);
        if (objection)
            fprintf(notices, "%s:%d: left out the column \"%s\", which %s.\n", frame->grid->path,
                    frame->header->line, heading(frame, column), objection);
        else
            frame->columns[frame->column_count++] = column;
    }
}

/* A first column of text, with concepts after it, is the plain form and needs no word. */
static void announce_columns(const struct frame *frame, FILE *notices)
{
    if (frame->name_column == 0 && take_census(frame, 0).texts > 0)
        return;
    fprintf(notices, "%s:%d: took column %d, \"%s\", for the games' names", frame->grid->path,
            frame->header->line, frame->name_column + 1, heading(frame, frame->name_column));
    for (int i = 0; i < frame->column_count && frame->columns[i] < frame->name_column; i++)
        fprintf(notices, ", \"%s\" for a concept", heading(frame, frame->columns[i]));
    fprintf(notices, "; %d columns are concepts.\n", frame->column_count);
}

/* Before the names, a column without a heading numbers the rows. */
static bool check_headings(const struct frame *frame, struct error *error)
{
    for (int game = 0; game < frame->game_count; game++) {
        const struct grid_row *row = frame->games[game];
        for (int column = frame->name_column + 1; column < row->extent; column++) {
            if (!*row->cells[column] || *heading(frame, column))
                continue;
            bool split = frame->grid->separator == ',' && column >= frame->header->extent;
            error_set(error, "\"%.60s\" stands in column %d, which has no heading in line %d%s",
                      row->cells[column], column + 1, frame->header->line,
                      split ? "; a name or number with a comma needs quotes" : "");
            return refuse(frame, row, error);
        }
    }
    return true;
}

/* Our own concepts are known by their names. */
static struct corpus_concept concept_named(const char *name)
{
    int index = concept_find(name);
    if (index >= 0)
        return (struct corpus_concept){concept_at(index)->name, concept_category(index)};
    index = static_concept_find(name);
    if (index < 0)
        return (struct corpus_concept){name, NULL};
    return (struct corpus_concept){static_concept_at(index)->name,
                                   static_concept_at(index)->category};
}

static bool name_concepts(struct corpus *corpus, const struct frame *frame, struct error *error)
{
    struct map seen = {0};
    bool named = true;
    for (int i = 0; named && i < frame->column_count; i++) {
        const char *name = heading(frame, frame->columns[i]);
        double number = 0;
        int64_t id = 0;
        bool is_id = text_to_integer(name, &id) && id > 0;
        bool is_value = numeral_read(name, strchr(name, ',') ? ',' : '.', &number);
        if (is_value && !is_id && !isnan(number))
            named = error_set(error, "\"%s\" is no concept; the first row must name them", name);
        else if ((*map_at(&seen, corpus_name_key(name)))++)
            named = error_set(error, "two columns have the heading \"%s\"", name);
        corpus->concepts[i] = concept_named(name);
    }
    map_free(&seen);
    return named || refuse(frame, frame->header, error);
}

static bool name_games(struct corpus *corpus, const struct frame *frame, struct error *error)
{
    struct map lines = {0};
    bool named = true;
    for (int game = 0; named && game < frame->game_count; game++) {
        const struct grid_row *row = frame->games[game];
        const char *name = unmarked(grid_cell(row, frame->name_column));
        int *line = map_at(&lines, hash_text(0, name));
        if (!*name)
            named = error_set(error, "this row has no name in column %d", frame->name_column + 1);
        else if (*line)
            named = error_set(error, "\"%s\" is also in line %d; name each game once", name, *line);
        else if (strcasecmp(name, "total") == 0 || strcasecmp(name, "grand total") == 0)
            named = error_set(error, "a row of totals is no game; remove it");
        if (!named)
            refuse(frame, row, error);
        *line = row->line;
        corpus->games[game] = (struct corpus_game){name, frame->grid->path, -1};
    }
    map_free(&lines);
    return named;
}

static char find_decimal_mark(const struct frame *frame)
{
    bool has_comma = false;
    for (int game = 0; game < frame->game_count; game++) {
        for (int i = 0; i < frame->column_count; i++) {
            const char *cell = grid_cell(frame->games[game], frame->columns[i]);
            if (numeral_mark(cell))
                return numeral_mark(cell);
            has_comma |= strchr(cell, ',') != NULL;
        }
    }
    return has_comma || frame->grid->separator == ';' ? 0 : '.';
}

static bool read_values(struct corpus *corpus, const struct frame *frame, struct error *error)
{
    char mark = find_decimal_mark(frame);
    for (int game = 0; game < frame->game_count; game++) {
        for (int i = 0; i < frame->column_count; i++) {
            const char *cell = grid_cell(frame->games[game], frame->columns[i]);
            if (numeral_read(cell, mark, &corpus_row(corpus, game)[i]))
                continue;
            numeral_refuse(cell, mark, error);
            error_prefix(error, "under \"%s\": ", corpus->concepts[i].name);
            return refuse(frame, frame->games[game], error);
        }
    }
    return true;
}

static bool read_frame(struct corpus *corpus, struct frame *frame, FILE *notices,
                       struct error *error)
{
    if (frame->header)
        find_games(frame);
    if (frame->game_count == 0) {
        error_set(error, "this is no table of games: it needs a row that names the concepts, and "
                         "under it a row for each game, with its name first");
        return refuse(frame, NULL, error);
    }
    frame->name_column = find_name_column(frame);
    if (frame->name_column < 0) {
        error_set(error, "no column names the games; put their names first");
        return refuse(frame, frame->header, error);
    }
    find_columns(frame, notices);
    if (!check_headings(frame, error))
        return false;
    announce_columns(frame, notices);
    corpus_open(corpus, frame->game_count, frame->column_count);
    return name_concepts(corpus, frame, error) && name_games(corpus, frame, error) &&
           read_values(corpus, frame, error);
}

bool corpus_of_grid(struct corpus *corpus, const struct cell_grid *grid, FILE *notices,
                    struct error *error)
{
    *corpus = (struct corpus){0};
    struct frame frame = {grid, find_header(grid)};
    bool read = read_frame(corpus, &frame, notices, error);
    pool_free(&frame.pool);
    return read;
}

static int column_named(const struct grid_row *header, const char *name)
{
    for (int i = 0; header && i < header->extent; i++)
        if (strcasecmp(header->cells[i], name) == 0)
            return i;
    return -1;
}

static bool has_ids_and_names(const struct grid_row *header)
{
    return column_named(header, "id") >= 0 && column_named(header, "name") >= 0;
}

bool grid_lists_ids(const struct cell_grid *grid)
{
    const struct grid_row *header = find_header(grid);
    for (int i = 0; header && i < header->extent; i++) {
        int64_t id = 0;
        if (concept_named(header->cells[i]).category || text_to_integer(header->cells[i], &id))
            return false;
    }
    return has_ids_and_names(header);
}

bool corpus_apply_ids(struct corpus *corpus, const struct cell_grid *list, int *named,
                      struct error *error)
{
    const struct grid_row *header = find_header(list);
    if (!header || !has_ids_and_names(header)) {
        error_set(error, "a list of ids needs the columns id and name");
        return error_locate(error, list->path, header ? header->line : 0);
    }
    int id = column_named(header, "id");
    int name = column_named(header, "name");
    int category = column_named(header, "category");
    category = category < 0 ? column_named(header, "type") : category;
    struct map columns = {0};
    for (int i = 0; i < corpus->concept_count; i++)
        *map_at(&columns, corpus_name_key(corpus->concepts[i].name)) = i + 1;
    for (const struct grid_row *row = header + 1; row < list->rows + list->row_count; row++) {
        int column = *map_at(&columns, corpus_name_key(grid_cell(row, id)));
        column = column ? column : *map_at(&columns, corpus_name_key(grid_cell(row, name)));
        if (!column || !*grid_cell(row, name))
            continue;
        ++*named;
        corpus->concepts[column - 1] = concept_named(grid_cell(row, name));
        if (category >= 0 && *grid_cell(row, category))
            corpus->concepts[column - 1].category = grid_cell(row, category);
    }
    map_free(&columns);
    return true;
}

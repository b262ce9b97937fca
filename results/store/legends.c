/* /playtest gives each variant a legend. The tables below it hold each distinct legend once. */
#include "base/map.h"
#include "results/store/groups.h"
#include "tourney/model/playtest.h"

#include <stdlib.h>
#include <string.h>

#define NAMES PLAYTEST_GROUP "/names"
#define SITES PLAYTEST_GROUP "/sites"
#define LINKS PLAYTEST_GROUP "/links"

struct legends {
    const struct legend **items;
    int count;
};

static int64_t *add_owners(struct table *table)
{
    return table_add_integers(table, "legend", "see " PLAYTEST_GROUP "/legend");
}

static void write_names(struct hdf *hdf, struct legends legends)
{
    struct table table = {0};
    for (int i = 0; i < legends.count; i++)
        table.row_count += (size_t)legends.items[i]->entry_count;
    int64_t *owner = add_owners(&table);
    int64_t *topic = table_add_integers(&table, "topic", "1: first move; 4: ending; 5: move kind");
    const char **name = table_add_texts(&table, "name", "what it is called");
    int64_t *bin = table_add_integers(&table, "bin", "that counts it in the tallies");
    int64_t *declared = table_add_integers(&table, "declared", "1 if the rules provide for it");
    int64_t *from = table_add_integers(&table, "from", "the site that a first move leaves");
    int64_t *to = table_add_integers(&table, "to", "the site that it goes to");
    for (int i = 0, row = 0; i < legends.count; i++) {
        for (int k = 0; k < legends.items[i]->entry_count; k++, row++) {
            const struct legend_entry *entry = &legends.items[i]->entries[k];
            owner[row] = i;
            topic[row] = entry->topic;
            name[row] = entry->name;
            bin[row] = entry->bin;
            declared[row] = entry->is_declared;
            from[row] = entry->from;
            to[row] = entry->to;
        }
    }
    hdf_write_and_free(hdf, NAMES, table);
}

static void write_sites(struct hdf *hdf, struct legends legends)
{
    struct table table = {0};
    for (int i = 0; i < legends.count; i++)
        table.row_count += (size_t)legends.items[i]->board.site_count;
    int64_t *owner = add_owners(&table);
    const char **name = table_add_texts(&table, "name", "of the site; a legend's count from 0");
    double *x = table_add_reals(&table, "x", "neighbours are about 1 apart");
    double *y = table_add_reals(&table, "y", "it points down");
    int64_t *shape =
        table_add_integers(&table, "shape", "0 square, 1 hexagon, 2 point, 3 pit, 4 and 5 an edge");
    int64_t *aside = table_add_integers(&table, "aside", "1 if it is only drawn");
    for (int i = 0, row = 0; i < legends.count; i++) {
        for (int k = 0; k < legends.items[i]->board.site_count; k++, row++) {
            const struct site *site = &legends.items[i]->board.sites[k];
            owner[row] = i;
            name[row] = pool_format(&table.pool, "%.*s", (int)sizeof site->name, site->name);
            x[row] = site->x;
            y[row] = site->y;
            shape[row] = site->shape;
            aside[row] = site->aside;
        }
    }
    hdf_write_and_free(hdf, SITES, table);
}

static void write_links(struct hdf *hdf, struct legends legends)
{
    struct table table = {0};
    for (int i = 0; i < legends.count; i++)
        table.row_count += (size_t)legends.items[i]->board.link_count;
    int64_t *owner = add_owners(&table);
    int64_t *from = table_add_integers(&table, "from", "the site at one end of a drawn line");
    int64_t *to = table_add_integers(&table, "to", "that at the other");
    for (int i = 0, row = 0; i < legends.count; i++) {
        for (int k = 0; k < legends.items[i]->board.link_count; k++, row++) {
            owner[row] = i;
            from[row] = legends.items[i]->board.links[k].from;
            to[row] = legends.items[i]->board.links[k].to;
        }
    }
    hdf_write_and_free(hdf, LINKS, table);
}

bool legends_write(struct hdf *hdf, const struct experiment *experiment)
{
    struct legends legends = {0};
    struct map numbers = {0};
    struct table table = {.row_count = (size_t)experiment->variant_count};
    int64_t *variant = table_add_integers(&table, "variant", "row of /variants");
    int64_t *number = table_add_integers(&table, "legend", "its names and board, in groups below");
    int64_t *dealt = table_add_integers(&table, "dealt", "1 if chance moves before any seat does");
    for (int row = 0; row < experiment->variant_count; row++) {
        const struct legend *legend = experiment->variants[row].legend;
        variant[row] = row;
        if (!legend)
            continue;
        int *known = map_at(&numbers, legend->hash);
        if (*known == 0) {
            legends.items = memory_extend(legends.items, legends.count, sizeof(struct legend *));
            legends.items[legends.count] = legend;
            *known = ++legends.count;
        }
        number[row] = *known - 1;
        dealt[row] = legend->is_dealt;
    }
    if (legends.count > 0) {
        hdf_write_table(hdf, PLAYTEST_GROUP, &table);
        write_names(hdf, legends);
        write_sites(hdf, legends);
        write_links(hdf, legends);
    }
    table_free(&table);
    map_free(&numbers);
    free(legends.items);
    return legends.count > 0;
}

/* The legends that are being read. */
struct shelf {
    struct hdf *hdf;
    struct legend *legends;
    int count;
    struct pool *pool;
};

/* A legend's rows are consecutive. NULL after a failure. */
static struct legend *owner_of(struct shelf shelf, const char *group, const int64_t *owners,
                               size_t row)
{
    if (owners[row] < 0 || owners[row] >= shelf.count || (row && owners[row] < owners[row - 1]))
        hdf_reject(shelf.hdf, group);
    return shelf.hdf->failed ? NULL : &shelf.legends[owners[row]];
}

static void read_sites(struct shelf shelf)
{
    struct hdf *hdf = shelf.hdf;
    struct table table = hdf_read_table(hdf, SITES, NULL);
    const int64_t *owners = hdf_integers(hdf, &table, "legend");
    const char *const *name = hdf_texts(hdf, &table, "name");
    const double *x = hdf_reals(hdf, &table, "x");
    const double *y = hdf_reals(hdf, &table, "y");
    const int64_t *shape = hdf_integers(hdf, &table, "shape");
    const int64_t *aside = hdf_integers(hdf, &table, "aside");
    struct site *sites = pool_alloc(shelf.pool, table.row_count, sizeof *sites);
    struct legend *legend = NULL;
    for (size_t row = 0; row < table.row_count && (legend = owner_of(shelf, SITES, owners, row));
         row++) {
        if (!site_can_be_drawn(x[row], y[row], shape[row])) {
            hdf_reject(hdf, SITES);
            break;
        }
        sites[row] = (struct site){(float)x[row], (float)y[row], (enum site_shape)shape[row],
                                   aside[row] == 1};
        memcpy(sites[row].name, name[row], strnlen(name[row], sizeof sites->name));
        if (legend->board.site_count++ == 0)
            legend->board.sites = &sites[row];
    }
    table_free(&table);
}

static void read_links(struct shelf shelf)
{
    struct hdf *hdf = shelf.hdf;
    struct table table = hdf_read_table(hdf, LINKS, NULL);
    const int64_t *owners = hdf_integers(hdf, &table, "legend");
    const int64_t *from = hdf_integers(hdf, &table, "from");
    const int64_t *to = hdf_integers(hdf, &table, "to");
    struct link *links = pool_alloc(shelf.pool, table.row_count, sizeof *links);
    struct legend *legend = NULL;
    for (size_t row = 0; row < table.row_count && (legend = owner_of(shelf, LINKS, owners, row));
         row++) {
        links[row] = (struct link){site_or_none(&legend->board, from[row]),
                                   site_or_none(&legend->board, to[row])};
        if (links[row].from == SITE_NONE || links[row].to == SITE_NONE)
            hdf_reject(hdf, LINKS);
        if (legend->board.link_count++ == 0)
            legend->board.links = &links[row];
    }
    table_free(&table);
}

static void read_names(struct shelf shelf)
{
    struct hdf *hdf = shelf.hdf;
    struct table table = hdf_read_table(hdf, NAMES, NULL);
    const int64_t *owners = hdf_integers(hdf, &table, "legend");
    const int64_t *topic = hdf_integers(hdf, &table, "topic");
    const char *const *name = hdf_texts(hdf, &table, "name");
    const int64_t *bin = hdf_integers(hdf, &table, "bin");
    const int64_t *declared = hdf_integers(hdf, &table, "declared");
    const int64_t *from = hdf_integers(hdf, &table, "from");
    const int64_t *to = hdf_integers(hdf, &table, "to");
    struct legend_entry *entries = pool_alloc(shelf.pool, table.row_count, sizeof *entries);
    struct legend *legend = NULL;
    for (size_t row = 0; row < table.row_count && (legend = owner_of(shelf, NAMES, owners, row));
         row++) {
        if (topic[row] < 0 || topic[row] >= PLAYTEST_TOPICS || bin[row] < 0 ||
            bin[row] >= TALLY_LAST_BIN)
            hdf_reject(hdf, NAMES);
        entries[row] = (struct legend_entry){(enum playtest_topic)topic[row],
                                             pool_text(shelf.pool, name[row]),
                                             declared[row] == 1,
                                             site_or_none(&legend->board, from[row]),
                                             site_or_none(&legend->board, to[row]),
                                             (int)bin[row]};
        if (legend->entry_count++ == 0)
            legend->entries = &entries[row];
    }
    table_free(&table);
}

bool legends_read(struct hdf *hdf, struct experiment *experiment)
{
    /* A user may have given that name to a group of their own, in an older file. */
    if (!hdf_has(hdf, PLAYTEST_GROUP) || !hdf_is_own(hdf, PLAYTEST_GROUP))
        return false;
    struct table table = hdf_read_table(hdf, PLAYTEST_GROUP, NULL);
    const int64_t *number = hdf_integers(hdf, &table, "legend");
    const int64_t *dealt = hdf_integers(hdf, &table, "dealt");
    struct shelf shelf = {hdf, .pool = &experiment->pool};
    if (table.row_count != (size_t)experiment->variant_count)
        hdf_reject(hdf, PLAYTEST_GROUP);
    for (size_t row = 0; row < table.row_count && !hdf->failed; row++) {
        if (number[row] > shelf.count)
            hdf_reject(hdf, PLAYTEST_GROUP);
        shelf.count += number[row] == shelf.count;
    }
    shelf.legends = pool_alloc(shelf.pool, (size_t)shelf.count, sizeof *shelf.legends);
    for (size_t row = 0; row < table.row_count && !hdf->failed; row++) {
        if (number[row] < 0)
            continue;
        shelf.legends[number[row]].is_dealt = dealt[row] == 1;
        experiment->variants[row].legend = &shelf.legends[number[row]];
    }
    table_free(&table);
    read_sites(shelf);
    read_links(shelf);
    read_names(shelf);
    for (int i = 0; i < shelf.count; i++)
        shelf.legends[i].hash = legend_hash(&shelf.legends[i]);
    return true;
}

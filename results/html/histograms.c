#include "results/html/figures.h"
#include "tourney/model/measures.h"

enum { MOST_BARS = 48, MOST_VARIANTS = 1000 };

struct histogram {
    int least, most; /* the values that were seen */
    int width;       /* values to a bar; 0 until the range is known */
    int64_t counts[MOST_BARS];
};

static void add_tally(struct histogram *histogram, const struct tally *tally, uint64_t name)
{
    for (struct tally_walk walk = tally_walk(tally); tally_next(&walk);) {
        struct tally_key_parts parts = tally_key_split(walk.entry.key);
        if (parts.name != name || parts.bin < 0)
            continue;
        if (histogram->width) {
            int bar = (parts.bin - histogram->least) / histogram->width;
            histogram->counts[bar] += walk.entry.sums.count;
        } else {
            histogram->least = parts.bin < histogram->least ? parts.bin : histogram->least;
            histogram->most = parts.bin > histogram->most ? parts.bin : histogram->most;
        }
    }
}

static void add_matches(struct histogram *histogram, const struct selection *matches, bool swings)
{
    uint64_t name = tally_key(swings ? MEASURE_SWINGS : MEASURE_LENGTH, SIDE_NONE);
    for (int i = 0; i < matches->count; i++) {
        const struct progress *progress = &selection_match(matches, i)->progress;
        add_tally(histogram, swings ? &progress->measured : &progress->played, name);
    }
}

static json_t *histogram_to_json(const struct selection *matches, bool swings)
{
    struct histogram histogram = {.least = TALLY_LAST_BIN, .most = -1};
    add_matches(&histogram, matches, swings);
    if (histogram.most < 0)
        return json_null();
    histogram.width = (histogram.most - histogram.least) / MOST_BARS + 1;
    /* Players take turns, so bars of an odd width would rise and fall with who won. */
    if (histogram.width > 1)
        histogram.width += histogram.width % 2;
    add_matches(&histogram, matches, swings);
    json_t *counts = json_array();
    for (int bar = 0; bar <= (histogram.most - histogram.least) / histogram.width; bar++)
        json_array_append_new(counts, json_integer(histogram.counts[bar]));
    return json_pack("{si si so}", "start", histogram.least, "width", histogram.width, "counts",
                     counts);
}

static json_t *both_to_json(const struct selection *matches, int variant)
{
    return json_pack("{si so so}", "variant", variant, "length", histogram_to_json(matches, false),
                     "swings", histogram_to_json(matches, true));
}

json_t *histograms_to_json(struct report *report)
{
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, &report->pool, &count);
    json_t *list = json_pack("[o]", both_to_json(&report->selection, -1));
    for (int i = 0; count > 1 && i < count && i < MOST_VARIANTS; i++)
        json_array_append_new(list,
                              both_to_json(&parts[i], selection_match(&parts[i], 0)->variant));
    return list;
}

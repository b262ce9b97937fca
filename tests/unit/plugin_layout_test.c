/* Plugins that are already built rely on every number here, so none may change. A struct without a
 * SIZE may grow at its end. One with a SIZE lies inside another, or in a plugin's own memory: a new
 * step of a game, for one, goes at the end of struct more_steps, not into struct game_steps.
 * Names are part of this too: a game or algorithm that a later release builds in must yield to a
 * plugin's of the same name. */
#include "base/arena.h"
#include "engines/api/plugin.h"
#include "tests/support/testing.h"

#define PIN(what, actual, expected)    \
    {                                  \
        what, (long)(actual), expected \
    }
#define AT(type, field, expected) PIN(#type "." #field, offsetof(struct type, field), expected)
#define AFTER_ABOUT(type, field, expected) \
    PIN(#type "." #field, offsetof(struct type, field) - sizeof(struct about), expected)
#define SIZE(type, expected) PIN("the size of " #type, sizeof(struct type), expected)
#define VALUE(name, expected) PIN(#name, name, expected)

static const struct {
    const char *what;
    long actual, expected;
} pins[] = {
    AT(error, bad_input, 0),
    AT(error, located, 1),
    AT(error, message, 2),
    SIZE(error, 2050),

    AT(pool, newest, 0),
    SIZE(pool, 8),

    AT(arena, bytes, 0),
    AT(arena, size, 8),
    AT(arena, used, 16),
    SIZE(arena, 24),

    AT(rng, words, 0),
    SIZE(rng, 32),

    AT(input, name, 0),
    AT(input, sha256, 8),
    AT(input, content, 80),
    AT(input, size, 88),
    SIZE(input, 96),

    AT(inputs, items, 0),
    AT(inputs, count, 8),
    AT(inputs, pool, 16),
    SIZE(inputs, 24),

    AT(text_list, count, 0),
    AT(text_list, items, 8),
    SIZE(text_list, 16),

    AT(spec, pool, 0),
    AT(spec, name, 8),
    AT(spec, count, 16),
    AT(spec, settings, 24),
    SIZE(spec, 1048),

    AT(param, name, 0),
    AT(param, type, 8),
    AT(param, flags, 12),
    AT(param, offset, 16),
    AT(param, number, 24),
    AT(param, text, 32),
    AT(param, min, 40),
    AT(param, max, 48),
    AT(param, choices, 56),
    AT(param, help, 64),
    SIZE(param, 72),

    AT(param_table, count, 0),
    AT(param_table, items, 8),
    SIZE(param_table, 4616),

    AT(param_value, key, 0),
    AT(param_value, text, 8),
    AT(param_value, number, 16),
    SIZE(param_value, 24),

    AT(measure, name, 0),
    AT(measure, help, 8),
    AT(measure, per_seat, 16),

    AT(about, name, 0),
    AT(about, help, 8),
    AT(about, revision, 16),
    AT(about, params, 24),
    AT(about, param_count, 32),
    AT(about, options_size, 40),
    AT(about, measures, 48),
    AT(about, measure_count, 56),
    AT(about, declare, 64),
    AT(about, prepare, 72),

    AT(site, x, 0),
    AT(site, y, 4),
    AT(site, shape, 8),
    AT(site, aside, 12),
    AT(site, name, 13),
    SIZE(site, 24),

    AT(link, from, 0),
    AT(link, to, 4),
    SIZE(link, 8),

    AT(board, site_count, 0),
    AT(board, sites, 8),
    AT(board, link_count, 16),
    AT(board, links, 24),
    SIZE(board, 32),

    AT(piece, count, 0),
    AT(piece, owner, 2),
    AT(piece, glyph, 3),
    SIZE(piece, 8),

    AT(move_facts, tags, 0),
    AT(move_facts, from, 4),
    AT(move_facts, to, 8),
    AT(move_facts, distance, 12),
    SIZE(move_facts, 16),

    AT(ending, family, 0),
    AT(ending, result, 4),
    SIZE(ending, 8),

    AT(played_move, move, 0),
    AT(played_move, player, 4),
    SIZE(played_move, 8),

    AT(playouts, seed, 0),
    AT(playouts, count, 8),
    AT(playouts, extras, 12),
    AT(playouts, outcomes, 16),
    AT(playouts, plies, 24),
    AT(playouts, log_branching, 32),
    AT(playouts, moves, 40),
    SIZE(playouts, 48),

    AT(game_steps, start, 0),
    AT(game_steps, player, 8),
    AT(game_steps, legal, 16),
    AT(game_steps, apply, 24),
    AT(game_steps, outcome, 32),
    AT(game_steps, hash, 40),
    AT(game_steps, print, 48),
    AT(game_steps, move_text, 56),
    AT(game_steps, move_parse, 64),
    AT(game_steps, weight, 72),
    AT(game_steps, failure, 80),
    AT(game_steps, view, 88),
    AT(game_steps, score, 96),
    AT(game_steps, heuristic, 104),
    AT(game_steps, distance, 112),
    AT(game_steps, promising, 120),
    AT(game_steps, winning_move, 128),
    AT(game_steps, playout, 136),
    AT(game_steps, playouts, 144),
    AT(game_steps, playout_extras, 152),
    AT(game_steps, traced_playouts, 160),
    AT(game_steps, pieces, 168),
    AT(game_steps, move_facts, 176),
    AT(game_steps, ending, 184),
    AT(game_steps, measure, 192),
    SIZE(game_steps, 200),

    AT(variant, game, 0),
    AT(variant, spec, 8),
    AT(variant, options, 16),
    AT(variant, cpu, 24),
    AT(variant, pool, 32),
    AT(variant, rules, 40),
    AT(variant, steps, 48),
    AT(variant, state_size, 248),
    AT(variant, max_moves, 256),
    AT(variant, players, 260),
    AT(variant, has_chance, 264),
    AT(variant, simultaneous, 265),
    AT(variant, score_scale, 272),
    AT(variant, move_range, 280),
    AT(variant, move_tags, 284),
    AT(variant, same_tags, 288),
    AT(variant, start_hand, 292),
    AT(variant, piece_types, 296),
    AT(variant, board, 304),
    AT(variant, concepts, 336),
    AT(variant, draw_number, 344),
    AT(variant, more, 352),
    AT(variant, payoff_range, 360),
    AT(variant, has_stakes, 384),
    AT(variant, tags_are_guessed, 385),

    AT(more_steps, size, 0),
    AT(more_steps, payoffs, 8),

    AFTER_ABOUT(game, open, 0),
    AFTER_ABOUT(game, close, 8),

    AT(budget, pulse, 0),
    AT(budget, context, 8),
    AT(budget, stopped, 16),
    AT(budget, expired, 17),
    AT(budget, countdown, 24),
    SIZE(budget, 64),

    AT(turn, state, 0),
    AT(turn, player, 8),
    AT(turn, moves, 16),
    AT(turn, move_count, 24),
    AT(turn, rng, 32),
    AT(turn, budget, 40),
    AT(turn, clocks, 48),

    SIZE(seat_clock, 32),
    SIZE(time_control, 32),
    SIZE(engine_score, 8),

    AT(choice, move, 0),
    AT(choice, value, 8),
    AT(choice, proven, 16),
    AT(choice, nodes, 24),
    AT(choice, playouts, 32),
    AT(choice, outside_cpu_seconds, 40),
    AT(choice, end, 48),
    AT(choice, reason, 56),
    AT(choice, depth, 64),
    AT(choice, score, 68),

    AT(agent, algorithm, 0),
    AT(agent, spec, 8),
    AT(agent, options, 16),
    AT(agent, variant, 24),
    AT(agent, pool, 32),
    AT(agent, data, 40),
    AT(agent, unrepeatable, 48),
    AT(agent, outside, 49),
    AT(agent, cores, 52),
    AT(agent, max_instances, 56),

    AFTER_ABOUT(algorithm, open, 0),
    AFTER_ABOUT(algorithm, choose, 8),
    AFTER_ABOUT(algorithm, reset, 16),
    AFTER_ABOUT(algorithm, tell, 24),
    AFTER_ABOUT(algorithm, measure, 32),
    AFTER_ABOUT(algorithm, probe, 40),
    AFTER_ABOUT(algorithm, close, 48),
    AFTER_ABOUT(algorithm, abilities, 56),

    AT(plugin_sizes, entry, 0),
    AT(plugin_sizes, about, 4),
    AT(plugin_sizes, param, 8),
    AT(plugin_sizes, measure, 12),
    AT(plugin_sizes, game, 16),
    AT(plugin_sizes, algorithm, 20),
    AT(plugin_sizes, variant, 24),
    AT(plugin_sizes, agent, 28),
    AT(plugin_sizes, turn, 32),
    AT(plugin_sizes, choice, 36),
    SIZE(plugin_sizes, 40),

    AT(marathon_plugin, abi, 0),
    AT(marathon_plugin, release, 8),
    AT(marathon_plugin, sizes, 16),
    AT(marathon_plugin, games, 56),
    AT(marathon_plugin, game_count, 64),
    AT(marathon_plugin, algorithms, 72),
    AT(marathon_plugin, algorithm_count, 80),

    VALUE(PARAM_TYPE_FILE, 7),
    VALUE(PARAM_LOCAL, 1),
    VALUE(PARAM_INTERNAL, 2),
    VALUE(PARAM_NUMERAL, 4),
    VALUE(PLAYER_CHANCE, -1),
    VALUE(PLAYER_NONE, -2),
    VALUE(PLAYER_FAILED, -3),
    VALUE(MOVE_TEXT_SIZE, 96),
    VALUE(MOVE_SLACK, 32),
    VALUE(STATE_ALIGNMENT, 64),
    VALUE(PLAYOUT_PLY_CAP, 2500),
    VALUE(LOG_BRANCHING_ONE, 65536),
    VALUE(PLAYOUT_MOVES, 4),
    VALUE(SITE_EDGE_DOWN, 5),
    VALUE(OWNER_NONE, -1),
    VALUE(SITE_NONE, -1),
    VALUE(TAG_SET_NEXT_PLAYER, 4194304),
    VALUE(END_FAMILY_PATTERN, 9),
    VALUE(END_PROTOCOL, 6),
    VALUE(END_UNAVAILABLE, 7),
    VALUE(END_LOST_ON_TIME, 9),
    VALUE(MARATHON_PLUGIN_ABI, 1),
};

TEST(the_layout_is_that_of_the_first_release)
{
    for (int i = 0; i < COUNT_OF(pins); i++)
        require(pins[i].actual == pins[i].expected,
                "%s has changed from %ld to %ld, which breaks built plugins", pins[i].what,
                pins[i].expected, pins[i].actual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_that_of_the_first_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

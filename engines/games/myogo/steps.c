/* The course of a game: chance blocks cells and deals every hand, then the players fill the board.
 */
#include "engines/games/myogo/myogo.h"

static int next_player(const struct myogo *myogo, const struct myogo_state *now)
{
    if (now->blocked < myogo->blocks || now->dealt < myogo->deal_size)
        return PLAYER_CHANCE;
    return now->empty ? myogo->turns[now->placed] & 1 : PLAYER_NONE;
}

void myogo_start(const void *rules, void *state)
{
    const struct myogo *myogo = rules;
    struct myogo_state *now = state;
    memset(now, 0, sizeof *now + myogo->deal_size);
    now->empty = (1U << myogo->size * myogo->size) - 1;
    now->player = next_player(myogo, now);
}

int myogo_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct myogo_state *)state)->player;
}

/* The kana that the hand being dealt lacks. */
static int list_deals(const struct myogo *myogo, const struct myogo_state *now, move_t *moves)
{
    int next_held = now->dealt - now->dealt % myogo->hand;
    int count = 0;
    for (int kana = 1; kana <= KANA_COUNT; kana++) {
        if (next_held < now->dealt && now->hands[next_held] == kana)
            next_held++;
        else
            moves[count++] = myogo_move(MYOGO_NO_SITE, kana);
    }
    return count;
}

int myogo_legal(const void *rules, const void *state, move_t *moves)
{
    static const uint8_t block[] = {KANA_NONE};
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    bool blocking = now->blocked < myogo->blocks;
    if (!blocking && now->player == PLAYER_CHANCE)
        return list_deals(myogo, now, moves);
    const uint8_t *choices =
        blocking ? block : myogo_choices(myogo, now, myogo->turns[now->placed]);
    int choice_count = blocking ? 1 : myogo_choice_count(myogo);
    int count = 0;
    for (uint32_t rest = now->empty; rest; rest &= rest - 1)
        for (int i = 0; i < choice_count; i++)
            moves[count++] = myogo_move(__builtin_ctz(rest), choices[i]);
    return count;
}

static void deal(const struct myogo *myogo, struct myogo_state *now, int kana)
{
    int first = now->dealt - now->dealt % myogo->hand;
    int place = now->dealt++;
    for (; place > first && now->hands[place - 1] > kana; place--)
        now->hands[place] = now->hands[place - 1];
    now->hands[place] = (uint8_t)kana;
}

int myogo_apply(const void *rules, void *state, move_t move)
{
    const struct myogo *myogo = rules;
    struct myogo_state *now = state;
    now->empty &= ~(1U << myogo_move_site(move));
    if (now->player != PLAYER_CHANCE) {
        myogo_write(myogo, &now->board, (struct played_move){move, now->player});
        now->placed++;
    } else if (myogo_move_kana(move) == KANA_NONE) {
        now->blocked++;
    } else {
        deal(myogo, now, myogo_move_kana(move));
    }
    return now->player = next_player(myogo, now);
}

uint64_t myogo_hash(const void *rules, const void *state)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    uint64_t hash = hash_join(0, now->empty);
    for (int cell = MYOGO_MARGIN; cell < MYOGO_MARGIN + myogo->size * MYOGO_ROW; cell += 8) {
        uint64_t word = 0;
        for (int i = 0; i < 8; i++)
            word = word << 8 | now->board.owners[cell + i] << KANA_BITS | now->board.kana[cell + i];
        hash = hash_join(hash, word);
    }
    /* The hands of past turns no longer matter. */
    int spent = now->empty ? myogo->turns[now->placed] * myogo->hand : now->dealt;
    return hash_bytes(hash, now->hands + spent, now->dealt - spent);
}

#include "engines/games/chess/tablebases.h"

#include "base/map.h"
#include "engines/games/chess/position.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Fathom is loaded when it is needed, so that Marathon builds and runs without it. These are the
 * declarations of its tbprobe.h. */
enum { FATHOM_LOSS = 0, FATHOM_WIN = 4 };
typedef bool fathom_init(const char *folders);
typedef unsigned fathom_probe(uint64_t white, uint64_t black, uint64_t kings, uint64_t queens,
                              uint64_t rooks, uint64_t bishops, uint64_t knights, uint64_t pawns,
                              unsigned en_passant, bool is_whites_turn);

struct tablebases {
    fathom_probe *probe;
    int pieces;
};

static void *find_in_fathom(const char *name, struct error *error)
{
    void *library = dlopen("libfathom.so.1", RTLD_NOW | RTLD_LOCAL);
    void *found = library ? dlsym(library, name) : NULL;
    if (!found)
        error_set(error, "tablebases need the Fathom library (Debian's libfathom1): %s", dlerror());
    return found;
}

/* Every whole table is 16 bytes longer than a multiple of 64. */
static bool add_tables(const char *folder, int pieces, struct map *known, uint64_t *identity,
                       struct error *error)
{
    DIR *list = opendir(folder);
    if (!list)
        return error_set(error, "cannot read the tablebases in %s: %s", folder, strerror(errno));
    bool are_whole = true;
    for (const struct dirent *entry; are_whole && (entry = readdir(list));) {
        size_t length = strspn(entry->d_name, CHESS_LETTERS "v");
        struct stat status;
        if (strcmp(entry->d_name + length, ".rtbw") != 0 || (int)length - 1 > pieces)
            continue;
        if (fstatat(dirfd(list), entry->d_name, &status, 0) != 0 || status.st_size % 64 != 16)
            are_whole = error_set(error, "the table %s/%s is not whole", folder, entry->d_name);
        uint64_t key = hash_text(0, entry->d_name);
        *identity += (*map_at(known, key))++ ? 0 : key;
    }
    closedir(list);
    return are_whole;
}

bool tablebases_identify(const char *folders, int pieces, uint64_t *identity, struct error *error)
{
    char *copy = memory_text(folders), *rest = copy;
    struct map known = {0};
    bool read = find_in_fathom("tb_init", error);
    *identity = 0;
    for (const char *folder; read && (folder = strsep(&rest, ":"));)
        read = add_tables(folder, pieces, &known, identity, error);
    map_free(&known);
    free(copy);
    return read &&
           (*identity || error_set(error, "%s holds no Syzygy table, such as KQvK.rtbw", folders));
}

/* A table's verdict holds only while the count toward fifty moves is 0, and nobody may castle. A
 * win that would take longer than those is a draw. */
static const char *judge(void *context, const void *state, int *outcome)
{
    const struct tablebases *tablebases = context;
    const struct chess_state *now = state;
    const struct chess_position *position = &now->position;
    const uint64_t *kinds = position->kinds;
    if (now->quiet_plies || position->castling ||
        word_count(chess_occupied(position)) > tablebases->pieces)
        return NULL;
    unsigned verdict = tablebases->probe(
        position->colours[WHITE], position->colours[BLACK], kinds[KING], kinds[QUEEN], kinds[ROOK],
        kinds[BISHOP], kinds[KNIGHT], kinds[PAWN], position->en_passant, position->mover == WHITE);
    if (verdict > FATHOM_WIN)
        return NULL;
    *outcome =
        kit_win_for((int)position->mover) * ((verdict == FATHOM_WIN) - (verdict == FATHOM_LOSS));
    return "the Syzygy tablebases decide it";
}

bool tablebases_open(struct arbiter *arbiter, const char *folders, int pieces, uint64_t identity,
                     struct error *error)
{
    uint64_t found = 0;
    if (!tablebases_identify(folders, pieces, &found, error))
        return false;
    if (found != identity)
        return error_set(error, "%s holds other tablebases here than when the run was planned",
                         folders);
    fathom_init *init = (fathom_init *)find_in_fathom("tb_init", error);
    fathom_probe *probe = (fathom_probe *)find_in_fathom("tb_probe_wdl_impl", error);
    if (!init || !probe)
        return false;
    if (!init(folders))
        return error_fail(error, "Fathom cannot open the tablebases in %s", folders);
    struct tablebases *tablebases = memory_alloc(1, sizeof *tablebases);
    *tablebases = (struct tablebases){probe, pieces};
    *arbiter = (struct arbiter){judge, tablebases};
    return true;
}

/* PAM (Kaufman and Rousseeuw), with the eager swaps of Schubert and Rousseeuw's FasterPAM. */
#include "results/map/medoids.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

struct search {
    const double *matrix;
    int size;
    struct medoids medoids;
    struct tie {
        int medoid;           /* the nearest, by its place among the medoids */
        double first, second; /* the distances to that, and to the next nearest */
    } * ties;
};

static const double *row_of(const struct search *search, int point)
{
    return search->matrix + (size_t)point * (size_t)search->size;
}

static void tie_points(struct search *search)
{
    for (int point = 0; point < search->size; point++) {
        struct tie tie = {0, INFINITY, INFINITY};
        for (int i = 0; i < search->medoids.count; i++) {
            double distance = row_of(search, search->medoids.items[i])[point];
            if (distance < tie.first)
                tie = (struct tie){i, distance, tie.first};
            else if (distance < tie.second)
                tie.second = distance;
        }
        search->ties[point] = tie;
    }
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* Adds the medoid that lowers the total distance most. False if every point lies on one. */
static bool add_medoid(struct search *search)
{
    int best = -1;
    double least = INFINITY;
    for (int candidate = 0; candidate < search->size; candidate++) {
        if (search->ties[candidate].first == 0)
            continue;
        const double *row = row_of(search, candidate);
        double total = 0;
        for (int point = 0; point < search->size; point++)
            total += lesser(row[point], search->ties[point].first);
        if (total < least) {
            least = total;
            best = candidate;
        }
    }
    if (best < 0)
        return false;
    search->medoids.items[search->medoids.count++] = best;
    tie_points(search);
    return true;
}

/* Puts the candidate in the place of a medoid, if that lowers the total distance. */
static bool try_swap(struct search *search, int candidate)
{
    const double *row = row_of(search, candidate);
    double losses[MAX_MEDOIDS] = {0};
    double gain = 0;
    for (int point = 0; point < search->size; point++) {
        struct tie tie = search->ties[point];
        double kept = lesser(row[point], tie.first);
        gain += tie.first - kept;
        losses[tie.medoid] += lesser(row[point], tie.second) - kept;
    }
    int best = 0;
    for (int i = 1; i < search->medoids.count; i++)
        best = losses[i] < losses[best] ? i : best;
    if (losses[best] >= gain * (1 - 1e-9)) /* rounding must not swap back and forth */
        return false;
    search->medoids.items[best] = candidate;
    tie_points(search);
    return true;
}

static void improve(struct search *search)
{
    for (int candidate = 0, idle = 0; idle < search->size; idle++) {
        if (search->ties[candidate].first > 0 && try_swap(search, candidate))
            idle = 0;
        candidate = candidate + 1 < search->size ? candidate + 1 : 0;
    }
}

static double point_silhouette(const struct search *search, int point, const int *sizes)
{
    int own = search->ties[point].medoid;
    if (sizes[own] == 1)
        return 0;
    double sums[MAX_MEDOIDS] = {0};
    for (int other = 0; other < search->size; other++)
        sums[search->ties[other].medoid] += row_of(search, point)[other];
    double inside = sums[own] / (sizes[own] - 1);
    double outside = INFINITY;
    for (int i = 0; i < search->medoids.count; i++)
        outside = i == own ? outside : lesser(outside, sums[i] / sizes[i]);
    return (outside - inside) / fmax(inside, outside);
}

static double silhouette(const struct search *search)
{
    int sizes[MAX_MEDOIDS] = {0};
    for (int point = 0; point < search->size; point++)
        sizes[search->ties[point].medoid]++;
    double sum = 0;
    for (int point = 0; point < search->size; point++)
        sum += point_silhouette(search, point, sizes);
    return sum / search->size;
}

struct medoids medoids_find(const double *matrix, int size, int wanted)
{
    struct search search = {matrix, size, .ties = memory_alloc(size, sizeof *search.ties)};
    tie_points(&search);
    add_medoid(&search);
    struct medoids best = search.medoids;
    while (search.medoids.count < (wanted ? wanted : MAX_CHOSEN_MEDOIDS) && add_medoid(&search)) {
        improve(&search);
        search.medoids.silhouette = silhouette(&search);
        if (wanted || search.medoids.silhouette > best.silhouette)
            best = search.medoids;
    }
    free(search.ties);
    return best;
}

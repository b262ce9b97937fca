#include "tourney/model/measures.h"

static const struct measure core_measures[] = {
    {MEASURE_LENGTH, "moves in a trial, without those of chance", false},
    {MEASURE_SOLVED_LENGTH, "moves in a solved trial of a one-player match", false},
    {MEASURE_POINTS, "final score, in a game that keeps one", true},
    {MEASURE_CHOICES, "moves that the agent chose in a trial", true},
    {MEASURE_NODES, "nodes that the agent searched in a trial", true},
    {MEASURE_PLAYOUTS, "playouts that the agent made in a trial", true},
    {MEASURE_FINGERPRINT, "the first trials, counted by a hash of their moves", false},
    {MEASURE_SWINGS, "times that the lead changed hands in a measured trial", false},
    {MEASURE_MEASURED_LENGTH, "moves in a measured trial", false},
    {MEASURE_BRANCHING, "mean number of legal moves in a measured trial", false},
    {MEASURE_SWINGS_PLUS_LENGTH, "swings plus length, which gives their covariance", false},
    {MEASURE_BRANCHING_PLUS_LENGTH, "branching plus length, which gives their covariance", false},
};

const struct measure *core_measure_at(int index)
{
    return index < COUNT_OF(core_measures) ? &core_measures[index] : NULL;
}

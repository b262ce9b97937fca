#!/bin/bash
# Plays an experiment as one Slurm job. The job stops shortly before its time limit and requeues
# itself, until the experiment is done or a whole turn has finished no trial.
#
#   sbatch --ntasks=64 --time=4:00:00 job.sbatch [--tune | --shards N] CONFIG OUTPUT [RUN-OPTIONS]
#
# `marathon submit` submits this script with those words filled in. Every CPU of the job gets a
# worker. --tune starts `marathon tune` in place of `marathon run`. --shards is for a job array: see
# array.sh. MARATHON may give the program's path.
#
#SBATCH --job-name=marathon
#SBATCH --requeue
#SBATCH --open-mode=append

# The job inherits the environment in which it was submitted. If your site clears that, load the
# modules or the conda environment that Marathon was built with here, as `submit --setup` does.

set -u

fail() {
    echo "marathon: $1" >&2
    exit "$2"
}

marathon=${MARATHON:-marathon}
[ -n "${SLURM_JOB_ID:-}" ] || fail "this script is for sbatch" 2

# The plain id of an array's last task stands for the whole array.
job=$SLURM_JOB_ID
task=${SLURM_ARRAY_TASK_ID:-}
[ -z "$task" ] || job=${SLURM_ARRAY_JOB_ID}_$task

command=run
shards=
if [ "${1:-}" = --tune ]; then
    command=tune
    shift
elif [ "${1:-}" = --shards ] && [ $# -ge 2 ]; then
    shards=$2
    shift 2
fi
[ $# -ge 2 ] || fail "usage: sbatch job.sbatch [--tune | --shards N] CONFIG OUTPUT [RUN-OPTIONS]" 2
config=$1
output=$2
shift 2
[[ " $* " != *" --fresh "* ]] || fail "with --fresh each turn would begin again; remove $output" 2
if [ -n "$task" ] && [ -n "$shards" ]; then
    whole=$output
    output=${whole%.h5}.part-$task.h5
    # A part starts from all that is merged already, since a grown config deals its matches anew.
    if [ -e "$whole" ] && [ "${SLURM_RESTART_COUNT:-0}" = 0 ]; then
        known=("$whole")
        [ ! -e "$output" ] || known+=("$output")
        "$marathon" merge "${known[@]}" --output "$output" >/dev/null
    fi
    set -- --shard "$task/$shards" "$@"
elif [ -n "$task$shards" ]; then
    fail "a job array needs both --array=1-N and --shards N; array.sh gives them" 2
fi

# In seconds since 1970, or a word if the job has no limit. The user's SQUEUE_ variables could hide
# the job, and no answer must not pass for no limit.
end_of_job() {
    local pause
    unset "${!SQUEUE_@}"
    for pause in 2 4 8 16 0; do
        SLURM_TIME_FORMAT=%s squeue --noheader --all --jobs="$job" --format=%e | grep . && return
        sleep $pause
    done
    return 1
}

# The trials that are stored, and the moves of those that are saved halfway.
progress() {
    "$marathon" status "$output" 2>/dev/null |
        awk '$1 == "Trials:" && $2 != 0 { print $2 } /^Under way:/'
}

# SIGUSR1 ends this turn early. SIGTERM, as from scancel, ends the job for good.
run=
is_cancelled=
trap '[ -z "$run" ] || kill -USR1 "$run" 2>/dev/null' USR1
trap 'is_cancelled=1; [ -z "$run" ] || kill -TERM "$run" 2>/dev/null' TERM

before=$(progress)

# A quarter of the time, and at most three minutes, is kept for writing the file. Slurm's own
# warning (--signal) cannot do this: it may come a minute early, which is all of a short job.
end=$(end_of_job) || fail "squeue does not tell the job's time limit" 1
last_second=
if [[ $end =~ ^[0-9]+$ ]]; then
    left=$((end - $(date +%s)))
    left=$((left > 4 ? left : 4))
    margin=$((left < 720 ? left / 4 : 180))
    last_second=$((SECONDS + left - margin / 3))
    set -- --for "$((left - margin))s" "$@"
fi

[ -z "$is_cancelled" ] || exit 85
echo "Job $job, turn $((${SLURM_RESTART_COUNT:-0} + 1)), $(date '+%F %T')" >&2
"$marathon" "$command" "$config" --output "$output" "$@" &
run=$!

# Slurm does not requeue a job that overruns. A run that is killed while it writes loses nothing.
while kill -0 "$run" 2>/dev/null && [[ -z $last_second || $SECONDS -lt $last_second ]]; do
    sleep 1
done
if kill -KILL "$run" 2>/dev/null; then
    code=85
else
    wait "$run"
    code=$?
fi
run=

if [ "$code" -ne 85 ] || [ -n "$is_cancelled" ]; then
    exit "$code"
fi
[ "$(progress)" != "$before" ] ||
    fail "this turn finished no trial, so the job is not requeued; give it a longer --time" 1
[ -z "$is_cancelled" ] || exit 85
echo "Requeueing job $job." >&2
scontrol requeue "$job" || fail "Slurm does not requeue this job; submit it again to go on" 85
exit 85

#!/bin/bash
# Plays an experiment as a Slurm job array, with a share of the matches for each task, and merges
# the parts once all have ended. Small jobs often start sooner than one large one.
#
#   array.sh CONFIG OUTPUT SHARDS [SBATCH-OPTIONS]
#   array.sh budgets.cfg budgets.h5 20 --ntasks=8 --time=2:00:00
#
# Task K writes budgets.part-K.h5, and requeues itself as job.sbatch describes. The same command
# goes on from OUTPUT and the parts. MARATHON may give the program's path.
set -euo pipefail

if [ $# -lt 3 ] || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: array.sh CONFIG OUTPUT SHARDS [SBATCH-OPTIONS]" >&2
    exit 2
fi
config=$1
output=$2
shards=$3
shift 3
marathon=${MARATHON:-marathon}

"$marathon" check "$config" --output "$output" >&2

array=$(sbatch "$@" --parsable --array="1-$shards" "$(dirname "$0")/job.sbatch" \
    --shards "$shards" "$config" "$output")
array=${array%%;*} # without the cluster's name

# The merge needs one CPU, and keeps the other options, such as the account and the partition. It
# also runs after a task has failed, joins what there is, and says what is missing.
merge=$(
    sbatch "$@" --parsable --job-name=marathon-merge --nodes=1 --ntasks=1 --ntasks-per-node=1 \
        --cpus-per-task=1 --dependency="afterany:$array" /dev/stdin "$marathon" "$output" <<'END'
#!/bin/bash
files=("${2%.h5}".part-*.h5)
[ ! -e "$2" ] || files+=("$2")
exec "$1" merge "${files[@]}" --output "$2"
END
)
echo "Submitted the array as job $array, and its merge as job ${merge%%;*}"

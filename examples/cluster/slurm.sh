#!/bin/sh
# Runs a sweep as a Slurm job array, one shard to a task, and merges the shards when all are done.
#
#   slurm.sh SHARDS OUT.csv SOURCE --vary KEY=V1,V2 [other flags of sweep]
#
# Submit it again after a time limit or a lost node: every shard resumes. REGIONSIM names the
# command, and sbatch takes a partition or a time limit from SBATCH_PARTITION or SBATCH_TIMELIMIT.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 SHARDS OUT.csv SOURCE [flags of sweep]" >&2; exit 2; }
shards=$1 out=$2
shift 2
export REGIONSIM="${REGIONSIM:-regionsim}"
parts=$out.shards-$shards
mkdir -p "$parts"

array=$(sbatch --parsable --job-name=sweep --array="1-$shards" --output="$parts/%a.log" \
	/dev/stdin "$shards" "$parts" "$@" <<'TASK'
#!/bin/sh
shards=$1 parts=$2 task=$SLURM_ARRAY_TASK_ID
shift 2
exec "$REGIONSIM" sweep "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$task/$shards" -o "$parts/$task.csv"
TASK
)

# afterany, not afterok: when a task fails, merge still runs and names what is missing.
sbatch --job-name=merge --dependency="afterany:${array%%;*}" --output="$parts/merge.log" \
	/dev/stdin "$parts" "$out" <<'MERGE'
#!/bin/sh
exec "$REGIONSIM" merge "$1"/*.csv -o "$2"
MERGE

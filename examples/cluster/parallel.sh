#!/bin/sh
# Runs a sweep in shards under GNU parallel, and merges them.
#
#   parallel.sh SHARDS OUT.csv SOURCE --vary KEY=V1,V2 [other flags of sweep]
#
# Run it again after an interruption: every shard resumes. REGIONSIM names the command. To use other
# machines that share this directory, set PARALLEL='--sshlogin host1,host2 --workdir .'.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 SHARDS OUT.csv SOURCE [flags of sweep]" >&2; exit 2; }
shards=$1 out=$2
shift 2
regionsim=${REGIONSIM:-regionsim}
parts=$out.shards-$shards
mkdir -p "$parts"

seq "$shards" | parallel --quote --halt soon,fail=1 \
	"$regionsim" sweep "$@" --jobs 1 --shard "{}/$shards" -o "$parts/{}.csv"
"$regionsim" merge "$parts"/*.csv -o "$out"

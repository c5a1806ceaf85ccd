#!/usr/bin/env bash
#SBATCH --job-name=texkiln
#SBATCH --output=texkiln-%A_%a.log
# Bakes one of SHARDS shards of a tiled canvas or of a batch of presets, as a task of a Slurm job
# array. Submit it again to resume.
#
#   sbatch --array=0-15 bake.sbatch 16 world.kiln --tiles 8x8 --cache cache -o 'tiles/{name}_{x}_{y}.png'
#
# SHARDS is not taken from the size of the array, so that a part of it can be submitted alone.
set -euo pipefail
shards=${1:?usage: sbatch --array=0-N bake.sbatch SHARDS SOURCE... -o PATTERN [FLAG...]}

exec texkiln bake "${@:2}" --skip-existing --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --shard "${SLURM_ARRAY_TASK_ID:?submit it with --array}/$shards"

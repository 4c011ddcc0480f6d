#!/bin/bash
# usage: sbatch trigger.sbatch FILES.txt GEOMETRY OUTPUT.mdf
#
# One rank for each GPU. If a node fails or the time runs out, the same command goes on where the job was.
#SBATCH --job-name=winnow
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=2
#SBATCH --gpus-per-node=2
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=TERM@60
#SBATCH --requeue
set -euo pipefail

srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  winnow run --mdf "$1" -g "$2" --output-file "$3" --report "$3.report.json" --resume

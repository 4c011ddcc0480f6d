#!/bin/bash
# usage: sbatch trigger.sbatch FILES.txt GEOMETRY OUTPUT.mdf
#
# One rank for each GPU. If a node fails or the time runs out, the job is queued again, and goes on where it was.
#SBATCH --job-name=winnow
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=2
#SBATCH --gpus-per-node=2
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=TERM@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

status=0
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  winnow run --mdf "$1" -g "$2" --output-file "$3" --report "$3.report.json" --resume || status=$?

# The warning of the time limit reaches the ranks alone. scancel ends this script too, and so is final.
stopped_by_sigterm=143
if ((status == stopped_by_sigterm)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit $status

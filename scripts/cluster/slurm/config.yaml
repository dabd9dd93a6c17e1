executor: slurm
jobs: 100
# Shared file systems may be slow to show another node's file.
latency-wait: 60
default-resources:
  runtime: 720

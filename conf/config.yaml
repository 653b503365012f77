# Every setting that Berth reads. Copy this file to ~/.berth/config.yaml and keep what you change.
# Lines that are set show the default; lines that are commented out show an example.
# A variable overrides any key: BERTH_KILL_GRACE=30s, BERTH_PORTS_GRPC=0. See docs/configuration.md.

# Letters, digits, dots, dashes and underscores. The default is the host name.
# node_name: gpu-10

# 0 takes any free port. The numbers shown are the defaults.
# ports:
#   gossip: 7946    # between cluster members
#   bus: 5555       # the event bus; also read as zmq
#   grpc: 50051     # the API
#   metrics: 9090   # everything served over HTTP

# How many jobs may wait. 0 is no limit.
max_queue_size: 10000

# How long `berth stop` waits for running jobs.
drain_timeout: 60s

# The time between TERM and KILL, when a job is cancelled or runs out of walltime.
kill_grace: 10s

# How long a finished job's logs, and its record, are kept. 0 is for ever.
keep_logs: 30d
keep_history: 90d

# With less free disk than this, the node refuses new jobs and starts none.
min_free_disk: 64M

# What the node offers to jobs. Each is detected unless it is set.
# cpus: 16
# memory: 64G

# GPUs that no tool reports: a list, or just a count of NVIDIA cards. With 0 the node offers none.
# gpus:
#   - {vendor: nvidia, model: A100, memory: 80G}
#   - {vendor: amd}

# Text for requirements to match, as in ad.labels.rack == "a1".
# labels:
#   rack: a1

# This release runs on one machine. The addresses must be loopback, and the rest must stay as they are.
role: both
bind_addr: 127.0.0.1
master_addr: 127.0.0.1
auth: token
tls:
  enabled: false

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
#   pilots: 0       # for the pilots of this node's pools

# How many jobs may wait. 0 is no limit.
max_queue_size: 10000

# How often a failed job runs again unless it says otherwise, and the first pause, which doubles each time.
max_retries: 3
retry_backoff: 10s

# The walltime of a job that names none, and the most that anyone may ask for. 0 is no limit.
# With only max_walltime set, a job that names none gets that.
default_walltime: 0
max_walltime: 0

# Lower priorities run first. Only an admin may go below this one.
min_priority: 0

# How many tasks, and how many GPUs, each user may have running. There is no limit unless one is set.
# user_jobs: {default: 8, override: {guest: 4}}
# user_gpus: 4

# Each doubling of a user's recent usage costs their jobs `weight` points of priority; 0 turns fair share off.
# Usage counts half after `half_life`. See docs/scheduling.md.
fair_share:
  weight: 4
  half_life: 7d

# A waiting job gains a point of priority each time this long has passed. 0 is never.
# After 24 such points, fair share no longer counts against it.
ageing: 1h

# How long a silent node's jobs are waited for, before they fail as "worker lost". At least 5s.
node_timeout: 5m

# How long a gang waits while the cluster has too few matching nodes. 0 is for ever.
gang_timeout: 5m

# How long a job waits for a pool that it prefers.
prefer_wait: 5m

# Who is told when a job ends. See docs/notifications.md.
# on_job_end:
#   webhook: https://example.org/berth
#   command: "logger -t berth"
#   timeout: 30s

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

# How many --gpu-slot jobs share a card, from 0 to 256: one number for all, or a list such as [4, 2].
gpu_slots: 1

# The indices of the cards that Berth may use. It leaves the others alone.
# gpu_allow: [0, 1]

# A card that no job holds is left alone from this much memory in use, a display's aside. 0 is never.
gpu_busy_memory: 2G

# How long one run of nvidia-smi, or of another vendor's tool, may take.
probe_timeout: 20s

# Whether each job gets a cgroup where one can be made. See docs/enforcement.md.
cgroups: true

# How many tasks may run on this node at once. 0 is no limit.
max_jobs: 0

# Text for requirements to match, as in ad.labels.rack == "a1".
# labels:
#   rack: a1

# Workers that are started on demand inside a batch system, or over SSH. See docs/pools.md.
# pools:
#   - name: hpc
#     kind: slurm         # or pbs, torque
#     max_workers: 4
#     cpus: 8
#     gpus: 1
#     walltime: 4h
#     queue: gpu
#     directives: [--qos=long]
#     prologue: module load java
#   - {name: lab, kind: ssh, hosts: [gpu1, gpu2]}

# This machine also belongs to a batch system, where each job's cores are to be booked. See docs/shadow.md.
# shadow: {kind: torque, queue: default}

# A master keeps a copy of the database, a worker runs jobs, and a node may be both. `berth setup` writes these four.
role: both
# Other machines get in only after this is changed.
bind_addr: 127.0.0.1
# advertise_addr: gpu-10.example.org
# master_addr: [gpu-1, gpu-2, gpu-3]

# Whether a worker that is not root runs everyone's jobs, as its own account. Such a job can read the node's key.
trust_all_users: false

# With none, whoever reaches the node without a token is its owner.
auth: token
# The site's own certificate for the API. With ca_file, callers need a client certificate.
# tls:
#   cert_file: /etc/berth/api.pem
#   key_file: /etc/berth/api.key
#   ca_file: /etc/berth/clients.pem

# More names by which browsers reach this node, and whether those on other machines may do without HTTPS.
# web:
#   hosts: [gpu-10.example.org]
#   plain_http: false

# With tasch, boards made for Tasch keep working.
metrics_prefix: berth

# Prometheus alert rules for Berth. They expect every master to be scraped under the job name "berth".
# With another metrics_prefix, replace berth_ throughout. docs/monitoring.md describes the metrics.
groups:
  - name: berth-cluster
    rules:
      - alert: BerthNodeDown
        expr: up{job="berth"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: Its running jobs go on. Read berth.log.0 in its home, and run `berth start`.

      - alert: BerthNoLeader
        expr: sum by (job) (berth_leader) == 0 or sum by (job) (up{job="berth"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No master leads, so nothing can be submitted or started
          description: /ready on any node gives the reason.

      - alert: BerthNotReady
        expr: berth_ready == 0 and on (job) sum by (job) (berth_leader) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot take jobs, although the cluster has a leader"
          description: Its /ready gives the reason.

      - alert: BerthLeaderFlapping
        expr: sum by (job) (increase(berth_leader_terms_total[15m])) > 6
        labels: {severity: warning}
        annotations:
          summary: The masters keep choosing a new leader
          description: Check the network between them, and their logs for "Not leading".

      - alert: BerthSlowCommits
        expr: histogram_quantile(0.9, sum by (job, le) (rate(berth_commit_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A tenth of the commits take over {{ $value | humanizeDuration }}"
          description: Every submission and start waits for one. Check the masters' disks and network.

      - alert: BerthDiskLow
        expr: berth_disk_free_bytes < 2 * 1024 ^ 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanize1024 }}B free"
          description: Below min_free_disk a leader refuses submissions and a worker starts nothing.

  - name: berth-jobs
    rules:
      - alert: BerthQueueNearlyFull
        expr: max by (job) (berth_queue_depth / (berth_queue_limit > 0)) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The queue is {{ $value | humanizePercentage }} full"
          description: At max_queue_size submissions are refused. `berth usage` shows whose jobs wait.

      - alert: BerthManyDeadLetters
        expr: sum by (job) (increase(berth_dead_letters_total[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Over ten jobs have failed for good in 15 minutes
          description: "`berth jobs failed` gives their reasons."

      - alert: BerthWorkerLost
        expr: sum by (job) (increase(berth_worker_lost_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A worker was given up while it ran jobs
          description: Those with retries left run again. `berth jobs failed` lists the others.

  - name: berth-hardware
    rules:
      # A pilot, whose label has a slash, is replaced by its pool.
      - alert: BerthNodeUnreachable
        expr: max by (job, node) (berth_node_state{state="UNREACHABLE", node!~".+/.+"}) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The leader cannot reach {{ $labels.node }}"
          description: If it is a worker that is gone for good, `berth nodes drain` ends this alert.

      - alert: BerthNodeBlocked
        expr: max by (job, node) (berth_node_state{state="BLOCKED"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} is blocked"
          description: "`berth nodes` gives the reason."

      - alert: BerthGpuSick
        expr: count by (job, node) (berth_gpu_condition{condition="SICK"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} withholds {{ $value }} of its GPUs as lost, faulty or unreadable"
          description: "`berth gpus` gives the reason. A card comes back by itself once it is well."

      - alert: BerthGpuHot
        expr: max by (job, node, gpu) (berth_gpu_temperature_celsius) >= 90
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.node }} is at {{ $value }} °C"
          description: It still takes jobs, but may be slowing itself down. Check its cooling.

      - alert: BerthGpuIdle
        expr: max by (job, node, gpu) (berth_gpu_condition{condition="IDLE"}) == 1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.node }} is reserved but unused"
          description: "`berth gpus` shows who holds it."

      - alert: BerthGpuOutsider
        expr: max by (job, node, gpu) (berth_gpu_condition{condition="OUTSIDER"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.node }} is used by something that Berth did not start"
          description: It takes no new job until that ends. `berth gpus` says what was seen.

  - name: berth-pools
    rules:
      - alert: BerthPoolPaused
        expr: max by (job, pool) (berth_pool_state{state="PAUSED"}) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The pool {{ $labels.pool }} has failed too often, and starts no pilots"
          description: "`berth pools` shows the batch system's words. Mend the cause, then run `berth pools resume`."

      - alert: BerthPoolSilent
        expr: max by (job, pool) (berth_pool_state{state="SILENT"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The node that runs the pool {{ $labels.pool }} has stopped reporting"
          description: "`berth pools` names the node. Its pilots reach the cluster only through it."

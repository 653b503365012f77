# For `promtool test rules`. Samples are a minute apart; "1+0x9" is ten of the value 1.
rule_files: [../../../../conf/alerts.yaml]

tests:
  - name: a busy cluster that changes leader and has brief trouble stays quiet
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="m1"}', values: 1+0x9 0 0 1+0x48}
      - {series: 'up{job="berth", instance="m2"}', values: 1+0x60}
      - {series: 'berth_leader{job="berth", instance="m1"}', values: 1+0x9 stale _ 0+0x48}
      - {series: 'berth_leader{job="berth", instance="m2"}', values: 0+0x10 1+0x49}
      - {series: 'berth_ready{job="berth", instance="m2"}', values: 1+0x9 0+0x3 1+0x46}
      - {series: 'berth_leader_terms_total{job="berth", instance="m1"}', values: 1+0x9 stale _ 0+0x48}
      - {series: 'berth_leader_terms_total{job="berth", instance="m2"}', values: 0+0x10 1 2+0x48}
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="1.0"}', values: 0+95x60}
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="2.5"}', values: 0+100x60}
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="+Inf"}', values: 0+100x60}
      - {series: 'berth_disk_free_bytes{job="berth", instance="m1"}', values: 3000000000+0x60}
      - {series: 'berth_queue_depth{job="berth", instance="m1"}', values: 90+0x60}
      - {series: 'berth_queue_limit{job="berth", instance="m1"}', values: 100+0x60}
      - {series: 'berth_queue_depth{job="berth", instance="unlimited"}', values: 90+0x60}
      - {series: 'berth_queue_limit{job="berth", instance="unlimited"}', values: 0+0x60}
      - {series: 'berth_dead_letters_total{job="berth", instance="m1"}', values: 500+0.5x60}
      - {series: 'berth_worker_lost_total{job="berth", instance="m1"}', values: 3+0x9 stale _ 0+0x48}
      - {series: 'berth_node_state{job="berth", instance="m1", node="a", state="DRAINING"}', values: 1+0x60}
      - {series: 'berth_node_state{job="berth", instance="m1", node="b", state="UNREACHABLE"}', values: 1 1 stale}
      - {series: 'berth_node_state{job="berth", instance="m1", node="c", state="BLOCKED"}', values: 1+0x5 stale}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="a", gpu="0", condition="BUSY"}', values: 1+0x60}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="a", gpu="1", condition="IDLE"}', values: 1+0x20 stale}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="a", gpu="2", condition="OUTSIDER"}', values: 1+0x5 stale}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="a", gpu="3", condition="SICK"}', values: 1+0x2 stale}
      - {series: 'berth_gpu_temperature_celsius{job="berth", instance="m1", node="a", gpu="0"}', values: 89+0x20 93+0x5 89+0x33}
      - {series: 'berth_node_state{job="berth", instance="m1", node="hpc/1", state="UNREACHABLE"}', values: 1+0x60}
      - {series: 'berth_pool_state{job="berth", instance="m1", pool="hpc", state="BACKING_OFF"}', values: 1+0x60}
      - {series: 'berth_pool_state{job="berth", instance="m1", pool="lab", state="SILENT"}', values: 1+0x2 stale}
    promql_expr_test:
      - {eval_time: 60m, expr: 'count_over_time(ALERTS{alertstate="firing"}[60m])', exp_samples: []}

  - name: the only master is down
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="m1"}', values: 0+0x5}
    promql_expr_test:
      - eval_time: 3m
        expr: &firing count by (alertname, instance, node, gpu, pool) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="BerthNodeDown", instance="m1"}', value: 1}
          - {labels: '{alertname="BerthNoLeader"}', value: 1}

  - name: with no leader, that alone is reported
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="m1"}', values: 1+0x9}
      - {series: 'berth_leader{job="berth", instance="m1"}', values: 0+0x9}
      - {series: 'berth_ready{job="berth", instance="m1"}', values: 0+0x9}
    promql_expr_test:
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthNoLeader"}', value: 1}

  - name: one node is cut off from the leader
    interval: 1m
    input_series:
      - {series: 'berth_leader{job="berth", instance="m1"}', values: 1+0x9}
      - {series: 'berth_ready{job="berth", instance="m1"}', values: 1+0x9}
      - {series: 'berth_ready{job="berth", instance="m2"}', values: 0+0x9}
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthNotReady", instance="m2"}', value: 1}

  - name: two masters take turns
    interval: 1m
    input_series:
      - {series: 'berth_leader_terms_total{job="berth", instance="m1"}', values: 0+0.25x20}
      - {series: 'berth_leader_terms_total{job="berth", instance="m2"}', values: 0+0.25x20}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthLeaderFlapping"}', value: 1}

  - name: a disk is slow and nearly full
    interval: 1m
    input_series:
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="1.0"}', values: 0+80x20}
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="2.5"}', values: 0+100x20}
      - {series: 'berth_commit_duration_seconds_bucket{job="berth", instance="m1", le="+Inf"}', values: 0+100x20}
      - {series: 'berth_disk_free_bytes{job="berth", instance="m1"}', values: 2000000000+0x20}
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthSlowCommits"}', value: 1}
          - {labels: '{alertname="BerthDiskLow", instance="m1"}', value: 1}

  - name: jobs pile up and fail
    interval: 1m
    input_series:
      - {series: 'berth_queue_depth{job="berth", instance="m1"}', values: 95+0x20}
      - {series: 'berth_queue_limit{job="berth", instance="m1"}', values: 100+0x20}
      - {series: 'berth_dead_letters_total{job="berth", instance="m1"}', values: 0+1x20}
      - {series: 'berth_worker_lost_total{job="berth", instance="m1"}', values: 0+0x9 1+0x10}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthQueueNearlyFull"}', value: 1}
          - {labels: '{alertname="BerthManyDeadLetters"}', value: 1}
          - {labels: '{alertname="BerthWorkerLost"}', value: 1}

  - name: trouble with hardware is timed through a change of leader
    interval: 1m
    input_series:
      - {series: 'berth_node_state{job="berth", instance="m1", node="a", state="UNREACHABLE"}', values: 1+0x40}
      - {series: 'berth_node_state{job="berth", instance="m1", node="b", state="BLOCKED"}', values: 1+0x40}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="c", gpu="0", condition="SICK"}', values: 1+0x40}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="c", gpu="1", condition="SICK"}', values: 1+0x40}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="d", gpu="0", condition="OUTSIDER"}', values: 1+0x40}
      - {series: 'berth_gpu_condition{job="berth", instance="m1", node="d", gpu="1", condition="IDLE"}', values: 1+0x19 stale}
      - {series: 'berth_gpu_temperature_celsius{job="berth", instance="m1", node="d", gpu="0"}', values: 91+0x40}
      - {series: 'berth_gpu_condition{job="berth", instance="m2", node="d", gpu="1", condition="IDLE"}', values: _x20 1+0x20}
    promql_expr_test:
      - eval_time: 31m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthNodeUnreachable", node="a"}', value: 1}
          - {labels: '{alertname="BerthNodeBlocked", node="b"}', value: 1}
          - {labels: '{alertname="BerthGpuSick", node="c"}', value: 1}
          - {labels: '{alertname="BerthGpuOutsider", node="d", gpu="0"}', value: 1}
          - {labels: '{alertname="BerthGpuIdle", node="d", gpu="1"}', value: 1}
          - {labels: '{alertname="BerthGpuHot", node="d", gpu="0"}', value: 1}

  - name: pools stop working
    interval: 1m
    input_series:
      - {series: 'berth_pool_state{job="berth", instance="m1", pool="hpc", state="PAUSED"}', values: 1+0x10}
      - {series: 'berth_pool_state{job="berth", instance="m1", pool="lab", state="SILENT"}', values: 1+0x10}
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BerthPoolPaused", pool="hpc"}', value: 1}
          - {labels: '{alertname="BerthPoolSilent", pool="lab"}', value: 1}

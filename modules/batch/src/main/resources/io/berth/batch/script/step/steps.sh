#!/usr/bin/env bash
# Berth's srun, scontrol and scancel, and the first process of each rank of a script with several nodes.
# It is bash because dash drops exported functions, such as `module`. Tasks inherit its environment,
# so its own variables are prefixed and none is exported.

_berth_verb=${0##*/}
_berth_folder=${0%/*}/..

# The JVM gets a clean environment, and reads the real one from descriptor 3. It would keep USR2 for itself.
_berth_become_java() {
  local _berth_variables=(LC_ALL=C.UTF-8 "BERTH_ATTEMPT_MARK=${BERTH_ATTEMPT_MARK-}")
  [[ $OSTYPE != linux* ]] || _berth_variables+=(_JAVA_SR_SIGNUM=39)
  exec /usr/bin/env -i "${_berth_variables[@]}" "$(<"$_berth_folder/java")" "${_berth_options[@]}" \
    -cp "$(<"$_berth_folder/class-path")" io.berth.batch.script.step.StepsMain "$_berth_folder" "$_berth_verb" "$@" \
    3< <(printf '%s\0' "$PWD" && exec /usr/bin/env -0)
}
_berth_options=(-Xms8m -Xmx512m -Xss256k -XX:+UseSerialGC -XX:-UsePerfData)

case $_berth_verb in
  lead)
    # Neither catching nor dying of the signal that warns of the walltime leaves that to the script.
    _berth_options+=(-Xrs)
    read -r < <(trap '' HUP INT QUIT USR1 USR2 ALRM XCPU && _berth_become_java) || exit 1
    exec "$@"
    ;;
  srun)
    # The one task of a job that has one: nothing needs to stand between it and the script.
    if [[ ${1--} != -* && ${SLURM_TASKS_PER_NODE-} == 1 && ${SLURM_JOB_NUM_NODES-} == 1 && ${SLURM_NTASKS-1} == 1 ]] &&
      type -P -- "$1" >/dev/null; then
      export SLURM_{NTASKS,NPROCS,STEP_NUM_TASKS,STEP_NUM_NODES,STEP_TASKS_PER_NODE}=1 SLURM_{STEP_ID,STEPID}=$$
      export SLURM_{STEP_NODELIST,LAUNCH_NODE_IPADDR}="${SLURM_JOB_NODELIST-}"
      exec -- "$@"
    fi
    ;;
esac
_berth_become_java "$@"

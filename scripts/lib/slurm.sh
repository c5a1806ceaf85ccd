# shellcheck shell=bash
# A Slurm cluster of one node, with its configuration, key and state in a folder of its own.
# Run it in network and host-name namespaces of its own, where loopback is the only interface.

slurm_pids=()

# wait_until WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + 300))
  until "${@:2}"; do
    ((SECONDS < deadline)) || {
      echo "Gave up waiting for $1" >&2
      return 1
    }
    sleep 0.05
  done
}

node_is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

# start_slurm FOLDER
start_slurm() {
  hostname localhost
  ip link set lo up
  # getaddrinfo() takes a machine with no address but 127.0.0.1 to have no IPv4.
  ip address add 127.0.0.2/8 dev lo

  mkdir -p "$1"/{state,spool}
  mungekey --create --keyfile "$1/munge.key"
  munged --foreground --force --key-file "$1/munge.key" --socket "$1/munge.socket" \
    --pid-file "$1/munged.pid" --seed-file "$1/munge.seed" 2>"$1/munged.log" &
  slurm_pids+=($!)
  wait_until munged test -S "$1/munge.socket"

  export SLURM_CONF=$1/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=texkiln
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$1/munge.socket
SlurmUser=root
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
END
  slurmctld -D 2>"$1/slurmctld.log" &
  slurm_pids+=($!)
  slurmd -D 2>"$1/slurmd.log" &
  slurm_pids+=($!)
  wait_until "the node" node_is_idle || {
    tail "$1"/*.log >&2
    return 1
  }
}

# Cancels this cluster's jobs, and ends its daemons, the last started first.
stop_slurm() {
  local i
  if ((${#slurm_pids[@]} == 3)) && scancel --partition all; then
    wait_until "the jobs to end" queue_is_empty || true
  fi
  for ((i = ${#slurm_pids[@]} - 1; i >= 0; i--)); do
    kill "${slurm_pids[i]}" || continue
    wait "${slurm_pids[i]}" || true
  done
  slurm_pids=()
}

#!/bin/bash
# Runs a small study through a real one-node SLURM, and compares it with a local run.
#
#   sudo apt-get install slurm-wlm munge iproute2
#   make setup
#   sudo tests/cluster/run-slurm.sh [pytest options]
#
# The cluster has its own configuration, key and state in a temporary folder. It lives in private
# namespaces, where loopback is the only network and every process ends with this script.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
PATH=$PATH:/usr/sbin

fail() {
    echo "error: $1" >&2
    exit 2
}

if [[ -z ${CLUSTER:-} || $$ != 1 ]]; then
    for program in slurmctld slurmd srun munged mungekey ip unshare; do
        command -v $program >/dev/null || fail "no $program; run: apt-get install slurm-wlm munge iproute2"
    done
    [[ -x $here/../../.venv/bin/pytest ]] || fail "no environment; run: make setup"
    [[ $EUID == 0 ]] || fail "the namespaces and slurmd need root; run this with sudo"
    CLUSTER=$(mktemp -d)
    export CLUSTER
    unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@" &
    trap 'kill -KILL $(jobs -rp) 2>/dev/null || true; wait; rm -rf "$CLUSTER"' EXIT
    wait $!
    exit
fi

hostname localhost
ip link set lo up
# SLURM resolves no address, not even 127.0.0.1, on a host that has only that one.
ip address add 127.0.0.2/8 dev lo

chmod 755 "$CLUSTER" # munged wants its socket within everyone's reach
mkdir "$CLUSTER"/{bin,state,spool}
export SLURM_CONF=$CLUSTER/slurm.conf

# The node's size is declared, not detected. Its GPU is a stand-in that can be booked but not used.
cat >"$SLURM_CONF" <<CONF
ClusterName=touchline
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
GresTypes=gpu
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=64000 Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
echo "Name=gpu File=/dev/full" >"$CLUSTER/gres.conf"

# The executor plugin drops SLURM_CONF before it calls srun.
printf '#!/bin/bash\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$CLUSTER/bin/srun"
chmod +x "$CLUSTER/bin/srun"
PATH=$CLUSTER/bin:$PATH

mungekey --create --keyfile "$CLUSTER/munge.key"
munged --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" --seed-file "$CLUSTER/munge.seed" \
    --pid-file "$CLUSTER/munged.pid" --log-file "$CLUSTER/munged.log"
slurmctld -D &>"$CLUSTER/slurmctld.log" &
slurmd -D &>"$CLUSTER/slurmd.log" &

until [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; do
    if ((SECONDS > 60)); then
        tail "$CLUSTER"/*.log >&2
        fail "the node did not come up"
    fi
    sleep 1
done
sinfo --version

cd "$here/../.."
# The script stays the namespace's first process, which must collect SLURM's orphans.
.venv/bin/python -B -m pytest -p no:cacheprovider --basetemp "$CLUSTER/tests" "$here/check_slurm.py" "$@"
exit

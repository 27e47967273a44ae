#!/bin/bash
# Evolve on every CPU of a Slurm allocation, and carry on after pre-emption or the time limit.
#
#     sbatch --nodes 4 --exclusive --time 4:00:00 examples/cluster/slurm.sh runs/ace ace --set trials=2
#
# The first argument is the run folder, and the rest go to `neuroevo evolve`. Submit it with neuroevo's
# environment active. Every node must see that environment and the folder at the same paths.
#
#SBATCH --job-name=neuroevo
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120

set -u
run=${1:?Give the run folder, and then the arguments of neuroevo evolve.}
shift

RAY_AUTH_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')  # for this job alone
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=off
export RAY_memory_monitor_refresh_ms=0  # it would kill workers for the memory that other jobs use

make_folder() {
    # Not under TMPDIR, which may be too long a path for Ray's sockets.
    folder=$(mktemp -d /tmp/neuroevo.XXXXXX) || exit
    trap clean_up EXIT
}

start_ray() {
    # Ports of 0 are any that are free, so jobs can share a node. Left alone, the object store would
    # take a third of the node's memory, whatever the job's limit.
    setsid ray start "$@" --block --temp-dir "$folder" --object-store-memory 200000000 --num-gpus 0 \
        --min-worker-port 0 --max-worker-port 0 --dashboard-agent-listen-port 0 >/dev/null &
    ray=$!
}

clean_up() {
    trap '' TERM USR1 USR2
    exec 3>&-
    # Ray holds nothing worth saving, and asked politely it may wait a minute for a head that has gone.
    { kill -KILL -- "-${ray:-}" "${ray:-}"; wait "${nodes:-}"; wait; } 2>/dev/null
    rm -rf "$folder"
}

serve_node() {
    make_folder
    start_ray --address "$1" --num-cpus "$SLURM_CPUS_ON_NODE"
    cat  # until the job closes this input: a signal to srun would leave no time to clean up
}

progress() { neuroevo status "$run" --json 2>/dev/null; }

driver='' out_of_time='' deserted=''
trap 'out_of_time=yes; kill "$driver" 2>/dev/null' USR1
trap 'deserted=yes; kill "$driver" 2>/dev/null' USR2  # the workers have ended, and no others will come
trap 'exit 143' TERM  # pre-empted or cancelled: Slurm knows which, and requeues or not

make_folder
echo '{}' >"$folder/ray_bootstrap_config.yaml"  # or the head asks the cloud metadata addresses
# Some systems resolve their own name to loopback, where no other node could reach the head.
ip=$({ hostname -i; hostname -I; } | tr ' ' '\n' | grep -Ev '^127\.|:|^$' | head -n 1)
# With ray[default] installed, a head also serves Ray Client, whose port cannot be 0.
spare_port=$(python3 -c 'import socket; print(socket.create_server(("", 0)).getsockname()[1])')
HOME=$folder start_ray --head --num-cpus 0 --node-ip-address "${ip:-127.0.0.1}" --port 0 \
    --include-dashboard false --ray-client-server-port "$spare_port"
until [[ -s $folder/ray_current_cluster ]]; do
    kill -0 "$ray" 2>/dev/null || { echo "Ray's head did not start." >&2; exit 1; }
    sleep 1
done
address=$(<"$folder/ray_current_cluster")

# From Slurm 23.11, srun inherits the CPUs of one task from these, and then ignores --whole.
unset SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK SRUN_CPUS_PER_TASK
export -f make_folder start_ray clean_up serve_node
exec 3> >(srun --nodes "$SLURM_JOB_NUM_NODES" --ntasks "$SLURM_JOB_NUM_NODES" --ntasks-per-node 1 \
    --whole --cpu-bind none --export ALL bash -c "serve_node $address"; kill -USR2 $$)
nodes=$!

before=$(progress)
if [[ -e $run/run.json || -e $run/group.json ]]; then
    echo "$run is a run already, so it resumes with its own settings."
    set -- resume "$run"
else
    set -- evolve "$@" --out "$run"
fi
status=1
if [[ ! $out_of_time && ! $deserted ]]; then
    # The address ends with this job, so it must stay out of the commands that neuroevo suggests.
    RAY_ADDRESS=$address neuroevo "$@" --ray auto 3>&- &
    driver=$!
    wait "$driver"
    status=$?
    wait "$driver" 2>/dev/null  # if a signal cut the first wait short, it is still saving
fi

# In an array, one task's plain id stands for all of them.
job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
if [[ $status != 0 && $(scontrol show job "$job") =~ PreemptTime=[0-9] ]]; then
    # Where there is a grace time, Slurm ends the workers first.
    echo "The job is being pre-empted, so it goes back into the queue."
elif [[ $status == 0 || ! $out_of_time ]]; then
    [[ $status == 0 || ! $(progress) ]] || echo "To continue on new nodes, submit this job again." >&2
    exit "$status"
elif [[ $(progress) == "$before" ]]; then
    echo "No generation ended within the time limit. Submit it again with a longer --time." >&2
    exit 1
else
    echo "The time limit is near, so the job goes back into the queue."
fi
scontrol requeue "$job"

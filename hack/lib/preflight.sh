# Whether this machine can run the namespaces cluster. It installs and changes nothing.

refuse() { die "$1, or run \`make demo-local\` (clawqa run --local), which needs no cluster"; }

preflight() {
  ((EUID == 0)) || refuse "the local cluster needs root or a Docker engine: use sudo, or start Docker"
  unshare --net --mount --pid --fork --mount-proc --cgroup --uts --ipc true 2>/dev/null ||
    refuse "cannot create Linux namespaces here: use a virtual machine or a privileged container"

  local controller
  for controller in cpu cpuset memory pids; do
    cgroup_offers "$controller" ||
      refuse "no writable $controller cgroup here: use a virtual machine, or a privileged container with --cgroupns=host"
  done
  # Only the true root of cgroup v2, which has no type, may both hold processes and pass controllers on.
  if cgroup_is_v2 && [[ -e /sys/fs/cgroup/cgroup.type && -n $(</sys/fs/cgroup/cgroup.procs) ]]; then
    refuse "this container's cgroup holds processes, so it cannot pass controllers on: start it with --cgroupns=host"
  fi
  have apt-get || refuse "without Docker the local cluster needs Debian's packages: use Debian or Ubuntu"

  local existing=$cache
  while [[ ! -d $existing ]]; do existing=$(dirname "$existing"); done
  case $(stat --file-system --format %T "$existing") in
  overlayfs | nfs | fuse*) refuse "containers cannot be stored on the file system of $cache: set CLAWQA_CACHE to a local disk" ;;
  esac
}

# The driver for machines with no Docker engine: real Kubernetes binaries in private namespaces.

source "$repo/hack/lib/cgroups.sh"
source "$repo/hack/lib/preflight.sh"

# node_pid prints the cluster's first process. A recorded id may since have been reused, so its command line is checked.
node_pid() {
  local pid first=
  pid=$(cat "$state/pid" 2>/dev/null) || return
  grep -qszFx "$state" "/proc/$pid/cmdline" || return
  read -r first _ < <(pgrep --parent "$pid") && echo "$first"
}

node_enter() {
  local pid
  pid=$(node_pid) || die "the cluster is not running: run make cluster-up"
  nsenter --target "$pid" "$@"
}

node_ctr() { node_enter --mount "$cache/tools/containerd/usr/bin/ctr" --namespace k8s.io "$@"; }

node_import() { node_ctr images import -; }

node_kubectl() { (driver_exec kubectl "$@"); }

# await CMD... retries for as long as the node lives, at most five minutes.
await() {
  local deadline=$((SECONDS + 300))
  until ("$@") &>/dev/null; do
    [[ ! -s $state/pid || -d /proc/$(<"$state/pid") ]] || die "the cluster stopped: $(tail -n 1 "$state/log/node.log") (logs: $state/log)"
    ((SECONDS < deadline)) || die "gave up waiting for: $* (logs: $state/log)"
    sleep 0.3
  done
}

driver_check() { preflight; }

driver_install() {
  apt_install iproute2:ip iptables:iptables nftables:nft openssl:openssl procps:pgrep
  install_tools go kubernetes etcd containerd runc cni
}

driver_recipe() { cat "$repo"/hack/{node/*,netpol/{main,ruleset}.go,lib/cgroups.sh} <(echo "$kubernetes_version"); }

driver_running() { node_pid >/dev/null; }

driver_start() {
  mkdir "$state/log"
  say "Building the NetworkPolicy enforcer"
  CGO_ENABLED=0 quietly go -C "$repo" build -o "$state/netpol" ./hack/netpol
  say "Starting Kubernetes $kubernetes_version in private namespaces"
  cgroup_paths "$name-$(digest <<<"$state" | cut -c-8)" >"$state/cgroups"
  # The node must not inherit the lock, the terminal or a proxy that it cannot reach.
  env --ignore-environment "CLAWQA_CACHE=$cache" PATH=/usr/bin:/bin \
    setsid --fork "$repo/hack/node/init" launch "$state" </dev/null &>"$state/log/node.log" 9>&-
  await node_ctr version
  load_image pause
  await node_kubectl wait node/local --for condition=Ready --timeout 1s
  await node_kubectl get serviceaccount default
}

driver_stop() {
  local pid
  [[ -e $state/cgroups ]] || return 0
  # The kernel ends every process of a PID namespace with its first.
  if pid=$(node_pid); then kill -KILL "$pid"; fi
  for _ in {1..300}; do
    cgroup_remove "$state/cgroups" 2>/dev/null && return
    sleep 0.2
  done
  die "processes are left in the cgroups that $state/cgroups lists"
}

driver_signal_kubelet() {
  local kubelet
  kubelet=$(pgrep --parent "$(node_pid)" --exact kubelet) || die "the cluster has no kubelet"
  kill -s "$1" "$kubelet"
}

driver_exec() {
  local pid
  pid=$(node_pid) || die "the cluster is not running: run make cluster-up"
  unset HTTP_PROXY HTTPS_PROXY http_proxy https_proxy
  exec nsenter --target "$pid" --net -- "$@"
}

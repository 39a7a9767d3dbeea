# The driver for machines with a Docker engine: a kind cluster with its own kubeconfig.

# kind's names are shared with the user's own clusters, so ours has a random one, which its state records.
# A state with no record names a cluster only while that answers to its kubeconfig, which proves it to be ours.
kind_name() {
  if [[ -s $state/kind-name ]]; then cat "$state/kind-name"; elif running; then echo "$name"; fi
}

node_ctr() { docker exec --interactive "$(kind_name)-control-plane" ctr --namespace k8s.io "$@"; }

# Only kind knows its node's snapshotter, which is not the default on ZFS or with rootless Docker. It reads no pipe.
node_import() (
  archive=$(mktemp "$state/image.XXXXXX")
  trap 'rm -f "$archive"' EXIT
  cat >"$archive"
  kind load image-archive "$archive" --name "$(kind_name)"
)

driver_check() {
  docker info &>/dev/null || die "no Docker engine answers: start it, or set CLAWQA_CLUSTER_DRIVER=namespaces"
  { have apt-get && { ((EUID == 0)) || have sudo; }; } ||
    die "building the images needs Debian or Ubuntu, and root or sudo: use those, or run \`make demo-local\`, which needs no cluster"
}

driver_install() { install_tools kind; }

driver_recipe() { echo "kind $kubernetes_version"; }

driver_running() { kubectl get --raw /readyz --request-timeout 20s &>/dev/null; }

driver_start() {
  echo "$name-$(head -c 16 /dev/urandom | digest | cut -c-8)" >"$state/kind-name"
  kind create cluster --name "$(kind_name)" --image "kindest/node:v$kubernetes_version" --kubeconfig "$KUBECONFIG" --wait 5m 9>&-
}

driver_stop() {
  local ours
  ours=$(kind_name)
  if [[ -z $ours ]]; then
    say "A kind cluster named $name is left alone, since nothing shows that it is ours"
  elif docker info &>/dev/null; then
    kind delete cluster --name "$ours" --kubeconfig "$KUBECONFIG"
  else
    die "no Docker engine answers, so the kind cluster $ours cannot be deleted: start Docker, or delete $state to forget it"
  fi
}

driver_signal_kubelet() { docker exec "$(kind_name)-control-plane" systemctl kill --signal "$1" kubelet; }

driver_exec() { exec "$@"; }

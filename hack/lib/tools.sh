# How each tool gets into the cache.

source "$repo/hack/lib/versions.sh"
source "$repo/hack/lib/debian.sh"
source "$repo/hack/lib/conda.sh"

openclaw_prefix=$cache/openclaw/$openclaw_version

# link_commands DIR NAME... puts commands on the PATH of every script and make target.
link_commands() {
  local from=$1 name
  shift
  mkdir -p "$cache/bin"
  for name; do
    [[ $cache/bin/$name -ef $from/$name ]] || ln -sfr "$from/$name" "$cache/bin/$name"
  done
}

# The machine's own Go is kept when it is new enough for go.mod.
install_go() {
  local wanted found
  wanted=$(sed -n 's/^go //p' "$repo/go.mod")
  found=$(GOTOOLCHAIN=local go version 2>/dev/null | cut -d' ' -f3) || true
  printf '%s\n' "go$wanted" "$found" | sort --check=quiet --version-sort && return
  conda_install go
  link_commands "$cache/tools/go/bin" go gofmt
  hash -r
}

build_controller_gen() {
  say "Building controller-gen $controller_gen_version"
  CGO_ENABLED=0 GOBIN=$1 quietly go install "sigs.k8s.io/controller-tools/cmd/controller-gen@$controller_gen_version"
}

# Its go.mod has replace directives, which `go install` refuses, so it is built as a dependency of an empty module.
build_kustomize_controller() (
  local module=github.com/fluxcd/kustomize-controller version=$flux_controller_version digests=github.com/opencontainers/go-digest
  say "Building Flux's kustomize-controller $version, which takes several minutes"
  mkdir -p "$1/crds"
  cd "$1"
  quietly go mod init flux
  go mod edit -require "$module@$version" -require "github.com/fluxcd/source-controller@$version" \
    -replace "$digests=$digests@v1.0.1-0.20220411205349-bde1400a84be"
  CGO_ENABLED=0 quietly go build -mod=mod -o . "$module"
  quietly go mod download github.com/fluxcd/source-controller
  install -m 644 "$(go env GOMODCACHE)"/github.com/fluxcd/{kustomize,source}-controller@"$version"/config/crd/bases/*.yaml crds
)

install_openclaw() {
  say "Installing openclaw@$openclaw_version"
  mkdir -p "$openclaw_prefix"
  quietly npm install --prefix "$openclaw_prefix" --ignore-scripts --no-audit --no-fund "openclaw@$openclaw_version"
  # Its first run finishes the install; without that the Gateway refuses to start from a read-only tree.
  quietly "$openclaw_prefix/node_modules/.bin/openclaw" --version
}

# A local run goes on without it, and says that its labs are not confined.
install_bubblewrap() {
  if have apt-get && { ((EUID == 0)) || have sudo; }; then apt_install bubblewrap:bwrap; fi
}

install_tools() {
  local tool prefix
  for tool; do
    prefix=$cache/tools/$tool
    case $tool in
    go) install_go ;;
    node) conda_install node "$cache/node" ;;
    openclaw)
      [[ $openclaw_version =~ ^[0-9][0-9A-Za-z.-]*$ ]] || die "OPENCLAW_VERSION must be a version such as 2026.9.6, not '$openclaw_version'"
      install_tools node bubblewrap
      cached "$openclaw_prefix" "$openclaw_version" install_openclaw
      ;;
    controller-gen)
      install_go
      cached "$prefix" "$controller_gen_version" build_controller_gen "$prefix"
      link_commands "$prefix" controller-gen
      ;;
    kustomize-controller)
      install_go
      cached "$prefix" "$flux_controller_version" build_kustomize_controller "$prefix"
      link_commands "$prefix" kustomize-controller
      ;;
    kubernetes)
      conda_install kubernetes
      link_commands "$prefix/bin" kube-apiserver kube-controller-manager kube-scheduler kube-proxy kubelet
      ;;
    oldest-kubernetes)
      conda_install "$tool"
      mkdir -p "$cache/bin"
      ln -sfr "$prefix/bin/kube-apiserver" "$cache/bin/oldest-kube-apiserver"
      ;;
    actionlint | crane | etcd | golangci-lint | helm | kind | kubectl | shellcheck)
      conda_install "$tool"
      link_commands "$prefix/bin" "$tool"
      ;;
    bubblewrap) install_bubblewrap ;;
    gcc) apt_install gcc:gcc libc6-dev:/usr/include/stdio.h ;;
    # These stay off PATH, where they would shadow the machine's own container runtime.
    chromium) apt_install chromium:chromium ;;
    cni | runc) conda_install "$tool" ;;
    catatonit | containerd) cached "$prefix" "$tool" apt_unpack "$prefix" "$tool" ;;
    seaweedfs)
      conda_install seaweedfs
      link_commands "$prefix/bin" weed
      ;;
    prometheus)
      cached "$prefix" "$tool" apt_unpack "$prefix" "$tool"
      link_commands "$prefix/usr/bin" prometheus promtool
      ;;
    *) die "unknown tool '$tool'" ;;
    esac
  done
}

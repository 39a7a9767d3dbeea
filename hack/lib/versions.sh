# Every pinned version. Debian's packages follow the machine's release.
# shellcheck disable=SC2034 # Each script uses only some of them.

openclaw_version=${OPENCLAW_VERSION:-2026.9.6}
older_openclaw_versions='2026.5.28 2026.9.4 2026.9.5'
kubernetes_version=1.34.3
# Of the oldest release that the chart accepts.
oldest_kubernetes_version=1.31.4
controller_gen_version=v0.23.0
flux_controller_version=v1.9.6
image_debian_suite=bookworm

micromamba_version=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

declare -A conda_packages=(
  [actionlint]="actionlint=1.7.12"
  [cni]="cni-plugins=1.3.0"
  [crane]="crane=0.21.6"
  [etcd]="etcd=3.4.16"
  [go]="go-nocgo=1.26.3"
  [golangci-lint]="golangci-lint=2.12.2"
  [helm]="kubernetes-helm=4.2.0"
  [kind]="kubernetes-kind=0.31.0"
  [kubectl]="kubernetes-client=$kubernetes_version"
  [kubernetes]="kubernetes-server=$kubernetes_version"
  [node]="nodejs=24.16.0"
  [oldest-kubernetes]="kubernetes-server=$oldest_kubernetes_version"
  [runc]="runc=1.4.1"
  [seaweedfs]="seaweedfs=4.18"
  [shellcheck]="shellcheck=0.11.0"
)

# What is in each image. `build_image NAME` makes its layers and sets image_tag, image_settings and image_layers.

source "$repo/hack/lib/archive.sh"

# debian_root PACKAGES prints a minimal Debian with those packages and the user node, UID 1000.
debian_root() (
  apt_install mmdebstrap:mmdebstrap debian-archive-keyring:/usr/share/keyrings/debian-archive-keyring.gpg
  compgen -G "/usr/share/keyrings/debian-archive-$image_debian_suite-*" >/dev/null ||
    die "this system's debian-archive-keyring is older than Debian $image_debian_suite, as on Ubuntu 22.04: install that package from Debian, or run \`make demo-local\`"
  say "Building a Debian root with $1"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  # shellcheck disable=SC2016 # mmdebstrap passes the root to its hooks as $1.
  quietly as_root mmdebstrap --variant=essential --include="$1" --aptopt='Acquire::Retries "5"' \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook='echo node:x:1000:1000::/home/node:/bin/bash >>"$1/etc/passwd"' \
    --customize-hook='echo node:x:1000: >>"$1/etc/group"' \
    --customize-hook='install -d -o 1000 -g 1000 "$1/home/node"' \
    --customize-hook='install -d -o 1000 -g 1000 -m 700 "$1/home/node/.openclaw"' \
    "$image_debian_suite" "$scratch/root.tar"
  cat "$scratch/root.tar"
)

# The packages are those of the official Gateway image.
base_layer() {
  layer base "$image_debian_suite" debian_root ca-certificates,curl,git,hostname,libgomp1,lsof,openssh-client,openssl,procps,python3,tini
}

# staged CMD... prints a tar of what CMD puts in an empty working directory.
staged() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  "$@"
  pack .
)

# Debian's bundle and not this machine's, which may trust private authorities.
clawqa_files() {
  tar --extract --file "$layers/base.tar" ./etc/ssl/certs/ca-certificates.crt
  install -m 755 "${programs[@]}" .
}

node_tar() { pack -C "$cache/node" --transform='s,^,usr/local/,S' bin/{node,npm,npx} lib; }

# As in the official image, /app is the user's and holds its dependencies, and no module is named openclaw.
openclaw_tar() {
  pack -C "$openclaw_prefix" --owner=1000 --group=1000 --exclude=node_modules/.bin/openclaw \
    --transform='s,^node_modules/openclaw\(/\|$\),app\1,S;s,^node_modules,app/node_modules,S' node_modules
}

openclaw_links() {
  mkdir -p usr/local/bin
  # This Node looks for OpenSSL's config where it was installed, often under /root. It accepts
  # a missing file but not a forbidden one, so the empty /root is made readable.
  mkdir root
  ln -s /app/openclaw.mjs usr/local/bin/openclaw
}

doctor_files() { install -D -m 644 "$repo/hack/e2e/testdata/docker-entrypoint.mjs" app/docker-entrypoint.mjs; }

chromium_layer() { layer chromium "$image_debian_suite" debian_root catatonit,chromium,fonts-liberation,fonts-noto-color-emoji; }

# The cluster reaches no registry, so the sample project's dependencies are in the image, where Node looks last.
project_files() {
  cp "$sample_project"/package{,-lock}.json .
  quietly npm ci --ignore-scripts --no-audit --no-fund
  rm package{,-lock}.json
  mkdir root # As in openclaw_links.
}

browser_files() { install -D -m 755 "$repo/hack/browser-entrypoint" usr/local/bin/browser; }

# package_layers ARG... appends a layer to image_layers for each package that `clawqa packages` installs.
package_layers() {
  local prefixes prefix
  [[ -x $repo/bin/clawqa ]] || die "bin/clawqa is missing: run make build"
  install_tools node
  prefixes=$("$repo/bin/clawqa" packages "$@" --dir "$cache/packages")
  for prefix in $prefixes; do
    layer "package-$prefix" "$(digest <"$cache/packages/$prefix/package-lock.json")" package_tar "$prefix"
    image_layers+=("package-$prefix")
  done
}

package_tar() { pack -C "$cache" "packages/$1"; }

adapter_files() {
  mkdir adapter root # As in openclaw_links.
  cp "$repo"/examples/adapter/*.js* adapter
}

servers_files() { mkdir root; } # As in openclaw_links.

pause_files() { install -m 755 "$cache/tools/catatonit/usr/bin/catatonit" catatonit; }

# staged_layer NAME INPUT FUNCTION is a layer of the files that FUNCTION makes.
staged_layer() { layer "$1" "$2 $(declare -f "$3")" staged "$3"; }

build_image() {
  local path='"PATH=/usr/local/bin:/usr/bin:/bin"'
  case $1 in
  clawqa)
    local program programs=("$repo"/bin/clawqa{,-manager,-lab,-init})
    for program in "${programs[@]}"; do [[ -x $program ]] || die "bin/${program##*/} is missing: run make build"; done
    base_layer
    staged_layer clawqa "$(cat "${programs[@]}" "$layers/base.tar.sha256" | digest)" clawqa_files
    image_tag=clawqa.local/clawqa:dev image_layers=(clawqa)
    image_settings='{"User":"1000:1000","Entrypoint":["/clawqa"]}'
    ;;
  openclaw | doctor)
    install_tools openclaw
    base_layer
    layer node "${conda_packages[node]}" node_tar
    layer "openclaw-$openclaw_version" "$(digest <"$openclaw_prefix/package-lock.json")" openclaw_tar
    staged_layer openclaw-links "" openclaw_links
    image_tag=clawqa.local/openclaw:$openclaw_version image_layers=(base node "openclaw-$openclaw_version" openclaw-links)
    local entrypoint='"tini","-s","--"'
    if [[ $1 == doctor ]]; then
      staged_layer doctor "$(digest <"$repo/hack/e2e/testdata/docker-entrypoint.mjs")" doctor_files
      image_tag+=-doctor image_layers+=(doctor) entrypoint+=',"node","/app/docker-entrypoint.mjs"'
    fi
    image_settings='{"User":"1000:1000","WorkingDir":"/app","Entrypoint":['$entrypoint'],"Cmd":["node","openclaw.mjs","gateway"],"Env":[
      "PATH=/home/node/.local/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin","NODE_ENV=production"]}'
    ;;
  browser)
    chromium_layer
    staged_layer browser "$(digest <"$repo/hack/browser-entrypoint")" browser_files
    image_tag=clawqa.local/browser:dev image_layers=(chromium browser)
    image_settings='{"User":"1000:1000","Env":['$path'],"Entrypoint":["catatonit","--","browser"]}'
    ;;
  tests)
    local sample_project=$repo/hack/e2e/testdata/project
    install_tools node
    chromium_layer
    layer node "${conda_packages[node]}" node_tar
    staged_layer project "$(digest <"$sample_project/package-lock.json")" project_files
    image_tag=clawqa.local/tests:dev image_layers=(chromium node project)
    image_settings='{"User":"1000:1000","Env":["PATH=/node_modules/.bin:/usr/local/bin:/usr/bin:/bin"]}'
    ;;
  servers)
    image_tag=clawqa.local/servers:dev image_layers=(base node servers)
    package_layers servers
    base_layer
    layer node "${conda_packages[node]}" node_tar
    staged_layer servers "" servers_files
    image_settings='{"User":"1000:1000","Env":['$path']}'
    ;;
  adapter)
    install_tools node
    base_layer
    layer node "${conda_packages[node]}" node_tar
    staged_layer adapter "$(cat "$repo"/examples/adapter/*.js* | digest)" adapter_files
    image_tag=clawqa.local/adapter:dev image_layers=(base node adapter)
    image_settings='{"User":"1000:1000","Env":['$path']}'
    ;;
  plugins)
    image_tag=clawqa.local/plugins:$openclaw_version image_layers=()
    package_layers plugins --openclaw "$openclaw_version"
    image_settings='{"User":"1000:1000"}'
    ;;
  pause)
    install_tools catatonit
    staged_layer pause "" pause_files
    image_tag=clawqa.local/pause:1 image_layers=(pause)
    image_settings='{"User":"65535:65535","Entrypoint":["/catatonit","-P"]}'
    ;;
  *) die "unknown image '$1': name clawqa, openclaw, doctor, browser, servers, plugins, adapter, tests or an archive file" ;;
  esac
}

# load_image NAME builds the image and imports it, unless the cluster has that very image. It sets image_id.
load_image() {
  build_image "$1"
  image_id=$(image_config "$image_settings" "${image_layers[@]}" | digest)
  node_ctr images list --quiet | grep -Fx "sha256:$image_id" >/dev/null &&
    grep -qsx "$image_id" "$state/loaded-${image_tag##*/}" && return
  say "Loading $image_tag"
  image_archive "$image_tag" "$image_settings" "${image_layers[@]}" | node_import >/dev/null
  echo "$image_id" >"$state/loaded-${image_tag##*/}"
}

# The npm packages of a release: one with the command, and one with the binary for each platform.

# npm_pack VERSION DIR FIELDS packs DIR into dist/npm. FIELDS are more of its manifest, as JSON with no braces.
npm_pack() {
  mkdir -p dist/npm
  cp LICENSE "$2"
  echo "{\"version\": \"$1\", \"license\": \"Apache-2.0\", $3}" >"$2/package.json"
  quietly npm pack "$2" --pack-destination dist/npm
}

# npm_name OS/ARCH prints the name of that platform's package.
npm_name() {
  local name=clawqa-${1/\//-}
  echo "${name/amd64/x64}"
}

# npm_binary VERSION OS/ARCH BINARY WORK
npm_binary() {
  local name
  name=$(npm_name "$2")
  install -D "$3" "$4/$name/clawqa"
  npm_pack "$1" "$4/$name" "\"name\": \"$name\", \"description\": \"The binary of clawqa for $2\", \"os\": [\"${2%/*}\"], \"cpu\": [\"${name##*-}\"]"
}

# npm_command VERSION WORK OS/ARCH...
npm_command() {
  local platform binaries=
  for platform in "${@:3}"; do binaries+="${binaries:+, }\"$(npm_name "$platform")\": \"$1\""; done
  install -D hack/npm/clawqa.mjs "$2/command/clawqa.mjs"
  cp README.md "$2/command"
  npm_pack "$1" "$2/command" "\"name\": \"clawqa\", \"description\": \"Tells whether an upgrade or a config change breaks your OpenClaw bot\",
    \"bin\": {\"clawqa\": \"clawqa.mjs\"}, \"engines\": {\"node\": \">=20\"}, \"optionalDependencies\": {$binaries}"
}

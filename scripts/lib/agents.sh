# shellcheck shell=bash
# Source this after toolchain.sh and tools.sh. It installs the real agents, and says why they cannot run where they cannot.

export RELAY_HOSTS="$RELAY_TOOLS_DIR/hosts"

_AGENT_PACKAGES=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  @xai-official/grok@1.0.41
  opencode-ai@1.19.5
  @github/copilot@1.0.102
  @earendil-works/pi-coding-agent@1.10.0
  @qwen-code/qwen-code@0.24.4
)
# Not in the default run. Each has a folder of its own, since both OpenCodes have the same program.
_MORE_AGENTS=(
  opencode2=@opencode/cli@2.2.5
  kilo=@kilocode/cli@7.7.7
  kimi=@moonshot-ai/kimi-code@2.1.0
  cline=cline@3.0.76
)

# The agents only ever run in namespaces of their own, which a container or AppArmor may forbid.
can_isolate_agents() {
  local as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(--map-root-user)
  [ "$(uname)" = Linux ] && unshare "${as_root[@]}" --net --pid --mount-proc --kill-child true 2>/dev/null
}

# pi and Qwen Code need Node.js 22.19, which is newer than Debian 12's.
_ensure_recent_node() {
  export PATH="$RELAY_HOSTS/node/bin:$PATH"
  node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor >= 2219 ? 0 : 1)' 2>/dev/null && return 0
  command -v micromamba >/dev/null || _say_missing "Node.js 22.19 or later, or else micromamba," || return 1
  echo "Installing Node.js from conda-forge into $RELAY_HOSTS/node." >&2
  micromamba create --yes --quiet --prefix "$RELAY_HOSTS/node" --override-channels --channel conda-forge 'nodejs>=22.19,<25' >&2
  hash -r
}

# Installs packages into a folder, unless it has just those. With AGENTS_AT_LATEST it takes their newest versions.
_install_agents() {
  local folder=$1 scratch script
  shift
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ] && return 0
  local packages=("$@")
  [ -z "${AGENTS_AT_LATEST:-}" ] || packages=("${packages[@]/%@[0-9]*/@latest}")
  echo "Installing into $folder: ${packages[*]}" >&2
  # Grok's install script would write to the real home. Those that are needed only link a program into place.
  npm install --no-audit --no-fund --ignore-scripts --save-exact --prefix "$folder" "${packages[@]}" >&2
  scratch=$(mktemp -d)
  for script in @anthropic-ai/claude-code/install.cjs opencode-ai/postinstall.mjs @opencode/cli/postinstall.mjs; do
    [ ! -e "$folder/node_modules/$script" ] || in_empty_home "$scratch" node "$folder/node_modules/$script" >&2
  done
  rm -rf "$scratch"
  echo "${packages[*]}" >"$folder/installed"
  npm ls --prefix "$folder" >&2
}

# The core agents, and each other one that the argument mentions.
ensure_agents() {
  local agent
  ensure_packages ip=iproute2
  _ensure_recent_node
  [ -z "${AGENTS_AT_LATEST:-}" ] || RELAY_HOSTS+=-latest
  _install_agents "$RELAY_HOSTS" "${_AGENT_PACKAGES[@]}"
  for agent in "${_MORE_AGENTS[@]}"; do
    if grep -qi "${agent%%=*}" <<<"${1:-}"; then _install_agents "$RELAY_HOSTS/${agent%%=*}" "${agent#*=}"; fi
  done
}

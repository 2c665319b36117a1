# shellcheck shell=bash
# Functions that install dependencies and build. The other scripts set $root and source this file.
# They write only to stderr and do not read stdin, since both other streams belong to the program.
# GCC 16, CMake 4.4 and Node.js 26 are newer than Debian's, and must be on the PATH.

# shellcheck disable=SC2034
build_packages=(binutils ninja-build pkg-config libsqlite3-dev zlib1g-dev libarchive-dev libtbb-dev
  libxxhash-dev libcli11-dev libfmt-dev nlohmann-json3-dev libedit-dev libboost-dev libboost-filesystem-dev
  libcpp-httplib-dev libbz2-dev libzstd-dev libicu-dev libeigen3-dev)
cluster_packages=(python3-distributed python3-cryptography)
# shellcheck disable=SC2034
test_packages=("${cluster_packages[@]}"
  catch2 librapidcheck-dev libbenchmark-dev git python3 python3-numpy polyglot pgn-extract stockfish
  gnuchess-book xboard xvfb xauth sqlite3 zstd bzip2 xz-utils zip p7zip-full hyperfine time
  clang-22 dpkg-dev file groff-base bsdutils make wine wine64)
# shellcheck disable=SC2034
sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22) # llvm-22 symbolizes the reports.

# Debian puts its chess programs here.
export PATH="$PATH:/usr/games"

# run_exclusively COMMAND...: runs COMMAND while no other script of this checkout installs anything.
run_exclusively() {
  mkdir -p "${root:?}/build"
  (flock 8 && "$@") 8>"$root/build/install.lock"
}

install_packages() {
  # Without dpkg, CMake reports the missing dependencies.
  command -v dpkg-query >/dev/null || return 0
  local missing=() package as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  run_exclusively "${as_root[@]}" apt-get update -qq
  run_exclusively "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# require_command COMMAND PRODUCT: exits unless COMMAND, which may have arguments, is on the PATH.
require_command() {
  command -v "${1%% *}" >/dev/null || { echo "$1 was not found on the PATH. Install $2 or later." && exit 3; }
} >&2

# Installs the packages in bookctl/web/package-lock.json, unless they are up to date.
install_node_packages() {
  require_command npm "Node.js 26"
  run_exclusively update_node_modules "${root:?}/bookctl/web"
} >&2 </dev/null

update_node_modules() {
  [[ ! $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || return 0
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund)
}

# create_python_environment DIRECTORY: installs the Python package's build and test dependencies, unless they exist.
# The interpreter has the version of the system's, so that a test can run one wheel under both.
create_python_environment() {
  [[ ! -f $1/complete ]] || return 0
  rm -rf "$1"
  micromamba create -qy -p "$1" -c conda-forge nanobind scikit-build-core chess pip \
    "$(/usr/bin/python3 -c 'import sysconfig; print("python=" + sysconfig.get_python_version())')"
  touch "$1/complete"
} >&2 </dev/null

# Sets python_options to the CMake options that build the Python package, or that skip it without micromamba.
# shellcheck disable=SC2034
prepare_python_package() {
  local directory=${root:?}/build/python-environment
  python_options=(-DBOOK_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$directory/bin/python")
  if command -v micromamba >/dev/null; then
    run_exclusively create_python_environment "$directory"
  else
    echo "SKIPPED: the Python package, because micromamba is not installed" >&2
    python_options=(-DBOOK_BUILD_PYTHON=OFF)
  fi
}

# configure_preset PRESET [CMAKE OPTIONS...]
configure_preset() {
  require_command cmake "CMake 4.4"
  require_command "${CXX:-c++}" "GCC 16"
  cmake -S "${root:?}" --log-level=WARNING --preset "$@"
} >&2 </dev/null

# build_preset PRESET [CMAKE BUILD OPTIONS...]
build_preset() {
  (cd "${root:?}" && cmake --build --parallel "$(nproc)" --preset "$@")
} >&2 </dev/null

# shellcheck shell=bash
# The Debian 12 packages that each job needs, and a function that installs the missing ones.
# shellcheck disable=SC2034  # The lists are for the scripts that source this file.

BUILD_PACKAGES=(g++ cmake ninja-build pkgconf libsystemc-dev libboost1.81-dev libspdlog-dev
    libfmt-dev libyaml-cpp-dev libcli11-dev rapidjson-dev zlib1g-dev libelf-dev libpugixml-dev
    esbuild node-d3-scale node-d3-selection node-d3-zoom node-dagre-layout)
PYTHON_PACKAGES=(python3-dev pybind11-dev)
TEST_PACKAGES=("${PYTHON_PACKAGES[@]}" python3-venv python3-pandas python3-matplotlib
    libgtest-dev libgmock-dev python3 python3-jsonschema python3-yaml chromium gtkwave
    fonts-liberation dpkg-dev file man-db)
# clang builds with the sanitizers in half the time that g++ takes.
SANITIZER_PACKAGES=(clang-22 libclang-rt-22-dev)
LINT_PACKAGES=(git clang-format clang-tidy-22 shellcheck python3 python3-flake8 mypy)
SLURM_PACKAGES=(slurm-wlm munge)
BENCH_PACKAGES=(python3 time)

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Later releases carry a newer Boost under the plain name.
boost_package() {
    local version
    version=$(dpkg-query --show --showformat='${Version}' libboost-dev 2>/dev/null) || true
    if [[ -n $version ]] && dpkg --compare-versions "$version" ge 1.81; then
        echo libboost-dev
    elif is_installed libboost1.81-dev || [[ $1 == offline ]] ||
        apt-cache show libboost1.81-dev >/dev/null 2>&1; then
        echo libboost1.81-dev
    else
        echo libboost-dev
    fi
}

install_missing() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This system has no apt. If the build fails, install its equivalents of: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $package == libboost1.81-dev ]]; then package=$(boost_package offline); fi
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run:" >&2
            echo "  apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends "${missing[@]/libboost1.81-dev/$(boost_package online)}" >&2
}

# shellcheck shell=bash
# The npm packages that test and lint the report page. Source packages.sh first.

install_node_tools() {
    # Node's own builds bring npm with them, and clash with Debian's package of it.
    command -v npm >/dev/null || install_missing npm
    if [[ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]]; then
        (cd web && npm ci --loglevel=error >&2)
    fi
}

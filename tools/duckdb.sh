# shellcheck shell=bash
# Installs the DuckDB program from its makers' package on PyPI. Sourced after packages.sh.

duckdb_version=$(<"$(dirname "${BASH_SOURCE[0]}")/duckdb-version")

# take_from_wheel PACKAGE MEMBER MODE FILE
# The file appears whole or not at all.
take_from_wheel() {
    local unpacked status=0
    install_packages python3 python3-pip || return
    mkdir -p "$(dirname "$4")"
    unpacked=$(mktemp -d "$4.XXXXXX")
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-deps --no-compile \
        --only-binary=:all: --target "$unpacked" "$1==$duckdb_version" >&2 &&
        chmod "$3" "$unpacked/$2" && mv "$unpacked/$2" "$4" || status=$?
    rm -rf "$unpacked"
    return $status
}

# install_duckdb FOLDER
# Puts it there as `duckdb`, unless that one has the version that Growler is made for.
install_duckdb() {
    [[ -x $1/duckdb && $("$1/duckdb" -no-init -version) == "v$duckdb_version "* ]] && return
    echo "Installing DuckDB $duckdb_version" >&2
    take_from_wheel duckdb-cli duckdb_cli/duckdb 755 "$1/duckdb"
}

# install_duckdb_licence FILE
# It must go with every copy that is passed on. The program's package lacks it, and the library's has it.
install_duckdb_licence() {
    take_from_wheel duckdb "duckdb-$duckdb_version.dist-info/licenses/LICENSE" 644 "$1"
}

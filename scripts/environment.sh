# Sourced by quickstart.sh and test.sh. `install ARGS` makes .venv, enters it and runs `pip install ARGS`,
# unless that has been done since the project's dependencies last changed.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

install() {
    [ -x "$root/.venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$root/.venv"
    source "$root/.venv/bin/activate"
    local done
    done="$root/.venv/installed-$(echo "$*" | cat - "$root/pyproject.toml" | cksum | cut -d' ' -f1)"
    if [ ! -e "$done" ]; then
        echo "installing into .venv: $*" >&2
        (cd "$root" && pip install --quiet "$@") >&2
        touch "$done"
    fi
}

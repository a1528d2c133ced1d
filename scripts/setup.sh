# Shared by scripts/run and scripts/test. Source it with bash from the project's root.

# What Qt's X11 plugin links against, and an OpenGL driver and a font for it to use.
WINDOW_PACKAGES=(
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0
    libxcb-{cursor0,glx0,icccm4,image0,keysyms1,randr0,render0,render-util0,shape0,shm0,sync1,util1,xfixes0,xkb1}
    libgl1-mesa-dri libglx-mesa0 fonts-dejavu-core
)
TEST_PACKAGES=("${WINDOW_PACKAGES[@]}" xvfb xauth)

VENV=$PWD/.venv

fail() {
    echo "$*" >&2
    exit 3
}

# Installs the missing ones as root. Otherwise prints the command that does, and stops.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        [[ $(uname) != Linux ]] || echo "This is not Debian, so make sure that you have the equivalents of: $*" >&2
        return
    fi
    local installed package missing=()
    # A package can be renamed and still provide its old name, as libglib2.0-0t64 does.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed//p' | tr ',\n' '  ')
    for package in "$@"; do
        [[ "$installed " == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if [[ $(id -u) != 0 ]]; then
        fail "Some system packages are missing. Install them, then try again:
    sudo sh -c 'apt-get update && apt-get install -y ${missing[*]}'"
    fi
    echo "Installing system packages: ${missing[*]}" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

find_python() {
    local python
    for python in ${PYTHON:-python3 python3.11 python3.12 python3.13 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "acdream needs Python 3.11 or later: install it, or name it in the variable PYTHON."
}

# Makes .venv, and installs into it again whenever the dependencies have changed or the folder has moved.
need_environment() {
    local target=$1 python stamp wanted
    stamp=$VENV/installed-${target//[^a-z]/}
    wanted="$PWD $(cat pyproject.toml constraints.txt | cksum)"
    if [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && "$VENV/bin/python" -c '' 2>/dev/null; then
        return
    fi
    if ! "$VENV/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit
        "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        "$python" -m venv --clear "$VENV"
    fi
    echo "Installing acdream's Python packages into $VENV" >&2
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check -c constraints.txt -e "$target" >&2
    # As pip does for an ordinary install. Where Python may not write bytecode, every start would compile it all.
    "$VENV/bin/python" -m compileall -q acdream actors app physics protocol resources ui >&2
    echo "$wanted" >"$stamp"
}

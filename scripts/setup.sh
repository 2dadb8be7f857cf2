# Sourced by the other scripts, from the repository's root.

APP_PACKAGES='build-essential pkg-config git bubblewrap python3 libwebkit2gtk-4.1-dev libayatana-appindicator3-dev'
DESKTOP_PACKAGES='xvfb xauth webkit2gtk-driver dbus gnome-keyring libsecret-tools dunst xdotool openbox trayer
    python3-gi gir1.2-gtk-3.0 imagemagick fonts-noto-cjk'

fail() {
    printf 'error: %s\nhint: %s\n' "$1" "$2" >&2
    exit 1
}

need_toolchains() {
    command -v cargo > /dev/null || fail 'cargo is not on PATH' 'install Rust 1.95 or later with rustup'
    command -v npm > /dev/null || fail 'npm is not on PATH' 'install Node 22.12 or later'
    node -e 'const [a, b] = process.versions.node.split(".").map(Number)
        process.exit(a === 20 && b >= 19 || a * 100 + b >= 2212 ? 0 : 1)' ||
        fail "Node $(node --version) cannot build the UI" 'install Node 22.12 or later'
}

# Installs those of its arguments that are missing, and leaves apt alone if none is.
need_packages() {
    if ! command -v dpkg-query > /dev/null; then
        echo "This is not Debian or Ubuntu. Going on as if the equivalents of these were installed: $*" >&2
        return
    fi
    missing=
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -qx installed || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo > /dev/null || fail 'system packages are missing, and there is no sudo' "as root: apt-get install$missing"
        as_root=sudo
    fi
    echo "Installing:$missing" >&2
    case "$missing " in *' openssh-server '*)
        echo 'The tests start their own sshd. /etc/ssh/sshd_not_to_be_run keeps the system from starting one.' >&2
        $as_root mkdir -p /etc/ssh && $as_root touch /etc/ssh/sshd_not_to_be_run
    esac
    # One broken third-party source fails the update, and rarely the install.
    $as_root apt-get update || echo 'Some package lists could not be updated; trying with the rest.' >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
}

# Installs a folder's npm packages unless they are as new as its lock file.
need_node_modules() {
    [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] || (cd "$1" && npm ci --include=dev)
}

# Messages of panics and assertions name source files. This keeps the builder's folders out of them.
hide_build_paths() {
    local folder rust=() separator=$'\x1f'
    read -ra rust <<< "${RUSTFLAGS-}"
    for folder in "$PWD=sereno" "${CARGO_TARGET_DIR:-$PWD/target}=target" "${CARGO_HOME:-$HOME/.cargo}=cargo" \
        "$(rustc --print sysroot)=rust"; do
        rust+=("--remap-path-prefix=$folder")
        # Windows' own compiler has no such option.
        [[ $(rustc --print host-tuple) = *-msvc ]] || CFLAGS="${CFLAGS-} '-ffile-prefix-map=$folder'"
    done
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$separator && echo "${rust[*]}")
    export CARGO_ENCODED_RUSTFLAGS CFLAGS CC_SHELL_ESCAPED_FLAGS=1
}

# Succeeds if bubblewrap can make a sandbox. If not, says why and how to fix it.
sandbox_works() {
    [ "$(uname)" = Linux ] || return 0
    why=$(bwrap --ro-bind / / --unshare-pid --unshare-net true 2>&1) && return 0
    echo "bubblewrap cannot make a sandbox here: $why" >&2
    if [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2> /dev/null)" = 1 ]; then
        cat >&2 << 'END'
Ubuntu 24.04 and later allow user namespaces only to programs with an AppArmor profile. To give bubblewrap one:

  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser -r /etc/apparmor.d/bwrap
END
    else
        echo 'It needs user namespaces: see `sysctl user.max_user_namespaces`, or the security options of your container.' >&2
    fi
    return 1
}

#!/bin/sh
# A real OpenSSH server for tests, with all its files and those of its client in FOLDER. Under root it runs as another
# user, who exists only in a mount namespace.
#
#   sshd.sh FOLDER create PORT [SERENO]   Makes them, with that program in ~/.local/bin. FOLDER/client/ssh reaches `box`
#   sshd.sh FOLDER serve                  Serves one connection on stdin and stdout
#   sshd.sh FOLDER run COMMAND            Runs a command there as a login would, without ssh
set -eu
folder=$1
verb=$2
shift 2
id=64123

as_user() {
    [ "$(id -u)" = 0 ] || exec "$@"
    # shellcheck disable=SC2016
    exec unshare -m sh -c 'mount --bind "$0" /etc/passwd && exec "$@"' "$folder/passwd" \
        setpriv --reuid $id --regid $id --clear-groups "$@"
}

create() {
    mkdir -p "$folder/client" "$folder/bin" "$folder/home/.local/bin" "$folder/home/.config/sereno"
    cd "$folder"
    user=$(id -un)
    [ "$(id -u)" != 0 ] || user=night
    printf 'root:*:0:0::/:/bin/sh\nnight:*:%s:%s::%s/home:/bin/sh\n' $id $id "$folder" > passwd
    printf '[user]\nname = Night\nemail = night@example.com\n' > home/.gitconfig
    ssh-keygen -q -t ed25519 -N '' -C '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -C '' -f client/key
    cp client/key.pub authorized_keys
    echo "[127.0.0.1]:$1 $(cat host_key.pub)" > client/known_hosts
    echo /bin/sh > shell

    # The login shell gets the command, a short PATH and nothing of the real user's.
    cat > login <<END
#!/bin/sh
cd $folder/home
shell=\$(cat $folder/shell)
exec env -i HOME=$folder/home USER=$user SHELL=\$shell PATH=$folder/bin:/usr/bin:/bin LANG=C.UTF-8 \\
    DBUS_SESSION_BUS_ADDRESS=unix:path=$folder/no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$folder/no-bus \\
    SYSTEMD_CREDENTIAL_SECRET=$folder/home/.secret/host "\$shell" -c "\${1:-\$SSH_ORIGINAL_COMMAND}"
END
    cat > bin/crontab <<END
#!/bin/sh
if [ "\$1" = - ]; then cat > $folder/crontab; else cat $folder/crontab; fi
END
    cat > sshd_config <<END
HostKey $folder/host_key
AuthorizedKeysFile $folder/authorized_keys
ForceCommand $folder/login
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
StrictModes no
UsePAM no
END
    cat > client/config <<END
Host box
    HostName 127.0.0.1
    Port $1
    User $user
Host *
    IdentityFile $folder/client/key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile $folder/client/known_hosts
    GlobalKnownHostsFile /dev/null
END
    printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$folder/client/config" > client/ssh
    chmod 755 . login bin/crontab client/ssh
    chmod 700 client
    if [ "$(id -u)" = 0 ]; then chown -R $id:$id . && chown -R 0:0 client; fi
    [ $# = 1 ] || ln "$2" home/.local/bin/sereno 2> /dev/null || cp "$2" home/.local/bin/sereno
}

case $verb in
    create) create "$@" ;;
    serve) as_user /usr/sbin/sshd -i -e -f "$folder/sshd_config" ;;
    run) as_user "$folder/login" "$1" ;;
esac

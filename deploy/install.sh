#!/bin/bash
# Installs this bundle into PREFIX, /opt/usv by default, without a network. It starts nothing.
# PREFIX/usv is then the command, with the ROS of ROS_SETUP built in.
set -eo pipefail
umask 022 # Root installs it, and the user who sails must be able to read it.

here=$(dirname "$(realpath "$0")")
prefix=$(realpath -m "${1:-/opt/usv}") python=${PYTHON:-python3}

found=$("$python" -c "import sys; print('Python %d.%d on $(uname -m)' % sys.version_info[:2])")
if [[ $found != "$(cat "$here/target")" ]]; then
    echo "this bundle is for $(cat "$here/target"), but here is $found; make another" >&2
    exit 2
fi
if [[ -n ${ROS_SETUP:-} ]]; then
    source "$ROS_SETUP"
fi

# In a folder of its own, so that a running graph keeps its files and a failure changes nothing.
mkdir -p "$prefix"
venv=$(mktemp -d "$prefix/venv-$(date +%F)-XXX")
trap 'rm -rf "$venv"' EXIT
chmod 755 "$venv"
"$python" -m venv ${ROS_SETUP:+--system-site-packages} "$venv"
"$venv/bin/python" -m pip install --quiet --no-index --ignore-installed --disable-pip-version-check \
    --find-links "$here/wheels" --requirement "$here/requirements.txt"
if ! "$venv/bin/python" -c "import usv_control.nodes.ros_bus"; then
    echo "ROS does not load; set ROS_SETUP=/opt/ros/humble/setup.bash, or bundle the extra ros" >&2
    exit 1
fi

# Sourcing ROS at each call would slow `usv stop`.
{
    echo '#!/bin/bash'
    for name in ${ROS_SETUP:+AMENT_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH}; do
        printf 'export %s=%q\n' "$name" "${!name}"
    done
    printf 'exec %q "$@"\n' "$venv/bin/usv"
} >"$venv/command"
chmod 755 "$venv/command"
ln -sfn "$venv/command" "$prefix/usv"
trap - EXIT
echo "installed $prefix/usv"

#!/bin/bash
# Gathers all that a vessel computer needs into one folder, to be installed there without a network.
# pip chooses dependencies by the Python that runs it, so PYTHON must be of the boat's version.
set -euo pipefail

if [[ $# -lt 2 || $# -gt 3 || ! $1 =~ ^(aarch64|x86_64)$ ]]; then
    echo "usage: [PYTHON=python3.10] $0 aarch64|x86_64 FOLDER [EXTRAS, such as study,plot]" >&2
    exit 2
fi
machine=$1 folder=$2 extras=${3:+[$3]} python=${PYTHON:-python3}
here=$(dirname "$(realpath "$0")")
if [[ -e $folder ]]; then
    echo "$folder: is there already; choose another folder" >&2
    exit 2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bundle"
# Up to Ubuntu 22.04's C library.
platforms=(--platform "manylinux2014_$machine")
for glibc in {17..35}; do platforms+=(--platform "manylinux_2_${glibc}_$machine"); done

# The checkout's own build folder may still hold modules that have since been deleted.
printf '[build]\nbuild_base = %s\n' "$work/build" >"$work/build.cfg"
DIST_EXTRA_CONFIG=$work/build.cfg "$python" -m pip wheel --quiet --no-deps --wheel-dir "$work" "$here/.."
if [[ $extras == *ros* ]]; then
    if [[ $machine != x86_64 ]]; then
        echo "the extra ros is for x86_64 only; use the boat's own ROS" >&2
        exit 2
    fi
    # It needs empy, which is pure Python but has no wheel on PyPI.
    "$python" -m pip wheel --quiet --no-deps --use-pep517 --wheel-dir "$work" empy
fi
"$python" -m pip download --quiet --only-binary :all: "${platforms[@]}" --find-links "$work" \
    --dest "$work/bundle/wheels" "$(echo "$work"/usv_control-*.whl)$extras" \
    --requirement "$here/beside-ros.txt"

echo "usv_control$extras" | cat - "$here/beside-ros.txt" >"$work/bundle/requirements.txt"
"$python" -c "import sys; print('Python %d.%d on $machine' % sys.version_info[:2])" >"$work/bundle/target"
cp "$here/install.sh" "$here/usv@.service" "$work/bundle"
mv "$work/bundle" "$folder"
echo "$folder holds $(du -sh "$folder" | cut -f1), for $(cat "$folder/target")"

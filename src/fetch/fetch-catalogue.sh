#!/bin/sh
# Installs Intel's metric sets from one commit of IGT GPU tools. The build puts pinned.txt in below.
set -eu

commit=b3d809d537febc23792ab8d0eb6d13cf80d626c8
upstream=https://gitlab.freedesktop.org/drm/igt-gpu-tools/-/raw/$commit
program=gpuprof-fetch-catalogue
size_max=67108864

# Each line is a driver, a catalogue, and the git blob id of its file at that commit.
pinned() {
    cat <<'END'
@PINNED@
END
}

usage() {
    cat <<END
Usage: $program [OPTION...] [PLATFORM...]
Installs Intel's metric sets for this machine's GPUs, or for the platforms named
(see gpuprof list platforms). Each file is checked against a pinned hash.

      --all           every platform's sets
      --from DIR|URL  take them from a copy of a catalogue folder, or from a
                      checkout of IGT GPU tools at commit $(printf %.12s $commit)
      --to DIR        install in DIR (default: $(default_folder))
  -h, --help          show this help
  -V, --version       show the version
END
}

say() {
    printf '%s: %s\n' "$program" "$*" >&2
}

die() {
    say "$2"
    exit "$1"
}

default_folder() {
    if [ -z "${XDG_DATA_HOME:-}" ] && [ "$(id -u)" = 0 ]; then
        echo /usr/local/share/gpuprof/catalogue
    else
        printf '%s\n' "${XDG_DATA_HOME:-${HOME:-.}/.local/share}/gpuprof/catalogue"
    fi
}

# The catalogues in a listing by the gpuprof that came with this script.
catalogues_of() {
    listing=$("$(dirname "$(readlink -f "$0")")/gpuprof" list "$@" --format json) || exit
    printf '%s\n' "$listing" | grep -oE '"catalogue": ?"[a-z0-9]+"' | cut -d '"' -f 4
}

has_hash() {
    [ -f "$1" ] && [ -r "$1" ] &&
        [ "$({ printf 'blob %d\0' "$(wc -c <"$1")" && cat <"$1"; } | sha1sum)" = "$2  -" ]
}

# Brings the file at $from/$1 to $partial, or says why not.
bring() {
    case $from in
    *://*)
        curl --fail --location --silent --show-error --globoff --connect-timeout 30 \
            --speed-limit 1 --speed-time 60 --max-filesize $size_max \
            --output "$partial" --url "$from/$1" 2>&1
        ;;
    *) cp -- "$from/$1" "$partial" 2>&1 ;;
    esac
}

# The file appears whole and checked, or not at all.
install_file() {
    file=$1/oa-$2.xml
    if has_hash "$to/$file" "$3"; then
        printf '%s is up to date\n' "$to/$file"
        return
    fi
    case $1 in
    i915) in_igt=lib/i915/perf-configs/oa-$2.xml ;;
    xe) in_igt=lib/xe/oa-configs/oa-$2.xml ;;
    esac
    [ "$from" != "$upstream" ] && first=$file || first=$in_igt
    partial=$(mkdir -p -- "$to/$1" && mktemp -- "$to/$1/.partial.XXXXXX") ||
        die 3 "cannot write in $to; choose another folder with --to"

    if ! why=$(bring "$first") && { [ "$first" = "$in_igt" ] || ! bring "$in_igt" >/dev/null; }; then
        say "cannot get $file: $why; try again, or name a copy with --from"
        status=3
    elif ! has_hash "$partial" "$3"; then
        say "$file from $from is damaged or of another version (wrong hash), and was not" \
            "installed; try again, or name a copy of IGT's commit $commit with --from"
        status=3
    elif chmod 644 -- "$partial" && sync -- "$partial" && mv -fT -- "$partial" "$to/$file"; then
        printf 'installed %s\n' "$to/$file"
    else
        die 3 "cannot write $to/$file; choose another folder with --to"
    fi
    rm -f -- "$partial"
}

from=$upstream
to=$(default_folder)
wanted=
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage && exit ;;
    -V | --version) echo "$program @VERSION@" && exit ;;
    --all) wanted="$wanted $(pinned | cut -d ' ' -f 2)" ;;
    --from=?*) from=${1#*=} ;;
    --to=?*) to=${1#*=} ;;
    --from | --to)
        [ -n "${2:-}" ] || die 2 "$1 needs a value (see --help)"
        if [ "$1" = --from ]; then from=$2; else to=$2; fi
        shift
        ;;
    -*) die 2 "there is no option $1 (see --help)" ;;
    *)
        catalogue=$(catalogues_of platforms --platform "$1")
        [ -n "$catalogue" ] || die 3 "Intel publishes no metric sets for $1; use the set Basic"
        wanted="$wanted $catalogue"
        ;;
    esac
    shift
done

from=${from%/}
case $from in
*://*) command -v curl >/dev/null || die 3 "downloading needs curl; install it, or use --from DIR" ;;
*) [ -d "$from" ] || die 2 "--from: $from is neither a folder nor a URL" ;;
esac
[ -n "$wanted" ] || wanted=$(catalogues_of devices)
[ -n "$wanted" ] || die 3 "no GPU here has metric sets from Intel; name a platform, or use --all"

partial=
status=0
trap '[ -z "$partial" ] || rm -f -- "$partial"' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
umask 022
wanted=" $(printf %s "$wanted" | tr '\n' ' ') "
while read -r driver catalogue hash; do
    case $wanted in
    *" $catalogue "*) install_file "$driver" "$catalogue" "$hash" </dev/null ;;
    esac
done <<END
$(pinned)
END

if [ "$to" != "$(default_folder)" ]; then
    say "to use them, pass --catalogue $to or set GPUPROF_CATALOGUE"
elif [ -n "${XDG_DATA_HOME:-}" ] && [ "${XDG_DATA_HOME%/}" != "${HOME:-}/.local/share" ]; then
    say "sudo drops XDG_DATA_HOME; to use them there, run sudo --preserve-env=XDG_DATA_HOME gpuprof"
fi
exit $status

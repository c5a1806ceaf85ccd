# shellcheck shell=bash disable=SC2034,SC2154  # It is sourced after common.sh, by two scripts.
# Where the archive of the platform that the first argument names is built, and what it is called.

platform=${1:-}
folder=build-$platform
name=texkiln-$(sed -n 's/^project(texkiln VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
case $platform in
  linux)
    name+=-linux-x86_64-portable
    archive=$folder/$name.tar.gz program=texkiln
    ;;
  windows)
    name+=-windows-x86_64
    archive=$folder/$name.zip program=texkiln.exe
    ;;
  *)
    echo "usage: $0 linux|windows" >&2
    exit 2
    ;;
esac

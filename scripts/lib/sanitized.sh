# shellcheck shell=bash
# Builds with clang's sanitizers, and sets their options.

# A report must not pass for one of texkiln's own exit statuses.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:handle_sigill=1
export LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/scripts/lib/leaks.supp'"
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
# OpenMP's runtime is not instrumented, and tells TSan of its barriers through Archer.
export TSAN_OPTIONS=exitcode=99:halt_on_error=1:ignore_noninstrumented_modules=1

# build_sanitized address|thread TARGET, in build-address (ASan and UBSan) or build-thread (TSan).
build_sanitized() {
  build "build-$1" "$2" -DCMAKE_CXX_COMPILER=clang++ -DTEXKILN_TESTS=ON -DTEXKILN_WERROR=ON \
    -DTEXKILN_INSTALL=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only" \
    -DCMAKE_CXX_FLAGS="-fsanitize=${1/address/address,undefined} -fno-sanitize-recover=all"
}

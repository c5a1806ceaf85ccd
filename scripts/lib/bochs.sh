# shellcheck shell=bash
# Runs a program on an emulated Skylake-X, for machines that lack AVX-512. QEMU does not emulate it
# and Bochs does, but only as a whole PC, so the program is started as Linux's first process.

# unpack_kernel FOLDER: Debian's kernel as FOLDER/vmlinuz, without installing it.
unpack_kernel() (
  cd "$1" || return
  [[ ! -f vmlinuz ]] || return 0
  apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 |
    awk '$1 == "Depends:" { print $2; exit }')" 2>download.log
  dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' >kernel
  mv kernel vmlinuz
  rm linux-image-*.deb
)

# run_in_bochs FOLDER PROGRAM FILE [ARGUMENT...]
# Runs `PROGRAM FILE ARGUMENT...`, prints what it printed, and fails if it did.
run_in_bochs() {
  local folder=$1
  rm -rf "$folder"/{root,disc,serial.log}
  mkdir -p "$folder"/{root,disc}
  unpack_kernel "$folder"
  cp "$2" "$folder/root/init"
  cp "$3" "$folder/root/file"
  ldd "$2" | grep -o '/[^ ]*' | xargs cp --dereference --parents -t "$folder/root"
  (cd "$folder/root" && find . | cpio --quiet --create --format=newc) >"$folder/disc/initrd"
  cp "$folder/vmlinuz" /usr/lib/ISOLINUX/isolinux.bin \
    /usr/lib/syslinux/modules/bios/ldlinux.c32 "$folder/disc"
  # Linux turns AVX off when it sees Bochs's sizes for the compact XSAVE formats. When its first
  # process ends it panics, and then resets by a triple fault, which ends Bochs.
  cat >"$folder/disc/isolinux.cfg" <<END
default /vmlinuz initrd=/initrd console=ttyS0,115200 quiet clearcpuid=xsaves,xsavec mitigations=off \
cryptomgr.notests panic=-1 reboot=t OMP_WAIT_POLICY=passive -- /file ${*:4}
END
  genisoimage -quiet -o "$folder/disc.iso" -b isolinux.bin -no-emul-boot -boot-load-size 4 \
    -boot-info-table "$folder/disc"
  cat >"$folder/bochsrc" <<END
cpu: model=corei7_skylake_x, ips=200000000, reset_on_triple_fault=0
megs: 1024
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
display_library: sdl2
sound: driver=dummy
speaker: enabled=0
log: bochs.log
END
  # Debian's Bochs starts in its debugger.
  (cd "$folder" && echo continue | SDL_VIDEODRIVER=dummy bochs -q -f bochsrc >screen.log 2>&1) || true
  # The panic may cut off the last lines of output, but gives the exit status.
  tr -d '\r' <"$folder/serial.log" | sed -e 's/\[ *[0-9.]*\] .*//' -e '/^$/d'
  grep -q 'Attempted to kill init! exitcode=0x00000000' "$folder/serial.log"
}

# shellcheck shell=bash disable=SC2154 # scripts/package sets the rest.
# A function for each format, which writes it to $work/out.

# Usage: tar_as_root ARGUMENT...
tar_as_root() {
  COPYFILE_DISABLE=1 tar --owner=0 --group=0 --numeric-owner "$@"
}

make_single() {
  local payload=$work/payload sum lines
  tar_as_root -C "$work/lib" -cf "$payload" command.jar {berth,command}.classes
  cat "$work/lib/berth.jar" >>"$payload"
  sum=$(cksum <"$payload")
  header() {
    launcher single "_berth_payload_line=$1" "_berth_payload_sum='$sum'"
    printf 'exit\n\n'
    cat "$work"/legal/{LICENSE,NOTICES}
  }
  lines=$(header 0 | wc -l)
  header $((lines + 1)) | cat - "$payload" >"$work/out/berth"
  chmod 755 "$work/out/berth"
}

make_tarball() {
  local top=$work/tarball/berth-$version platform
  choose_jdk
  has_tool "$jdk/bin/jlink" tarball openjdk-17-jdk-headless || return 0
  mkdir -p "$top/bin"
  launcher tarball >"$top/bin/berth"
  chmod 755 "$top/bin/berth"
  trim_runtime "$top/runtime"
  cp -R "$work"/{lib,completion,doc/*,legal/*} "$top"
  place 644 "$top/man/man1" "$work"/man/*
  platform=$(uname -sm | tr ' [:upper:]' '-[:lower:]' | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  tar_as_root -C "$work/tarball" -czf "$work/out/berth-$version-$platform.tar.gz" "berth-$version"
}

make_zip() {
  local top=$work/zip/berth-$version
  has_tool zip zip zip || return 0
  place 644 "$top" scripts/berth.cmd "$work"/lib/*.jar "$work"/legal/*
  printf '%s\n' "${_berth_node_options[@]}" >"$top/node.options"
  printf '%s\n' "${_berth_command_options[@]}" >"$top/command.options"
  cp -R "$work"/doc/* "$top"
  (cd "$work/zip" && zip -qrX -n .jar "$work/out/berth-$version-windows.zip" "berth-$version")
}

make_deb() {
  local root=$work/deb doc=$work/deb/usr/share/doc/berth kib
  has_tool dpkg-deb deb dpkg || return 0
  lay_out_system "$root" vendor-completions lib/systemd/system
  mv "$doc/LICENSE" "$doc/copyright"
  ln -s copyright "$doc/LICENSE"
  printf 'berth (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' "$version" "$version" \
    "$(sed -n 's/^Maintainer: //p' scripts/packaging/deb/control)" "$(date -R)" | gzip -9n >"$doc/changelog.gz"
  kib=$(du -sk "$root" | cut -f 1)
  place 644 "$root/DEBIAN" scripts/packaging/deb/{conffiles,triggers}
  place 755 "$root/DEBIAN" scripts/packaging/deb/{postinst,prerm,postrm}
  sed "s/@VERSION@/$version/; s/@KIB@/$kib/" scripts/packaging/deb/control >"$root/DEBIAN/control"
  # Nearly all of it is jars, which are compressed already.
  dpkg-deb --root-owner-group -Zgzip -z1 --build "$root" "$work/out/berth_${version}_all.deb" >/dev/null
}

make_rpm() {
  local root=$work/rpm
  has_tool rpmbuild rpm rpm || return 0
  lay_out_system "$root" site-functions usr/lib/systemd/system
  place 644 "$root/usr/share/licenses/berth" "$work"/legal/*
  rpmbuild -bb --define "_topdir $work/rpmbuild" --define "_binary_payload w1.gzdio" --define "_buildhost localhost" \
    --define "release_version $version" --define "tree $root" scripts/packaging/rpm/berth.spec >"$work/rpm.log" 2>&1 ||
    fail "rpmbuild failed: $(tail -n 20 "$work/rpm.log")"
  mv "$work"/rpmbuild/RPMS/noarch/*.rpm "$work/out"
}

make_launchd() {
  place 644 "$work/out" conf/io.berth.node.plist
}

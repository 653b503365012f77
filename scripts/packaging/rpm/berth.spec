# scripts/package defines `release_version`, and `tree`, the files as they are installed.

# The jars must stay as they were built.
%global __os_install_post %{nil}

Name: berth
Version: %{release_version}
Release: 1
Summary: Job scheduler for people who share GPUs
License: MIT AND Apache-2.0 AND BSD-2-Clause AND BSD-3-Clause AND OFL-1.1
BuildArch: noarch
AutoReqProv: no
Requires: /bin/bash
Requires: (java-headless >= 1:17 or jre-17-headless or jre-21-headless or jre-25-headless)

%description
Berth queues jobs and shares GPUs among them, on one machine or in a cluster
that survives the loss of any machine. It never loses a job that it has
acknowledged, and always says why a job waits.

%install
cp -a "%{tree}/." "%{buildroot}"

%post
if [ "$1" = 1 ]; then change=install; else change=upgrade; fi
/usr/share/berth/on-change "$change"

%transfiletriggerin -- /usr/lib/jvm
cat >/dev/null
/usr/share/berth/on-change java

%preun
if [ "$1" = 0 ]; then
  /usr/share/berth/on-change remove
  systemctl --quiet disable berth.service 2>/dev/null || :
fi

%postun
if [ "$1" = 0 ] && [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
fi

%files
%defattr(-,root,root,-)
%dir /etc/berth
%config(noreplace) /etc/berth/config.yaml
/usr/bin/berth
/usr/lib/systemd/system/berth.service
/usr/share/berth
/usr/share/bash-completion/completions/berth
/usr/share/zsh/site-functions/_berth
%doc /usr/share/man/man1/*
%license /usr/share/licenses/berth
%doc /usr/share/doc/berth

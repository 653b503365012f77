# The settings of this machine's node. `berth setup` writes those that join it to a cluster, and `berth config` shows them all.
# /usr/share/doc/berth/conf/config.yaml describes each. After a change, run `systemctl restart berth`; running jobs go on.

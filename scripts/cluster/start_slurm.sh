#!/bin/sh
# Starts a one-node Slurm on loopback, for scripts/check_cluster.py. Run it as root on a scratch machine.
#
# needs: Debian's slurm-wlm and munge
set -eu
conf=/etc/slurm/slurm.conf
[ ! -e $conf ] || { echo "$conf is there already, and is left as it is" >&2 && exit 1; }
host=$(hostname -s)
mkdir -p /var/spool/slurm/state /var/spool/slurm/node /run/munge && chown munge: /run/munge
cat > $conf <<END
ClusterName=scratch
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
StateSaveLocation=/var/spool/slurm/state
SlurmdSpoolDir=/var/spool/slurm/node
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=all Nodes=$host Default=YES State=UP
END
runuser -u munge -- munged
slurmctld
slurmd

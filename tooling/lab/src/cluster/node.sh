# shellcheck shell=sh
# The first process of the cluster's own pid and mount namespaces. When it dies, so does every daemon, pod and mount.
# It runs in the cluster's folder, with the node's address in $1.
set -eu
address=$1 here=$PWD

# These daemons keep state in fixed places, which the machine's own containers may use too.
mount -t tmpfs run /run
mkdir -p /run/cluster logs lib
mount --bind "$here" /run/cluster
cd /run/cluster
mount --bind lib /var/lib
mount --bind logs /var/log
mount --bind resolv.conf /etc/resolv.conf
# The kubelet would change these for the whole machine.
for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops \
  kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
  [ -e "/proc/sys/$setting" ] || continue
  cat "/proc/sys/$setting" >"/run/${setting##*/}"
  mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
done
mount --make-rshared /

# A daemon that exits is started again, which is also how a test restarts the API server.
keep() { while :; do "$@" >>"logs/$1.log" 2>&1 || :; sleep 1; done & }

# The data is thrown away with the cluster, so it stays in memory.
keep etcd --data-dir /run/etcd --logger zap --log-level warn
keep containerd --config containerd.toml
# conda-forge's etcd is too old for the watch cache.
keep kube-apiserver --etcd-servers http://127.0.0.1:2379 --watch-cache=false --advertise-address "$address" \
  --tls-cert-file admin.pem --tls-private-key-file admin.key --client-ca-file admin.pem \
  --kubelet-client-certificate admin.pem --kubelet-client-key admin.key --kubelet-preferred-address-types InternalIP \
  --service-account-issuer lab --service-account-key-file tokens.key --service-account-signing-key-file tokens.key \
  --service-cluster-ip-range 10.96.0.0/24 --authorization-mode RBAC --profiling=false
until kubectl --kubeconfig inside.json get --raw /readyz >/dev/null 2>&1; do sleep 0.5; done
keep kube-controller-manager --kubeconfig inside.json --leader-elect=false --secure-port 0 \
  --controllers namespace,serviceaccount,resourcequota,nodelifecycle,podgc,root-ca-cert-publisher --root-ca-file admin.pem
keep kube-scheduler --kubeconfig inside.json --leader-elect=false --secure-port 0
keep kubelet --kubeconfig inside.json --config kubelet.json --node-ip "$address" --hostname-override lab

for archive in images/*.tar; do ctr -n k8s.io images import "$archive"; rm "$archive"; done
echo "The images are imported"
wait

#!/usr/bin/env bash
# Runs a command in new user, network, mount and process namespaces. Loopback is
# its only network, and whatever it starts ends with it. NETNS_HOSTS names the
# file that it sees as /etc/hosts.
#
#   hack/netns.sh COMMAND...
set -euo pipefail

NETNS_HOSTS=$(mktemp)
resolv=$(mktemp)
trap 'rm -f "$NETNS_HOSTS" "$resolv"' EXIT
echo "127.0.0.1 localhost" >"$NETNS_HOSTS"
echo "nameserver 127.0.0.1" >"$resolv"

export NETNS_HOSTS PATH=$PATH:/usr/sbin:/sbin # For ip and nft.
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY

# shellcheck disable=SC2016 # The inner shell expands them.
unshare --map-root-user --net --mount --pid --mount-proc --kill-child sh -ec '
	ip link set lo up
	mount --bind "$NETNS_HOSTS" /etc/hosts
	mount --bind "$1" /etc/resolv.conf
	shift
	exec "$@"
' sh "$resolv" "$@"

#!/usr/bin/env bash
# Builds the packages and tests them, on a real control plane where it can.
#
#   hack/e2e.sh [GO TEST FLAGS]      run the suite
#   hack/e2e.sh shell [COMMAND...]   start the stack, and run a command or a shell beside it
#   hack/e2e.sh fleet [FLAGS]        run the fleet benchmark
#   hack/e2e.sh capture [FILE]       record a request from Crossplane for the benchmark
#
# K3K_CRDS may name a folder of VERSION/k3k.io_clusters.yaml, k3k's real CRDs.
# With CI=true, what would be skipped fails instead.
set -euo pipefail
cd "$(dirname "$0")/.."

export REGISTRY=127.0.0.1:5000/functionvirtualcluster VERSION=v0.0.1-e2e
DIST=$(mktemp -d)
export DIST
trap 'rm -rf "$DIST"' EXIT
if [[ -n ${K3K_CRDS:-} ]]; then
	K3K_CRDS=$(cd "$K3K_CRDS" && pwd)
fi

case ${1:-} in
shell | fleet | capture)
	hack/tools.sh kubernetes crossplane-core metallb
	ARCHS=$(go env GOARCH) hack/package.sh >/dev/null
	go -C test build -o "$DIST/$1" "./cmd/$1"
	hack/netns.sh "$DIST/$1" "${@:2}"
	exit
	;;
esac

skipped=()
skip() {
	if [[ ${CI:-} == true ]]; then
		echo "FAIL: cannot run $*" >&2
		exit 1
	fi
	skipped+=("$*")
}

suites=()
flags=(-count=1 -p=1 -parallel=6 -timeout=20m)
if [[ $(uname) != Linux ]]; then
	skip "test/packaging and test/e2e: they run the packaged binary, which needs Linux."
elif ! hack/tools.sh crossplane crossplane-core; then
	skip "test/packaging and test/e2e: Crossplane could not be built. It needs a Go module proxy; try hack/tools.sh crossplane crossplane-core."
else
	suites+=(./packaging)
	if ! hack/netns.sh true; then
		skip "test/e2e: no network namespace could be made. Install util-linux and iproute2, and allow unprivileged user namespaces (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0)."
	else
		flags+=(-exec "'$PWD/hack/netns.sh'")
		if ! hack/tools.sh kubernetes; then
			skip "test/e2e: no Kubernetes programs. Install micromamba, or put etcd, kube-apiserver, kube-controller-manager, kubectl and helm on PATH or in KUBEBUILDER_ASSETS."
		elif ! hack/tools.sh metallb; then
			skip "test/e2e: MetalLB could not be built. It needs a Go module proxy; try hack/tools.sh metallb."
		else
			suites+=(./e2e)
		fi
	fi
fi

status=0
if ((${#suites[@]})); then
	go mod download # The tests have no network.
	hack/package.sh >/dev/null
	go -C test test "${flags[@]}" "${suites[@]}" "$@" || status=$?
fi
if ((${#skipped[@]})); then
	printf 'SKIPPED %s\n' "${skipped[@]}" >&2
fi
exit $status

#!/usr/bin/env bash
# Builds the packages and tests them, on a real control plane where it can.
#
#   hack/e2e.sh [GO TEST FLAGS]      run the suite
#   hack/e2e.sh shell [COMMAND...]   start the stack, and run a command or a shell beside it
#   hack/e2e.sh fleet [FLAGS]        run the fleet benchmark
#   hack/e2e.sh capture [FILE]       record a request from Crossplane for the benchmark
#
# K3K_CRDS may name a folder of VERSION/k3k.io_clusters.yaml, k3k's real CRDs.
# K3K_CONTROLLER may name k3k's controller, to run in place of its stand-in.
# K3K_CONTROLLER_CRDS then names the folder of its CRDs.
# With CI=true, what would be skipped fails instead.
set -euo pipefail
cd "$(dirname "$0")/.."

# The commits that test/upgrade starts from, one for each stored format. test/chart/move starts from
# the first, and test/chart/rollback from the second, which is the first with a chart.
releases=(c59b4cbfe8150ce22af98de18f43af1501d07b28 bb351fcd425537ee3e7198035af08f82c7db3bc3)

export REGISTRY=127.0.0.1:5000/functionvirtualcluster VERSION=v0.0.1-e2e
DIST=$(mktemp -d)
export DIST
trap 'rm -rf "$DIST"' EXIT
# Each suite runs in its own folder.
for path in K3K_CRDS K3K_CONTROLLER K3K_CONTROLLER_CRDS; do
	if [[ -n ${!path:-} && ${!path} != /* ]]; then
		export "$path=$PWD/${!path}"
	fi
done

case ${1:-} in
shell | fleet | capture)
	hack/tools.sh kubernetes kube-proxy crossplane-core metallb
	[[ $1 != fleet ]] || hack/tools.sh peer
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

# build_released FORMAT builds the packages of that format's release, with the checkout's tools.
build_released() {
	export RELEASED_FORMAT=$1 RELEASED_SOURCE=$DIST/format-$1 RELEASED_VERSION=v0.0.0-format$1
	mkdir "$RELEASED_SOURCE"
	git archive "${releases[$1 - 1]}" | tar -x -C "$RELEASED_SOURCE"
	cp hack/tools.sh "$RELEASED_SOURCE/hack"
	ln -s "$PWD/.tools" "$RELEASED_SOURCE"
	ARCHS=$(go env GOARCH) VERSION=$RELEASED_VERSION DIST=dist "$RELEASED_SOURCE/hack/package.sh" >/dev/null
}

suites=() has_history=false own_flags=("$@")
flags=(-count=1 -p=1 -parallel=6 -timeout=40m)

# choose_suites adds each suite that this machine can run, and installs what it needs.
choose_suites() {
	local all="every suite in test/" stack="every suite but test/packaging"
	if [[ $(uname) != Linux ]]; then
		skip "$all: they run the packaged binary, which needs Linux."
		return
	elif ! hack/tools.sh crossplane crossplane-core kubeconform; then
		skip "$all: Crossplane or kubeconform could not be built." \
			"They need a Go module proxy; try hack/tools.sh crossplane crossplane-core kubeconform."
		return
	fi
	suites+=(./packaging ./logins/config)

	if ! hack/netns.sh true; then
		skip "$stack: no network namespace could be made. Install util-linux and iproute2, and allow unprivileged" \
			"user namespaces (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0)."
		return
	fi
	flags+=(-exec "'$PWD/hack/netns.sh'")
	if ! hack/netns.sh nft add table ip probe; then
		skip "$stack: kube-proxy cannot run. Install nftables, and load the kernel's nf_tables module."
		return
	elif ! hack/tools.sh kubernetes kube-proxy; then
		skip "$stack: no Kubernetes programs. Install micromamba, or put etcd, kube-apiserver," \
			"kube-controller-manager, kube-proxy, kubectl and helm on PATH or in KUBEBUILDER_ASSETS."
		return
	elif ! hack/tools.sh metallb; then
		skip "$stack: MetalLB could not be built. It needs a Go module proxy; try hack/tools.sh metallb."
		return
	fi
	suites+=(./quickstart ./e2e ./breaker)

	if hack/tools.sh gateway; then
		suites+=(./gateway ./chart/tenants)
	else
		skip "test/gateway and test/chart/tenants: no Traefik, or no Gateway API. Install micromamba; try hack/tools.sh gateway."
	fi

	if hack/tools.sh gateway kubelogin; then
		suites+=(./logins)
	else
		skip "test/logins: no Traefik, or kubelogin could not be built. Try hack/tools.sh gateway kubelogin."
	fi

	if hack/tools.sh peer; then
		suites+=(./pipeline)
	else
		skip "test/pipeline: function-go-templating could not be built. Try hack/tools.sh peer."
	fi

	if hack/tools.sh monitoring gateway; then
		suites+=(./chart)
	else
		skip "test/chart: no promtool, kube-state-metrics or Gateway API. Try hack/tools.sh monitoring gateway."
	fi

	if ! git cat-file -e "${releases[0]}" 2>/dev/null; then
		skip "test/upgrade, test/chart/move and test/chart/rollback: the history lacks the released commit ${releases[0]}." \
			"Try git fetch --unshallow."
		return
	fi
	has_history=true
}

# run SUITE... runs suites with the caller's flags, and notes a failure.
run() { go -C test test "${flags[@]}" "$@" ${own_flags[@]+"${own_flags[@]}"} || status=$?; }

# run_on_each_helm SUITE runs a suite of the docs' commands with Helm 4, and then with Helm 3.
run_on_each_helm() {
	run "$1"
	if hack/tools.sh helm3; then
		HELM_BIN_DIR=$PWD/.tools/helm3/bin run "$1"
	else
		skip "test/${1#./} on Helm 3. Install micromamba; try hack/tools.sh helm3."
	fi
}

choose_suites
status=0
if ((${#suites[@]})); then
	go mod download # The tests have no network.
	hack/package.sh >/dev/null
	run "${suites[@]}"
fi
# A test program can run only one stack, so each release gets a run of its own.
if [[ $has_history == true ]]; then
	for ((format = 1; format <= ${#releases[@]}; format++)); do
		build_released $format
		run ./upgrade
		case $format in
		1) run_on_each_helm ./chart/move ;;
		2) run_on_each_helm ./chart/rollback ;;
		esac
	done
fi
if ((${#skipped[@]})); then
	printf 'SKIPPED %s\n' "${skipped[@]}" >&2
fi
exit $status

#!/usr/bin/env bash
# Installs pinned tools into .tools/bin, and their data into .tools/share.
# A tool is installed again only when its pin changes.
#
#   hack/tools.sh NAME...
#
# NAME is controller-gen, crossplane (the CLI), crossplane-core, metallb, peer,
# kubernetes, kube-proxy, network, helm3, gateway, kubelogin, monitoring, kubeconform or lint. Versions
# not below are in hack/tools/*/go.mod.
set -euo pipefail

controller_gen=sigs.k8s.io/controller-tools/cmd/controller-gen@v0.20.0
crossplane_cli=github.com/crossplane/cli/v2/cmd/crossplane@v2.5.0
metallb_version=v0.16.2
kubernetes_packages=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kubernetes-helm=4.2.0)
kube_proxy_package=kubernetes-node=1.34.3
helm3_package=kubernetes-helm=3.19.0
traefik_package=traefik=3.7.1
gateway_api=sigs.k8s.io/gateway-api@v1.6.3
kube_state_metrics=k8s.io/kube-state-metrics/v2@v2.19.1
kubelogin=github.com/int128/kubelogin@v1.36.4
kubeconform=github.com/yannh/kubeconform/cmd/kubeconform@v0.7.0
lint_packages=(golangci-lint=2.12.2 actionlint=1.7.12)
# Crossplane needs a newer Go than this project. The go command fetches it.
toolchain=go1.27.3

cd "$(dirname "$0")/.."
tools=$PWD/.tools
bin=$tools/bin
export CGO_ENABLED=0 GOBIN=$bin
unset GOOS GOARCH

# once FILE PIN COMMAND... runs COMMAND unless it has already made FILE from PIN.
once() {
	local file=$1 pin=$2 stamp
	stamp=$tools/pins/$(basename "$file")
	shift 2
	if [[ -e $file && -e $stamp && $(<"$stamp") == "$pin" ]]; then
		return
	fi
	echo "Installing ${file#"$PWD"/}" >&2
	rm -f "$stamp"
	"$@"
	echo "$pin" >"$stamp"
}

newer_go() { GOTOOLCHAIN=$toolchain go "$@"; }

module_pin() { echo "$toolchain $(cksum <"hack/tools/$1/go.mod")"; }

# share NAME DIR copies a folder out of the read-only module cache.
share() {
	rm -rf "$tools/share/$1"
	cp -R "$2" "$tools/share/$1"
	chmod -R u+w "$tools/share/$1"
}

# Core's go.mod has a replace, which rules out go install. Without its version it
# installs no package that asks for one.
install_crossplane_core() {
	local module=github.com/crossplane/crossplane/v2 version dir
	version=$(newer_go -C hack/tools/crossplane list -m -f '{{.Version}}' $module)
	newer_go -C hack/tools/crossplane build -o "$bin/crossplane-core" \
		-ldflags "-X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$version" \
		$module/cmd/crossplane
	dir=$(newer_go -C hack/tools/crossplane list -m -f '{{.Dir}}' $module)
	share crossplane-crds "$dir/cluster/crds"
	share crossplane-chart "$dir/cluster/charts/crossplane"
}

install_metallb() {
	newer_go install go.universe.tf/metallb/controller@$metallb_version
	mv "$bin/controller" "$bin/metallb-controller"
	share metallb-crds "$(go env GOMODCACHE)/go.universe.tf/metallb@$metallb_version/config/crd/bases"
}

# conda DIR PACKAGE... installs conda-forge packages into DIR.
conda() {
	local dir=$1
	shift
	if ! command -v micromamba >/dev/null; then
		echo "Cannot install $*: micromamba is not on PATH. See https://mamba.readthedocs.io." >&2
		return 1
	fi
	micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@"
}

# link SEARCH_PATH PROGRAM... links all the programs into .tools/bin, or none.
link() {
	local search=$1 program found paths=()
	shift
	for program; do
		found=$(PATH=$search command -v "$program") || return 1
		paths+=("$found")
	done
	for found in "${paths[@]}"; do
		[[ $found -ef $bin/${found##*/} ]] || ln -sf "$found" "$bin/"
	done
}

install_kubernetes() {
	local programs=(etcd kube-apiserver kube-controller-manager kubectl helm)
	if link "${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH" "${programs[@]}"; then
		return
	fi
	once "$tools/kubernetes" "${kubernetes_packages[*]}" conda "$tools/kubernetes" "${kubernetes_packages[@]}"
	link "$tools/kubernetes/bin" "${programs[@]}"
}

install_kube_proxy() {
	if link "${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH" kube-proxy; then
		return
	fi
	once "$tools/kubernetes-node" $kube_proxy_package conda "$tools/kubernetes-node" $kube_proxy_package
	link "$tools/kubernetes-node/bin" kube-proxy
}

install_gateway_crds() {
	go mod download $gateway_api
	share gateway-crds "$(go env GOMODCACHE)/$gateway_api/config/crd/standard"
}

install_gateway() {
	once "$tools/share/gateway-crds" $gateway_api install_gateway_crds
	once "$tools/traefik" $traefik_package conda "$tools/traefik" $traefik_package
	link "$tools/traefik/bin" traefik
}

# conda-forge's prometheus has no promtool, and it is slow to build. So this unpacks the
# distribution's package, unpinned. Installing that would also start a server.
unpack_promtool() {
	local package
	mkdir -p "$tools/promtool"
	apt-get update --quiet=2 2>/dev/null || true # Only root can, and the lists may be there already.
	for package in promtool prometheus; do
		if (cd "$tools/promtool" && apt-get download --quiet=2 $package) 2>/dev/null; then
			dpkg-deb --extract "$tools/promtool/$package"_*.deb "$tools/promtool"
			rm "$tools/promtool/$package"_*.deb
			return
		fi
	done
	echo "Cannot install promtool: put it on PATH, or on Debian or Ubuntu run apt-get update." >&2
	return 1
}

install_monitoring() {
	if ! link "$PATH:$tools/promtool/usr/bin" promtool; then
		unpack_promtool
		link "$tools/promtool/usr/bin" promtool
	fi
	once "$bin/kube-state-metrics" $kube_state_metrics go install $kube_state_metrics
}

# kubectl finds the plugin oidc-login under this name.
install_kubelogin() {
	newer_go install $kubelogin
	mv "$bin/kubelogin" "$bin/kubectl-oidc_login"
}

# These programs must match the kernel, so they come from the distribution.
install_network() {
	local program package
	for program in unshare:util-linux ip:iproute2 nft:nftables; do
		package=${program#*:} program=${program%:*}
		if ! PATH=$PATH:/usr/sbin:/sbin command -v "$program" >/dev/null &&
			! { apt-get update --quiet=2 && apt-get install --quiet=2 --yes "$package"; } >&2; then
			echo "Cannot install $program: install the package $package, which needs Linux and root." >&2
			return 1
		fi
	done
}

install_lint() {
	once "$tools/lint" "${lint_packages[*]}" conda "$tools/lint" "${lint_packages[@]}"
	link "$tools/lint/bin" golangci-lint actionlint
}

usage() {
	echo "usage: $0 NAME..., with the names at the top of this file" >&2
	exit 2
}

(($#)) || usage
mkdir -p "$bin" "$tools/pins" "$tools/share"
for name; do
	case $name in
	controller-gen) once "$bin/controller-gen" $controller_gen go install $controller_gen ;;
	crossplane) once "$bin/crossplane" "$toolchain $crossplane_cli" newer_go install $crossplane_cli ;;
	crossplane-core) once "$bin/crossplane-core" "$(module_pin crossplane)" install_crossplane_core ;;
	metallb) once "$bin/metallb-controller" "$toolchain $metallb_version" install_metallb ;;
	peer)
		once "$bin/function-go-templating" "$(module_pin peer)" \
			newer_go -C hack/tools/peer build -o "$bin/" github.com/crossplane-contrib/function-go-templating
		;;
	kubernetes) install_kubernetes ;;
	kube-proxy) install_kube_proxy ;;
	network) install_network ;;
	helm3) once "$tools/helm3" $helm3_package conda "$tools/helm3" $helm3_package ;;
	gateway) install_gateway ;;
	kubelogin) once "$bin/kubectl-oidc_login" "$toolchain $kubelogin" install_kubelogin ;;
	kubeconform) once "$bin/kubeconform" $kubeconform go install $kubeconform ;;
	monitoring) install_monitoring ;;
	lint) install_lint ;;
	*) usage ;;
	esac
done

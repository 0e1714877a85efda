#!/usr/bin/env bash
# Builds the function's packages and the Helm chart, with no Docker daemon:
# DIST/function-ARCH.xpkg and DIST/chart.tgz.
#
#   REGISTRY  where they will be pushed; the chart looks for the function there
#   VERSION   the tag they will be pushed with, a semantic version
#   ARCHS     the architectures to build the function for
#   DIST      the folder to write to
set -euo pipefail
cd "$(dirname "$0")/.."

default_registry=ghcr.io/functionvirtualcluster
REGISTRY=${REGISTRY:-$default_registry}
VERSION=${VERSION:-v0.0.0-dev}
ARCHS=${ARCHS-amd64 arm64}
DIST=${DIST:-dist}

fail() {
	echo "$0: $*" >&2
	exit 1
}

# Crossplane would accept either mistake here, and fail only at install.
[[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] ||
	fail "VERSION \"$VERSION\" must be a semantic version, such as v0.1.0"
[[ $REGISTRY =~ ^([a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]+)?|[a-z0-9-]+:[0-9]+)(/[a-z0-9._-]+)*$ ]] ||
	fail "REGISTRY \"$REGISTRY\" must be a host and a lower-case path, such as $default_registry"

build_function() {
	local arch=$1
	CGO_ENABLED=0 GOOS=linux GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o "$work/function" .
	go -C hack/image run . -binary "$work/function" -arch "$arch" -version "$VERSION" -out "$work/image.tar"
	.tools/bin/crossplane xpkg build --examples-root "$work/no-examples" --package-root package/function \
		--embed-runtime-image-tarball "$work/image.tar" --package-file "$DIST/function-$arch.xpkg"
	echo "$DIST/function-$arch.xpkg"
}

build_chart() {
	local chart=$work/virtualcluster
	cp -R package/chart "$chart"
	sed -e "s|^version: .*|version: ${VERSION#v}|" -e "s|^appVersion: .*|appVersion: $VERSION|" \
		package/chart/Chart.yaml >"$chart/Chart.yaml"
	sed "s|$default_registry/|$REGISTRY/|" package/chart/values.yaml >"$chart/values.yaml"
	COPYFILE_DISABLE=1 tar -czf "$DIST/chart.tgz" -C "$work" virtualcluster # No ._ files from macOS.
	echo "$DIST/chart.tgz"
}

hack/tools.sh crossplane
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$DIST" "$work/no-examples"

for arch in $ARCHS; do
	build_function "$arch"
done
build_chart

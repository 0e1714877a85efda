name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v6
      with:
        fetch-depth: 0 # The upgrade test builds the released commits.
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v3
    - uses: actions/cache@v5
      with:
        path: .tools
        key: tools-${{ runner.arch }}-${{ hashFiles('hack/tools.sh', 'hack/tools/*/go.mod') }}
    - run: make check-generated lint
    - name: Fetch k3k's CRDs
      run: |
        for release in v1.0.3 v1.1.0 v1.2.0-rc4; do
          curl --fail --silent --show-error --create-dirs --output "$RUNNER_TEMP/k3k/$release/k3k.io_clusters.yaml" \
            "https://raw.githubusercontent.com/rancher/k3k/$release/charts/k3k/templates/crds/k3k.io_clusters.yaml"
        done
        echo "K3K_CRDS=$RUNNER_TEMP/k3k" >>"$GITHUB_ENV"
    - run: sudo apt-get update --quiet && sudo apt-get install --quiet --yes nftables
    # Ubuntu denies unprivileged users the namespaces that the suite runs in.
    - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
    - run: make test e2e

  dockerfile:
    runs-on: ubuntu-24.04
    steps:
    - uses: actions/checkout@v6
    - run: docker build --build-arg VERSION=v0.0.0-ci --tag runtime .
    - run: docker run --rm --read-only runtime version | grep --fixed-strings v0.0.0-ci

  package:
    needs: [test, dockerfile]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
    - uses: actions/checkout@v6
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache-dependency-path: "**/go.sum"
    - uses: actions/cache/restore@v5
      with:
        path: .tools
        key: tools-${{ runner.arch }}-${{ hashFiles('hack/tools.sh', 'hack/tools/*/go.mod') }}
    - name: Choose the registry and the version
      run: |
        version=v0.0.0-$(TZ=UTC git show --no-patch --format=%cd-%h --date=format-local:%Y%m%d%H%M%S)
        if [[ $GITHUB_REF_TYPE == tag ]]; then version=$GITHUB_REF_NAME; fi
        echo "VERSION=$version" >>"$GITHUB_ENV"
        echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >>"$GITHUB_ENV"
    - run: make package REGISTRY="$REGISTRY" VERSION="$VERSION"
    - uses: actions/upload-artifact@v7
      with:
        name: packages
        path: dist/*
        if-no-files-found: error
    - if: github.event_name == 'push'
      uses: docker/login-action@v4
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ secrets.GITHUB_TOKEN }}
    - if: github.event_name == 'push'
      name: Push
      run: |
        .tools/bin/crossplane xpkg push --package-files dist/function-amd64.xpkg,dist/function-arm64.xpkg "$REGISTRY/function-virtualcluster:$VERSION"
        helm push dist/chart.tgz "oci://$REGISTRY/charts"

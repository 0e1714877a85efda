// Command image wraps a static Linux binary in an image tarball, which
// "crossplane xpkg build" can embed with no Docker daemon.
package main

import (
	"archive/tar"
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const program = "function-virtualcluster"

func main() {
	binary := flag.String("binary", "", "The static binary to wrap.")
	arch := flag.String("arch", "", "The binary's GOARCH.")
	version := flag.String("version", "", "The binary's version.")
	out := flag.String("out", "", "The tarball to write.")
	flag.Parse()

	if err := write(*out, *binary, *arch, *version); err != nil {
		log.Fatal(err)
	}
}

func write(out, binary, arch, version string) error {
	layer, err := layerOf(binary)
	if err != nil {
		return fmt.Errorf("cannot make a layer of %q: %w", binary, err)
	}
	// The function dials nothing, so it needs no base image, not even for CA certificates.
	img, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint:   []string{"/" + program},
			User:         "65532:65532",
			ExposedPorts: map[string]struct{}{"8080/tcp": {}, "9443/tcp": {}},
			Labels:       map[string]string{"org.opencontainers.image.version": version},
		},
	})
	if err != nil {
		return fmt.Errorf("cannot configure the image: %w", err)
	}
	if img, err = mutate.AppendLayers(img, layer); err != nil {
		return fmt.Errorf("cannot add the layer: %w", err)
	}
	return tarball.WriteToFile(out, name.MustParseReference(program), img)
}

// layerOf records no time and no owner, so that one binary always gives one digest.
func layerOf(binary string) (v1.Layer, error) {
	content, err := os.ReadFile(binary) //nolint:gosec // The path is the builder's own argument.
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Name: program, Mode: 0o755, Size: int64(len(content))}); err != nil {
		return nil, err
	}
	if _, err := w.Write(content); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}

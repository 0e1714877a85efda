package checkout

import (
	"archive/tar"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// ReadImageFile returns the content of the file at an absolute path in an image.
func ReadImageFile(img v1.Image, name string) ([]byte, error) {
	flat := mutate.Extract(img)
	defer flat.Close() //nolint:errcheck // It is only read.
	files := tar.NewReader(flat)
	for {
		header, err := files.Next()
		if err != nil {
			return nil, fmt.Errorf("cannot find %q in the image: %w", name, err)
		}
		if path.Clean("/"+header.Name) == name {
			return io.ReadAll(files)
		}
	}
}

// ExtractEntrypoint writes an image's program into dir, and returns its path.
func ExtractEntrypoint(img v1.Image, dir string) (string, error) {
	config, err := img.ConfigFile()
	if err != nil {
		return "", fmt.Errorf("cannot read the image's configuration: %w", err)
	}
	entrypoint := config.Config.Entrypoint
	if len(entrypoint) != 1 {
		return "", fmt.Errorf("entrypoint %q is not one program", entrypoint)
	}
	content, err := ReadImageFile(img, entrypoint[0])
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, path.Base(entrypoint[0]))
	return program, os.WriteFile(program, content, 0o700)
}

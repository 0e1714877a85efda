// Package checkout finds the project's files and tools, and the packages that
// hack/e2e.sh built from them.
package checkout

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
)

// Path returns the absolute path of a file named from the checkout's root.
func Path(elem ...string) string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "hack", "e2e.sh")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// Tool returns the path of a program that hack/tools.sh installs.
func Tool(name string) string {
	return Path(".tools", "bin", name)
}

// Packages is one output of hack/package.sh.
type Packages struct {
	Dir      string
	Registry string
	Version  string
	// Source is the root of the tree that they were built from.
	Source string
}

// BuiltPackages returns the packages that hack/e2e.sh built for this run.
func BuiltPackages() (Packages, error) {
	p := Packages{
		Dir:      os.Getenv("DIST"),
		Registry: os.Getenv("REGISTRY"),
		Version:  os.Getenv("VERSION"),
		Source:   Path(),
	}
	if p.Dir == "" || p.Registry == "" || p.Version == "" {
		return Packages{}, errors.New("no packages were built: run this through hack/e2e.sh")
	}
	return p, nil
}

// ReleasedFormat returns the stored format of the release that ReleasedPackages returns.
func ReleasedFormat() int {
	format, _ := strconv.Atoi(os.Getenv("RELEASED_FORMAT"))
	return format
}

// ReleasedPackages returns the packages that hack/e2e.sh built from a released commit.
func ReleasedPackages() (Packages, error) {
	built, err := BuiltPackages()
	format := "format" + strconv.Itoa(ReleasedFormat())
	source := filepath.Join(built.Dir, format)
	dir := filepath.Join(source, "dist")
	return Packages{Dir: dir, Registry: built.Registry, Version: "v0.0.0-" + format, Source: source}, err
}

// Function returns the path of the function's package for an architecture.
func (p Packages) Function(arch string) string {
	return filepath.Join(p.Dir, "function-"+arch+".xpkg")
}

// Chart returns the path of the Helm chart's archive.
func (p Packages) Chart() string {
	return filepath.Join(p.Dir, "chart.tgz")
}

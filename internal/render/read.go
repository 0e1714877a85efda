package render

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

type reader struct {
	stdin io.Reader
	notes io.Writer

	skipped []skipped
}

// skipped counts the documents that are left out for one reason.
type skipped struct {
	why   string
	first manifest.Document
	count int
}

func (r *reader) note(format string, args ...any) {
	_, _ = fmt.Fprintf(r.notes, format+"\n", args...)
}

func (r *reader) skip(d manifest.Document, why string) {
	if i := slices.IndexFunc(r.skipped, func(s skipped) bool { return s.why == why }); i >= 0 {
		r.skipped[i].count++
	} else {
		r.skipped = append(r.skipped, skipped{why, d, 1})
	}
}

// flushSkipped writes one line for each reason.
func (r *reader) flushSkipped() {
	for _, s := range r.skipped {
		more := ""
		if s.count > 1 {
			more = fmt.Sprintf(", and %d more like it", s.count-1)
		}
		r.note("%s: skipping %s, %s%s", s.first.Place, s.first, s.why, more)
	}
}

// some reads a file that must not be empty.
func (r *reader) some(path, want string) ([]manifest.Document, error) {
	documents, err := r.file(path)
	if err == nil && len(documents) == 0 {
		return nil, fmt.Errorf("%s: is empty; give a file with %s", displayName(path), want)
	}
	return documents, err
}

// all reads files, and the YAML and JSON files directly inside folders.
func (r *reader) all(paths []string, mustHaveText bool) ([]manifest.Document, error) {
	var all []manifest.Document
	for _, path := range paths {
		for _, file := range filesIn(path) {
			documents, err := r.file(file)
			if err != nil {
				return nil, err
			}
			if info, err := os.Stat(file); mustHaveText && err == nil && info.Mode().IsRegular() && info.Size() == 0 {
				return nil, fmt.Errorf("%s: is empty, so all would look new; export it again", displayName(file))
			}
			if len(documents) == 0 {
				// A failed export leaves an empty file, which would make every resource look new, so tell the user.
				r.note("%s: is empty, so it adds no resources", displayName(file))
			}
			all = append(all, documents...)
		}
	}
	return all, nil
}

func filesIn(path string) []string {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path} // It is a file, or reading it will say what is wrong.
	}
	var files []string
	for _, entry := range entries {
		if isManifest(entry) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}

// filesUnder returns the manifests in a folder and in all its subfolders, except hidden folders such as .git.
func filesUnder(folder string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", displayName(folder), err)
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case isManifest(entry) && !strings.HasPrefix(entry.Name(), "kustomization."): // That may have no kind.
			files = append(files, filepath.Join(folder, path))
		}
		return nil
	})
	return files, err
}

func isManifest(entry fs.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(entry.Name()))
	return !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, extension)
}

func (r *reader) file(path string) ([]manifest.Document, error) {
	from := r.stdin
	if path == "-" {
		if r.stdin = nil; from == nil {
			return nil, errors.New("standard input is given twice; name a file for one of them")
		}
	} else {
		f, err := os.Open(path) //nolint:gosec // The user's own choice of file.
		if err != nil {
			return nil, err
		}
		defer f.Close() //nolint:errcheck // Only read.
		from = f
	}
	text, err := io.ReadAll(io.LimitReader(from, manifest.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return manifest.Parse(displayName(path), text)
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return report.Prose(path)
}

package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Entry is a program in a user's folder.
type Entry struct {
	Path string
	// AfterPath is its optimized form, where NAME.before.json has a NAME.after.json beside it.
	AfterPath string
	// Folder is set if the program is that of a stored finding.
	Folder string
}

// Find lists the programs in a folder and those inside it: stored findings, and
// files that end in .json or .mir. It passes over names that start with a dot.
func Find(dir string) ([]Entry, error) {
	var entries []Entry
	// The separator makes the walk follow dir itself, if it is a link.
	err := filepath.WalkDir(filepath.Clean(dir)+string(filepath.Separator), func(path string, item fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			return err
		case strings.HasPrefix(item.Name(), ".") && filepath.Clean(path) != filepath.Clean(dir):
			if item.IsDir() {
				return fs.SkipDir
			}
		case item.IsDir() && IsFinding(path):
			entries = append(entries, Entry{Path: filepath.Join(path, programFile), Folder: filepath.Clean(path)})
			return fs.SkipDir
		case !item.IsDir() && (extension == ".json" || extension == ".mir") && counterpart(path, ".after", ".before") == "":
			entries = append(entries, Entry{Path: path, AfterPath: counterpart(path, ".before", ".after")})
		}
		return nil
	})
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s: holds no .json or .mir file, and no finding", dir)
	}
	return entries, err
}

// counterpart returns the other file of a pair, if path is one of a pair.
func counterpart(path, role, otherRole string) string {
	extension := filepath.Ext(path)
	if stem, ok := strings.CutSuffix(path, role+extension); ok {
		if _, err := os.Stat(stem + otherRole + extension); err == nil {
			return stem + otherRole + extension
		}
	}
	return ""
}

// Name is the entry's folder, or else its file.
func (e Entry) Name() string { return cmp.Or(e.Folder, e.Path) }

// Finding reads the entry. A plain file becomes a finding of the kind Case.
func (e Entry) Finding(maxSize int64) (*Finding, error) {
	if e.Folder != "" {
		return Load(e.Folder, maxSize)
	}
	m, err := mir.ReadFile(e.Path, maxSize)
	return &Finding{Kind: Case, Program: e.Path, Origin: filepath.Base(e.Path), Count: 1, Before: m}, err
}

// Read reads the entry's program.
func (e Entry) Read(maxSize int64) (*mir.Module, error) {
	finding, err := e.Finding(maxSize)
	if err != nil {
		return nil, err
	}
	return finding.Before, nil
}

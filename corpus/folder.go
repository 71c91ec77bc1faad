package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Entry is a program in a user's folder.
type Entry struct {
	Path string
	// AfterPath is its optimized form, where NAME.before.json has a NAME.after.json beside it.
	AfterPath string
	// Unpaired is set for a NAME.before or a NAME.after that lacks the other.
	Unpaired bool
	// Folder is set if the program is that of a stored finding.
	Folder string
}

// Find lists the programs in a folder and those inside it: stored findings, and files
// that end in .json or .mir. It follows links, and passes over names that start with a dot.
func Find(dir string) ([]Entry, error) {
	s := search{visited: map[string]bool{}}
	err := s.folder(filepath.Clean(dir))
	if err == nil && len(s.entries) == 0 {
		err = fmt.Errorf("%s: holds no .json or .mir file, and no finding", dir)
	}
	return s.entries, err
}

type search struct {
	entries []Entry
	visited map[string]bool // the real paths of folders, as links can form a cycle
}

var extensions = []string{".json", ".mir"}

func (s *search) folder(dir string) error {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || s.visited[resolved] {
		return err
	}
	if s.visited[resolved] = true; IsFinding(dir) {
		s.entries = append(s.entries, Entry{Path: filepath.Join(dir, programFile), Folder: dir})
		return nil
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		s.file(dir)
		return nil
	}
	items, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, item := range items {
		if strings.HasPrefix(item.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, item.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			s.file(path)
		} else if err := s.folder(path); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) file(path string) {
	extension := filepath.Ext(path)
	if !slices.Contains(extensions, strings.ToLower(extension)) {
		return
	}
	entry, stem := Entry{Path: path}, strings.TrimSuffix(path, extension)
	if name, ok := strings.CutSuffix(stem, ".before"); ok {
		entry.AfterPath = withExtension(name+".after", extension)
		entry.Unpaired = entry.AfterPath == ""
	} else if name, ok := strings.CutSuffix(stem, ".after"); ok {
		if withExtension(name+".before", extension) != "" {
			return
		}
		entry.Unpaired = true
	}
	s.entries = append(s.entries, entry)
}

// withExtension returns the file of MIR that has this stem, by preference with that extension; or "".
func withExtension(stem, preferred string) string {
	for _, extension := range append([]string{preferred}, extensions...) {
		if _, err := os.Stat(stem + extension); err == nil {
			return stem + extension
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

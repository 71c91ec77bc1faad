package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	// Unreadable says why the entry cannot be read, if its folder shows that already.
	Unreadable error
}

// ErrNoPrograms is what Find says of a folder without any.
var ErrNoPrograms = errors.New("holds no .json, .mir or .hako file, and no finding")

// Find lists the programs in a folder and those inside it: stored findings, and files
// that end in .json, .mir or .hako. It follows links, and passes over names that start with a dot, unless they are a pair.
func Find(dir string) ([]Entry, error) {
	s := search{root: filepath.Clean(dir), visited: map[string]bool{}}
	err := s.folder(s.root)
	if err == nil && len(s.entries) == 0 {
		err = fmt.Errorf("%s: %w", dir, ErrNoPrograms)
	}
	return s.entries, err
}

type search struct {
	root    string
	entries []Entry
	visited map[string]bool // the real paths of folders, as links can form a cycle
}

func (s *search) folder(dir string) error {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || s.visited[resolved] {
		return err
	}
	s.visited[resolved] = true
	if IsFinding(dir) {
		s.entries = append(s.entries, Entry{Path: filepath.Join(dir, programFile), Folder: dir})
		return nil
	}
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		s.file(dir)
		return nil
	}
	items, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, item := range items {
		path := filepath.Join(dir, item.Name())
		err := s.item(path)
		if err != nil { // the rest is still checked
			s.entries = append(s.entries, Entry{Path: path, Unreadable: err})
		}
	}
	return nil
}

func (s *search) item(path string) error {
	if isHidden(path) {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return s.folder(path)
	case err != nil && (IsProgram(path) || filepath.Ext(path) == ""): // such a link may have led to a folder of programs
		return err
	case IsProgram(path) && !info.Mode().IsRegular():
		return fmt.Errorf("%s: is a pipe or a device, not a file", path)
	}
	s.file(path)
	return nil
}

func isHidden(path string) bool {
	name := filepath.Base(path)
	if !strings.HasPrefix(name, ".") {
		return false
	}
	isPaired := IsProgram(name) && !strings.HasPrefix(name, "._") && halfByName(path, "").other != "" // macOS puts a ._NAME beside each file
	return !isPaired
}

func (s *search) file(path string) {
	if !IsProgram(path) {
		return
	}
	h := s.halfOf(path)
	entry := Entry{Path: path, Unpaired: (h.isBefore || h.isAfter) && h.other == ""}
	if h.isBefore {
		entry.AfterPath = h.other
	}
	if h.isAfter && h.other != "" {
		if s.halfOf(h.other).other == path && s.holds(h.other) {
			return // it is listed with its first half
		}
		entry = Entry{Path: h.other, AfterPath: path}
	}
	s.entries = append(s.entries, entry)
}

// holds reports whether the search gets to a path.
func (s *search) holds(path string) bool {
	relative, err := filepath.Rel(s.root, path)
	return err == nil && filepath.IsLocal(relative)
}

// Name is the entry's folder, or else its file.
func (e Entry) Name() string { return cmp.Or(e.Folder, e.Path) }

// Finding reads the entry. A plain file becomes a finding of the kind Case.
func (e Entry) Finding(maxSize int64) (*Finding, error) {
	if e.Unreadable != nil {
		return nil, e.Unreadable
	}
	if e.Folder != "" {
		return Load(e.Folder, maxSize)
	}
	m, err := ReadFile(e.Path, maxSize)
	return &Finding{Kind: Case, Program: e.Path, Origin: filepath.Base(e.Path), Count: 1, Before: m}, err
}

// Stored returns the finding whose program the entry is, or nil.
func (e Entry) Stored(maxSize int64) (*Finding, error) {
	folder, name := filepath.Split(e.Path)
	if !IsFinding(folder) || name != programFile && name != "program.mir" && name != SourceFile {
		return nil, nil
	}
	return Load(folder, maxSize)
}

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/hako"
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

// ErrNoPrograms is what Find says of a folder without any.
var ErrNoPrograms = errors.New("holds no .json, .mir or .hako file, and no finding")

// Find lists the programs in a folder and those inside it: stored findings, and files
// that end in .json, .mir or .hako. It follows links, and passes over names that start with a dot.
func Find(dir string) ([]Entry, error) {
	s := search{visited: map[string]bool{}}
	err := s.folder(filepath.Clean(dir))
	if err == nil && len(s.entries) == 0 {
		err = fmt.Errorf("%s: %w", dir, ErrNoPrograms)
	}
	return s.entries, err
}

type search struct {
	entries []Entry
	visited map[string]bool // the real paths of folders, as links can form a cycle
}

var extensions = []string{".json", ".mir", hako.Extension}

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
		} else if s.folder(path) != nil {
			s.entries = append(s.entries, Entry{Path: path}) // reading it will say what is wrong, and the rest is still checked
		}
	}
	return nil
}

// A half of a pair has the word before or after in its name: as all of it, at its end, or at its start.
var (
	halfAtEnd   = regexp.MustCompile(`^(|.*[._-])((?i:before|after))()$`)
	halfAtStart = regexp.MustCompile(`^()((?i:before|after))([._-].*)$`)
	otherHalf   = strings.NewReplacer("before", "after", "after", "before", "Before", "After", "After", "Before", "BEFORE", "AFTER", "AFTER", "BEFORE")
)

// half is what a file's name says about its place in a pair.
type half struct {
	isBefore, isAfter bool
	// other is the path of the other half, or "".
	other string
}

func halfOf(path string) half {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(filepath.Base(path), extension)
	parts := halfAtEnd.FindStringSubmatch(stem)
	if parts == nil {
		parts = halfAtStart.FindStringSubmatch(stem)
	}
	if parts == nil {
		return half{}
	}
	prefix, word, suffix := parts[1], parts[2], parts[3]
	other := withExtension(filepath.Join(filepath.Dir(path), prefix+otherHalf.Replace(word)+suffix), extension)
	// Only NAME.after and after are surely halves: a lone sum_after is a program of its own.
	isSure := suffix == "" && (prefix == "" || strings.HasSuffix(prefix, "."))
	if other == path || other == "" && !isSure {
		return half{}
	}
	isBefore := strings.EqualFold(word, "before")
	return half{isBefore, !isBefore, other}
}

// IsAfter reports whether a file is named as the second half of a pair.
func IsAfter(path string) bool { return halfOf(path).isAfter }

func (s *search) file(path string) {
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return
	}
	h := halfOf(path)
	entry := Entry{Path: path, Unpaired: (h.isBefore || h.isAfter) && h.other == ""}
	if h.isBefore {
		entry.AfterPath = h.other
	}
	if h.isAfter && h.other != "" {
		if halfOf(h.other).other == path {
			return // it is listed with its first half
		}
		entry = Entry{Path: h.other, AfterPath: path}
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

package hako

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Extension ends the name of a source file.
const Extension = ".hako"

// IsSource reports whether a path names Hakorune source.
func IsSource(path string) bool { return strings.EqualFold(filepath.Ext(path), Extension) }

// Program is a file with all the files that it uses.
type Program struct {
	// Files has each file after those that it uses, so the main one is last.
	Files []*File
	// Manifest is the path of the last one that a `using` needed, or "".
	Manifest string

	used  map[*Using]*File
	lines map[string][]string // by path
	// unreachable holds the lines whose code the lowering has dropped, as nothing leads there.
	unreachable map[mir.Source]bool
}

// Main returns the file that uses the others.
func (p *Program) Main() *File { return p.Files[len(p.Files)-1] }

// Text returns a line of the source, trimmed. It is empty in a tree that was built.
func (p *Program) Text(at mir.Source) string {
	lines := p.lines[at.Path]
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[at.Line-1])
}

// ReadFile loads a source file and lowers it. The module is valid.
func ReadFile(path string, maxSize int64) (*mir.Module, error) {
	program, err := Load(path, maxSize)
	if err != nil {
		return nil, err
	}
	return program.Lower()
}

// Load parses a file and all that it uses. Together they may have maxSize bytes.
func Load(path string, maxSize int64) (*Program, error) {
	l := newLoader(path, maxSize)
	_, err := l.load(path)
	if err != nil {
		return nil, err
	}
	return l.program, nil
}

// Link is Load for a tree, whose Path says where its usings are looked for. Without any, it reads nothing.
func Link(file *File) (*Program, error) {
	l := newLoader(file.Path, mir.DefaultMaxFileSize)
	err := l.add(file)
	if err != nil {
		return nil, err
	}
	return l.program, nil
}

// Lower links a tree and lowers it.
func Lower(file *File) (*mir.Module, error) {
	program, err := Link(file)
	if err != nil {
		return nil, err
	}
	return program.Lower()
}

type loader struct {
	program   *Program
	mainPath  string
	manifests map[string]*manifest // by path; the empty path has an empty one
	loaded    map[string]*File
	maxSize   int64
	size      int64
}

func newLoader(mainPath string, maxSize int64) *loader {
	return &loader{
		program: &Program{used: map[*Using]*File{}, lines: map[string][]string{}}, mainPath: mainPath, maxSize: maxSize,
		manifests: map[string]*manifest{"": {}}, loaded: map[string]*File{},
	}
}

// load reads each file once, by whatever path it is reached. Files may use each other.
func (l *loader) load(path string) (*File, error) {
	identity, err := realPath(path)
	if err != nil {
		return nil, err
	}
	if l.loaded[identity] != nil {
		return l.loaded[identity], nil
	}
	source, err := l.read(path)
	if err != nil {
		return nil, err
	}
	file, err := Parse(path, source)
	if err != nil {
		return nil, err
	}
	l.loaded[identity], l.program.lines[path] = file, strings.Split(decode(source), "\n")
	return file, l.add(file)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (l *loader) read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	source, err := io.ReadAll(io.LimitReader(file, l.maxSize-l.size+1))
	l.size += int64(len(source))
	if l.size > l.maxSize {
		return nil, fmt.Errorf("%s: the source is larger than the limit of %d bytes (--max-file-size)", path, l.maxSize)
	}
	return source, err
}

func (l *loader) add(file *File) error {
	for _, using := range file.Usings {
		path, err := l.resolve(file, using)
		var unresolved *Error
		if errors.As(err, &unresolved) && file.Path != l.mainPath {
			continue // Hakorune's libraries have stale ones, which it skips. A call into one is unsupported.
		}
		if err != nil {
			return err
		}
		l.program.used[using], err = l.load(path)
		if err != nil {
			return err
		}
	}
	l.program.Files = append(l.program.Files, file)
	return nil
}

// resolve asks each manifest in turn. With none, it looks beside the file.
func (l *loader) resolve(file *File, using *Using) (string, error) {
	paths := manifestsFor(l.mainPath)
	for _, path := range append(paths, "") {
		m, err := l.manifestAt(path)
		if err != nil {
			return "", err
		}
		found := m.resolve(using.Target, filepath.Dir(file.Path))
		if found != "" {
			l.program.Manifest = cmp.Or(path, l.program.Manifest)
			return shortest(found), nil
		}
	}
	problem := "there is no such file beside this one, and no hako.toml above it"
	if len(paths) > 0 {
		problem = "no file has that name in " + paths[0]
	}
	for _, path := range slices.Backward(paths) {
		listed := l.manifests[path].listed(using.Target)
		if listed != "" {
			problem = fmt.Sprintf("%s gives %s for it, and there is no such file", path, shortest(listed))
		}
	}
	return "", &Error{file.Path, using.Pos, fmt.Sprintf("using %s: %s", using.Target, problem)}
}

// shortest takes the detours out of a relative path, such as that up to a manifest and down again.
func shortest(path string) string {
	here, hereErr := filepath.Abs(".")
	short, err := filepath.Rel(here, filepath.Join(here, path))
	if filepath.IsAbs(path) || hereErr != nil || err != nil || !isFile(short) {
		return path
	}
	return short
}

func (l *loader) manifestAt(path string) (m *manifest, err error) {
	if l.manifests[path] == nil {
		l.manifests[path], err = readManifest(path)
	}
	return l.manifests[path], err
}

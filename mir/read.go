package mir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DefaultMaxFileSize is the size past which a file is refused, unless the caller says otherwise.
const DefaultMaxFileSize = 256 << 20

// maxID bounds value and block ids, so that fresh ones can always be made and
// every JSON library reads them exactly.
const maxID = 1<<53 - 1

const howToGetMIR = "to get MIR, run: hakorune --emit-mir-json OUT.json IN.hako"

// SyntaxError says where and why input could not be read as MIR.
type SyntaxError struct {
	// Line and Column count from 1.
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

func syntaxErrorAt(source []byte, offset int, message string) *SyntaxError {
	before := source[:min(offset, len(source))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, message}
}

// ReadFile reads and validates the module in a file, JSON or text. Errors name the file.
func ReadFile(path string, maxSize int64) (*Module, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadValid(path, file, maxSize)
}

// ReadValid reads and validates a module, JSON or text. Errors start with name.
func ReadValid(name string, r io.Reader, maxSize int64) (*Module, error) {
	m, err := Read(r, maxSize)
	if err == nil {
		err = Validate(m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Read reads a module of at most maxSize bytes, as Parse does.
func Read(r io.Reader, maxSize int64) (*Module, error) {
	tooLarge := fmt.Errorf("larger than the limit of %d bytes (--max-file-size)", maxSize)
	size := knownSize(r)
	if size > maxSize {
		return nil, tooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := data.ReadFrom(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, err
	}
	if int64(data.Len()) > maxSize {
		return nil, tooLarge
	}
	return Parse(data.Bytes())
}

// knownSize is that of a regular file, and else 0.
func knownSize(r io.Reader) int64 {
	file, isFile := r.(fs.File)
	if !isFile {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

var hakoSource = regexp.MustCompile(`(?m)^\s*((static\s+)?box\s+\w+[^(\n]*$|(static\s+)?box\s+\w+\s*\{|using\s+\S|local\s+\w+|print\()`)

// Parse reads a module from JSON or from the text form, in UTF-8 or, with a
// byte order mark, UTF-16. It does not validate.
func Parse(data []byte) (*Module, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return nil, errors.New("empty: expected MIR as JSON or text")
	case bytes.IndexByte(start[:min(len(start), 2)], 0) >= 0:
		return nil, errors.New("starts with a NUL byte: binary, or UTF-16 without a byte order mark")
	case start[0] == '{' || start[0] == '[':
		return ParseJSON(data)
	}
	m, err := ParseText(string(data))
	if err != nil && hakoSource.Match(data) {
		return nil, errors.New("this is Hakorune source, not MIR; give it as a file whose name ends in .hako, or " + howToGetMIR)
	}
	return m, err
}

// names gives dense indexes to the ids that a reader meets in one function.
type names struct {
	f      *Function
	values map[int64]Value
	labels map[int64]Label
}

func newNames(f *Function) names { return names{f, map[int64]Value{}, map[int64]Label{}} }

func (n names) valueFor(id int64) Value {
	v, ok := n.values[id]
	if !ok {
		v = Value(n.f.values.add(id) + 1)
		n.values[id] = v
	}
	return v
}

func (n names) labelFor(id int64) Label {
	l, ok := n.labels[id]
	if !ok {
		l = Label(n.f.labels.add(id))
		n.labels[id] = l
	}
	return l
}

var numberOrString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*`)

// findMentions fills in the Args of the function's unsupported instructions.
// Their fields are unknown, so any number that is a value's id may be an operand.
func (n names) findMentions() {
	for _, in := range n.f.Instrs() {
		if in.Op != OpUnsupported {
			continue
		}
		for _, token := range numberOrString.FindAll(objectOf(in.origin.hints), -1) {
			id, ok := parseInt(token)
			if ok && n.values[id] != NoValue && n.values[id] != in.Dst {
				in.Args = append(in.Args, n.values[id])
			}
		}
	}
}

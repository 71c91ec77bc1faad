package pipeline

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// List is a source of programs that are known beforehand. A worker reads each when its turn comes.
type List struct {
	Checker  *check.Checker
	Programs []func() Program
	// Files gets a line for each program from a file.
	Files []report.File

	dealt bool
}

// NextEpoch implements Source.
func (l *List) NextEpoch() iter.Seq[Batch] {
	if l.dealt {
		return nil
	}
	l.dealt = true
	return func(yield func(Batch) bool) {
		for _, read := range l.Programs {
			if !yield(Batch{Checker: l.Checker, Programs: func() []Program { return []Program{read()} }}) {
				return
			}
		}
	}
}

// Learn implements Source.
func (l *List) Learn(checked *Checked) {
	if checked.Path == "" {
		return
	}
	file := report.File{Path: checked.Name}
	if checked.Err == nil {
		file = report.FileOf(checked.Name, checked.Results[0], l.Checker.Checks)
	}
	file.Verdict = checked.Verdict
	l.Files = append(l.Files, file)
}

// BuiltIn lists the built-in programs.
func BuiltIn() []func() Program {
	var programs []func() Program
	for _, program := range corpus.Programs() {
		programs = append(programs, func() Program {
			return Program{Case: check.Case{Before: program.Module()}, Name: "the built-in " + program.Name}
		})
	}
	return programs
}

// Pairs says what becomes of a file that has its optimized form beside it.
type Pairs uint8

// The ways to take a pair.
const (
	Compare  Pairs = 1 << iota // hold the first against the second
	Optimize                   // give the first to the optimizer
)

// Reader turns the user's files into programs. Whatever kind of file holds a program is read here.
type Reader struct {
	MaxSize int64
	// Entry, if set, must be a function of each program.
	Entry string
	// Input, unless it is zero, is what each program is run on.
	Input outcome.Input
	Pairs Pairs
	// Source is set if a compiler needs the programs' source.
	Source bool
}

// Programs lists the programs in these entries of a folder.
func (r Reader) Programs(entries ...corpus.Entry) []func() Program {
	var programs []func() Program
	for _, entry := range entries {
		compared := entry.AfterPath != "" && r.Pairs&Compare != 0
		if compared {
			programs = append(programs, func() Program { return r.Program(entry) })
		}
		if compared && r.Pairs&Optimize == 0 {
			continue
		}
		alone := entry
		alone.AfterPath = ""
		programs = append(programs, func() Program {
			program := r.Program(alone)
			if compared {
				program.Name += ", optimized anew"
			}
			return program
		})
	}
	return programs
}

// Program reads one entry, with its optimized form if it has one.
func (r Reader) Program(entry corpus.Entry) Program {
	program := Program{Name: InputName(entry.Name()), Path: entry.Path}
	program.Err = r.fill(&program, entry)
	return program
}

func (r Reader) fill(program *Program, entry corpus.Entry) (err error) {
	if entry.Unreadable != nil {
		return entry.Unreadable
	}
	if entry.Unpaired && r.Pairs&Compare != 0 {
		// Optimizing it instead could pass, though the pair was never compared.
		return fmt.Errorf("%s: is half of a pair of files, before and after; add the other half, or rename it", entry.Path)
	}
	stored, err := entry.Stored(r.MaxSize)
	if err != nil {
		return err
	}
	if stored != nil {
		program.Stored, program.Input = true, stored.Input
	}
	if !r.Input.IsZero() {
		program.Input = r.Input
	}
	r.Entry = cmp.Or(program.Input.Entry, r.Entry)
	if r.Source && stored != nil && stored.Source != "" {
		entry.Path = stored.Source
	}
	if r.Source && hako.IsSource(entry.Path) && entry.AfterPath == "" {
		program.Source, program.Before, err = compiler.Read(entry.Path, r.MaxSize)
		return err
	}
	program.Before, err = r.Valid(entry.Path)
	if err == nil && entry.AfterPath != "" {
		program.After, err = r.Parse(entry.AfterPath)
	}
	return err
}

// InputName is how messages call the file at a path.
func InputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// Parse reads a module without validating it. The path "-" is standard input.
func (r Reader) Parse(path string) (*mir.Module, error) {
	if hako.IsSource(path) {
		return hako.ReadFile(path, r.MaxSize)
	}
	file := os.Stdin
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = opened.Close() }()
		file = opened
	}
	m, err := mir.Read(file, r.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", InputName(path), err)
	}
	return m, nil
}

// Valid reads a module that must be valid.
func (r Reader) Valid(path string) (*mir.Module, error) {
	m, err := r.Parse(path)
	if err != nil {
		return nil, err
	}
	err = mir.Validate(m)
	if err == nil && r.Entry != "" {
		_, err = m.Entry(r.Entry)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", InputName(path), err)
	}
	return m, nil
}

// ComparesOnly reports whether no entry goes to the optimizer.
func (r Reader) ComparesOnly(entries []corpus.Entry) bool {
	return r.Pairs == Compare && !slices.ContainsFunc(entries, func(e corpus.Entry) bool { return e.AfterPath == "" })
}

// Subject says what is checked on these entries.
func (r Reader) Subject(subject check.Subject, entries []corpus.Entry) string {
	pairs := 0
	for _, entry := range entries {
		if entry.AfterPath != "" && r.Pairs&Compare != 0 {
			pairs++
		}
	}
	if r.ComparesOnly(entries) {
		subject = subject.Runners()
	}
	if pairs == 0 {
		return subject.Traits().Name
	}
	return strings.TrimSuffix(report.Count(pairs, "pair")+" of files and "+subject.Traits().Name, " and ")
}

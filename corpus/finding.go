package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// FormatVersion is the version of the folders that Save writes. Format 1 had no input and no list of failures.
const FormatVersion = 2

// The files of a finding's folder.
const (
	recordFile    = "finding.json"
	programFile   = "program.json"
	optimizedFile = "optimized.json"
	inputFile     = "input.json"
	failuresFile  = "failures.txt"
)

// Kind is the kind of a finding, or Case.
type Kind string

// Case is the kind of a stored program that came from no finding.
const Case Kind = "case"

// Site is a call in a module.
type Site struct {
	Function string `json:"function"`
	Block    int64  `json:"block"`
	// Box is the id of the receiver.
	Box      int64  `json:"box"`
	Method   string `json:"method"`
	Receiver string `json:"receiver"`
	// Runs counts the times that it ran on ordinary arguments.
	Runs int64 `json:"runs"`
	// Source is the call's file and line, and Variable its receiver, in a module that was lowered from source.
	Source   string `json:"source,omitempty"`
	Variable string `json:"variable,omitempty"`
}

func (s Site) String() string {
	if s.Source != "" {
		return fmt.Sprintf("%s, in %s: %s.%s() on %s, runs: %d", s.Source, s.Function, cmp.Or(s.Variable, fmt.Sprintf("%%%d", s.Box)), s.Method, s.Receiver, s.Runs)
	}
	return fmt.Sprintf("%s, block %d: %%%d.%s() on %s, runs: %d", s.Function, s.Block, s.Box, s.Method, s.Receiver, s.Runs)
}

// Finding is something wrong, as it is stored and reported.
type Finding struct {
	Kind Kind `json:"kind"`
	// Program is the path of the optimizer's input, as MIR JSON.
	Program string `json:"program"`
	Message string `json:"message"`
	// Cause is what findings are folded by, and Count how many programs had it.
	Cause Cause `json:"cause,omitzero"`
	Count int   `json:"count"`
	// Origin says where the first of them came from, and Index which it was, if it was generated.
	Origin string  `json:"origin,omitempty"`
	Index  *uint64 `json:"index,omitempty"`
	// Stage is the stage of the subject that went wrong, if it has several, and Part the part of the gate that found it.
	Stage string `json:"stage,omitempty"`
	Part  string `json:"part,omitempty"`
	// Source is the path of the program that a compiler was given, and Command shows the fault with the compiler alone.
	Source  string `json:"source,omitempty"`
	Command string `json:"command,omitempty"`
	// Given is set if the optimized module came from a file, and not from the optimizer.
	Given bool `json:"given,omitempty"`
	// Input is what the program was run on.
	Input outcome.Input `json:"input,omitzero"`
	// Trace says where a run trapped.
	Trace string `json:"trace,omitempty"`
	// WrongValue tells of the first value that differs, and Rewrite of the change that is likely to have made it.
	WrongValue string `json:"wrong_value,omitempty"`
	Rewrite    string `json:"rewrite,omitempty"`
	// Blame is the rewrite at fault; or for an outside optimizer, the difference that it made.
	Blame  string `json:"blame,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	Sites  []Site `json:"sites,omitempty"`
	// Spellings lists those that the failure shows in, where several were tried.
	Spellings []mir.Spelling `json:"spellings,omitempty"`
	// Waivable names the difference between a helper and its method that explains a mismatch, if one does.
	Waivable  []string `json:"waivable,omitempty"`
	Reproduce string   `json:"reproduce,omitempty"`

	// Before is the program. After is what the optimizer made of it, and Original
	// the program before it was shrunk; either may be nil.
	Before, After, Original *mir.Module `json:"-"`
	// SourceText is that program, and OriginalText the one that it was shrunk from.
	SourceText, OriginalText string `json:"-"`
	// Failures lists the programs that count towards the finding, and how each failed.
	Failures []Signature `json:"-"`
	// Expected and Actual are the two outcomes, in words.
	Expected, Actual string `json:"-"`
}

type record struct {
	Format int `json:"format"`
	*Finding
}

// Name is the name of the finding's folder. Findings share it only if they
// have one kind, one program, one input, and one output or, without an output, one cause.
func (f *Finding) Name() string {
	answer := []byte(f.Cause.String())
	if f.SourceText != "" { // a compiler's output may vary from run to run
		answer = []byte(f.Stage + f.SourceText)
	} else if f.After != nil {
		answer = f.After.SourceJSON()
	}
	return fmt.Sprintf("%s-%.5x", f.Kind, sha256.Sum256(slices.Concat(f.Before.SourceJSON(), answer, f.inputJSON())))
}

func (f *Finding) inputJSON() []byte {
	if f.Input.IsZero() {
		return nil
	}
	encoded, _ := json.Marshal(f.Input) // any input can be written
	return append(encoded, '\n')
}

// Folder is the folder that the finding was saved in, or loaded from.
func (f *Finding) Folder() string { return filepath.Dir(f.Program) }

// PathIn is where Save puts the finding's program.
func (f *Finding) PathIn(dir string) string { return filepath.Join(dir, f.Name(), programFile) }

// PathsIn also lists the optimized module, if that was given.
func (f *Finding) PathsIn(dir string) []string {
	if f.SourceText != "" {
		return []string{filepath.Join(dir, f.Name(), SourceFile)}
	}
	if f.Given {
		return []string{f.PathIn(dir), filepath.Join(dir, f.Name(), optimizedFile)}
	}
	return []string{f.PathIn(dir)}
}

// files returns what goes into the folder. The failures that it lists already stay.
func (f *Finding) files(folder string) (map[string][]byte, error) {
	earlier, err := readSignatures(filepath.Join(folder, failuresFile))
	if err != nil {
		return nil, err
	}
	stored := *f
	stored.Program, stored.Input = programFile, outcome.Input{}
	if f.SourceText != "" {
		stored.Source = SourceFile
	}
	encoded, err := json.MarshalIndent(record{FormatVersion, &stored}, "", "  ")
	files := map[string][]byte{
		recordFile: append(encoded, '\n'), programFile: f.Before.SourceJSON(), "program.mir": []byte(f.Before.Text()),
		"expected.txt": []byte(f.Expected), "actual.txt": []byte(f.Actual),
		inputFile: f.inputJSON(), failuresFile: signaturesText(append(earlier, f.Failures...)),
	}
	if f.After != nil {
		files[optimizedFile], files["optimized.mir"] = f.After.SourceJSON(), []byte(f.After.Text())
	}
	if f.SourceText != "" {
		files[SourceFile], files[originalSourceFile], files[bugReportFile] = []byte(f.SourceText), []byte(f.OriginalText), []byte(f.bugReport())
	}
	if f.Original != nil {
		files["original.json"] = f.Original.SourceJSON()
	}
	return files, err
}

// Save writes the finding's folder inside dir. The folder appears whole or not
// at all, so a killed run leaves nothing half-written, and runs can share dir.
// If the folder is there already, each of its files is replaced whole.
func (f *Finding) Save(dir string) error {
	files, err := f.files(filepath.Join(dir, f.Name()))
	if err != nil {
		return err
	}
	err = os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, ".draft-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	folder, drafted := filepath.Join(dir, f.Name()), filepath.Join(draft, "folder")
	err = os.Mkdir(drafted, 0o777)
	if err != nil {
		return err
	}
	for name, contents := range files {
		if len(contents) == 0 {
			delete(files, name)
			continue
		}
		err := os.WriteFile(filepath.Join(drafted, name), contents, 0o666)
		if err != nil {
			return err
		}
	}
	err = os.Rename(drafted, folder)
	if errors.Is(err, fs.ErrExist) {
		err = nil
		for name := range files {
			err = errors.Join(err, os.Rename(filepath.Join(drafted, name), filepath.Join(folder, name)))
		}
	}
	if err == nil {
		f.Program = f.PathIn(dir)
	}
	if err == nil && f.SourceText != "" {
		f.Source = filepath.Join(folder, SourceFile)
	}
	return err
}

// IsFinding reports whether path is the folder of a finding.
func IsFinding(path string) bool {
	_, err := os.Stat(filepath.Join(path, recordFile))
	return err == nil
}

// Load reads a finding's folder.
func Load(folder string, maxSize int64) (*Finding, error) {
	stored := record{Finding: &Finding{}}
	path := filepath.Join(folder, recordFile)
	err := ReadJSON(path, &stored)
	if err != nil {
		return nil, err
	}
	if stored.Format < 1 || stored.Format > FormatVersion {
		return nil, fmt.Errorf("%s: has the format %d, and this prepcheck reads formats 1 to %d", path, stored.Format, FormatVersion)
	}
	f := stored.Finding
	f.Program = filepath.Join(folder, programFile)
	f.Before, err = mir.ReadFile(f.Program, maxSize)
	if err != nil {
		return nil, err
	}
	if stored.Format == 1 {
		f.Stage, f.Part = "", f.Stage
	}
	err = ReadJSON(filepath.Join(folder, inputFile), &f.Input)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f.Failures, err = readSignatures(filepath.Join(folder, failuresFile))
	if err != nil {
		return nil, err
	}
	// The rest only illustrates the finding, and may be absent.
	optional := func(name string) []byte {
		contents, _ := ReadText(filepath.Join(folder, name))
		return contents
	}
	f.After, _ = mir.Parse(optional(optimizedFile))
	f.Original, _ = mir.Parse(optional("original.json"))
	if f.Source != "" {
		f.Source, f.SourceText, f.OriginalText = filepath.Join(folder, SourceFile), string(optional(SourceFile)), string(optional(originalSourceFile))
	}
	f.Expected, f.Actual = string(optional("expected.txt")), string(optional("actual.txt"))
	return f, nil
}

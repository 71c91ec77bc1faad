package corpus

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// FormatVersion is the version of the folders that Save writes.
const FormatVersion = 1

// The files of a finding's folder.
const (
	recordFile  = "finding.json"
	programFile = "program.json"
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
}

func (s Site) String() string {
	return fmt.Sprintf("%s, block %d: %%%d.%s() on %s, runs: %d", s.Function, s.Block, s.Box, s.Method, s.Receiver, s.Runs)
}

// Finding is something wrong, as it is stored and reported.
type Finding struct {
	Kind Kind `json:"kind"`
	// Program is the path of the optimizer's input, as MIR JSON.
	Program string `json:"program"`
	Message string `json:"message"`
	// Cause is what findings are folded by, and Count how many programs had it.
	Cause string `json:"cause,omitempty"`
	Count int    `json:"count"`
	// Origin says where the first of them came from, and Index which it was, if it was generated.
	Origin string  `json:"origin,omitempty"`
	Index  *uint64 `json:"index,omitempty"`
	// Stage is the part of the gate that found it.
	Stage string `json:"stage,omitempty"`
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
	// Expected and Actual are the two outcomes, in words.
	Expected, Actual string `json:"-"`
}

type record struct {
	Format int `json:"format"`
	*Finding
}

// Name is the name of the finding's folder. Findings share it only if they
// have one kind, one program, and one output or, without an output, one cause.
func (f *Finding) Name() string {
	answer := []byte(f.Cause)
	if f.After != nil {
		answer = f.After.SourceJSON()
	}
	return fmt.Sprintf("%s-%.5x", f.Kind, sha256.Sum256(slices.Concat(f.Before.SourceJSON(), answer)))
}

// Folder is the folder that the finding was saved in, or loaded from.
func (f *Finding) Folder() string { return filepath.Dir(f.Program) }

// PathIn is where Save puts the finding's program.
func (f *Finding) PathIn(dir string) string { return filepath.Join(dir, f.Name(), programFile) }

func (f *Finding) files() (map[string][]byte, error) {
	stored := *f
	stored.Program = programFile
	encoded, err := json.MarshalIndent(record{FormatVersion, &stored}, "", "  ")
	files := map[string][]byte{
		recordFile: append(encoded, '\n'), programFile: f.Before.SourceJSON(), "program.mir": []byte(f.Before.Text()),
		"expected.txt": []byte(f.Expected), "actual.txt": []byte(f.Actual),
	}
	if f.After != nil {
		files["optimized.json"], files["optimized.mir"] = f.After.SourceJSON(), []byte(f.After.Text())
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
	files, err := f.files()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, ".draft-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	folder, drafted := filepath.Join(dir, f.Name()), filepath.Join(draft, "folder")
	if err := os.Mkdir(drafted, 0o777); err != nil {
		return err
	}
	for name, contents := range files {
		if len(contents) == 0 {
			delete(files, name)
		} else if err := os.WriteFile(filepath.Join(drafted, name), contents, 0o666); err != nil {
			return err
		}
	}
	if err = os.Rename(drafted, folder); errors.Is(err, fs.ErrExist) {
		err = nil
		for name := range files {
			err = errors.Join(err, os.Rename(filepath.Join(drafted, name), filepath.Join(folder, name)))
		}
	}
	if err == nil {
		f.Program = f.PathIn(dir)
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
	if err := ReadJSON(path, &stored); err != nil {
		return nil, err
	}
	if stored.Format != FormatVersion {
		return nil, fmt.Errorf("%s: has the format %d, and this prepcheck reads format %d", path, stored.Format, FormatVersion)
	}
	f := stored.Finding
	f.Program = filepath.Join(folder, programFile)
	var err error
	if f.Before, err = mir.ReadFile(f.Program, maxSize); err != nil {
		return nil, err
	}
	// The rest only illustrates the finding, and may be absent.
	optional := func(name string) []byte {
		contents, _ := ReadText(filepath.Join(folder, name))
		return contents
	}
	f.After, _ = mir.Parse(optional("optimized.json"))
	f.Original, _ = mir.Parse(optional("original.json"))
	f.Expected, f.Actual = string(optional("expected.txt")), string(optional("actual.txt"))
	return f, nil
}

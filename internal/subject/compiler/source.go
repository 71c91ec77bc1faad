package compiler

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/mir"
)

// Source is a program as a compiler is given it.
type Source struct {
	// Text is that of the main file.
	Text string
	*hako.Program
}

// Read loads a user's file, and returns it with the module that prepcheck's own front end makes of it.
func Read(path string, maxSize int64) (*Source, *mir.Module, error) {
	program, err := hako.Load(path, maxSize)
	if err != nil {
		return nil, nil, err
	}
	text, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	m, err := program.Lower()
	return &Source{text, program}, m, err
}

// ReadText returns a source file's text, the same however the file was saved.
func ReadText(path string) (string, error) {
	text, err := corpus.ReadText(path)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// FromTree is Read for a tree. It goes through the text, so that both front ends read the same.
func FromTree(file *hako.File) (*Source, *mir.Module, error) {
	text := hako.Print(file)
	parsed, err := hako.Parse(corpus.SourceFile, []byte(text))
	if err != nil {
		return nil, nil, err
	}
	program, err := hako.Link(parsed)
	if err != nil {
		return nil, nil, err
	}
	m, err := program.Lower()
	return &Source{text, program}, m, err
}

// StandsAlone reports whether the main file uses no other.
func (s *Source) StandsAlone() bool { return len(s.Main().Usings) == 0 }

// Printed is the whole program without its comments and layout.
func (s *Source) Printed() string {
	var text strings.Builder
	for _, file := range s.Files {
		text.WriteString(hako.Print(file))
	}
	return text.String()
}

// placeIn returns the folder to run a compiler in and the path to give it. A file that
// uses others must stay where it is; any other is written to scratch as plain UTF-8.
func (s *Source) placeIn(scratch string) (dir, path string, err error) {
	if !s.StandsAlone() {
		path, err = filepath.Abs(s.Main().Path)
		return filepath.Dir(s.Manifest), path, err // Hakorune looks for the manifest in its working folder
	}
	return scratch, corpus.SourceFile, os.WriteFile(filepath.Join(scratch, corpus.SourceFile), []byte(s.Text), 0o600)
}

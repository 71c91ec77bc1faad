// Package corpus holds programs: the regression programs and benchmarks that are
// built into prepcheck, and the findings and cases that users keep in folders.
package corpus

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/mir"
)

//go:embed programs semantics readers regressions benchmarks twins
var files embed.FS

// Program is a built-in program, with its right answer.
type Program struct {
	// Name is its folder and its own name, as in "programs/matmul".
	Name string
	// Answer is what it prints, and then a line "exit=N".
	Answer string
}

// Module returns the program. One that is kept only as source is lowered by package hako.
func (p Program) Module() *mir.Module {
	text, err := files.ReadFile(p.Name + ".mir")
	if err == nil {
		return mir.MustParseText(string(text))
	}
	source := p.Name + hako.Extension
	return must(hako.Lower(must(hako.Parse(source, []byte(read(source))))))
}

// Twin returns the source of a benchmark's twin in C.
func (p Program) Twin() []byte { return []byte(read("twins/" + path.Base(p.Name) + ".c")) }

// Source returns the Hakorune source that the program was compiled from, or "" if there is none.
func (p Program) Source() string {
	contents, _ := files.ReadFile(p.Name + ".hako")
	return string(contents)
}

func read(name string) string { return string(must(files.ReadFile(name))) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the files are part of the program
	}
	return value
}

func programsIn(folders ...string) []Program {
	var programs []Program
	for _, folder := range folders {
		names, _ := fs.Glob(files, folder+"/*.mir")
		for _, name := range names {
			programs = append(programs, Named(strings.TrimSuffix(name, ".mir")))
		}
	}
	return programs
}

// Programs lists the regression programs: real compiler output, a program for
// each rule of the semantics, and cases that once went wrong.
func Programs() []Program { return programsIn("programs", "semantics", "readers", "regressions") }

// Benchmarks lists the benchmarks, which are too long for the interpreter.
func Benchmarks() []Program { return programsIn("benchmarks") }

// MoreBenchmarks lists programs of other shapes, which show whether the speed of those is general.
func MoreBenchmarks() []Program {
	var programs []Program
	for _, answer := range must(fs.Glob(files, "benchmarks/more/*.out")) {
		programs = append(programs, Named(strings.TrimSuffix(answer, ".out")))
	}
	return programs
}

// Named returns a built-in program. It panics if there is none of that name.
func Named(name string) Program {
	return Program{name, read(strings.TrimSuffix(name, ".boxcall") + ".out")}
}

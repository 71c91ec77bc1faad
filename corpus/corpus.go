// Package corpus holds programs: the regression programs and benchmarks that are
// built into prepcheck, and the findings and cases that users keep in folders.
package corpus

import (
	"embed"
	"io/fs"
	"path"
	"strings"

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

// Module returns the program.
func (p Program) Module() *mir.Module { return mir.MustParseText(read(p.Name + ".mir")) }

// Twin returns the source of a benchmark's twin in C.
func (p Program) Twin() []byte { return []byte(read("twins/" + path.Base(p.Name) + ".c")) }

func read(name string) string {
	contents, err := files.ReadFile(name)
	if err != nil {
		panic(err) // the files are part of the program
	}
	return string(contents)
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
func MoreBenchmarks() []Program { return programsIn("benchmarks/more") }

// Named returns a built-in program. It panics if there is none of that name.
func Named(name string) Program {
	return Program{name, read(strings.TrimSuffix(name, ".boxcall") + ".out")}
}

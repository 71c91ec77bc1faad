package prepcheck

import (
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen/hakogen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
)

// Compiler is a Hakorune executable. Its field Timeout bounds each run.
type Compiler = compiler.Compiler

// NewCompiler returns the compiler at a path, as the flag --compiler does.
func NewCompiler(path string) (*Compiler, error) { return compiler.New("", path) }

// TestCompiler checks a compiler on random source programs, always the same ones.
// What fails is shrunk, shown, and saved in testdata/findings.
func TestCompiler(t testing.TB, c *Compiler, options ...Option) {
	t.Helper()
	const programs = 200
	Test(t, nil, append([]Option{Programs(programs), func(g *Gate) { g.Compiler = c }}, options...)...)
}

// subjects returns what the gate checks, and the earlier version of that, if any.
func (g *Gate) subjects() (subject, base check.Subject) {
	subject = pipeline.SubjectOf(g.Optimizer)
	if g.Compiler == nil {
		return subject, pipeline.SubjectOf(g.Base)
	}
	if g.BaseCompiler != nil {
		base = append(check.Subject{check.Compiling(g.BaseCompiler)}, subject...)
	}
	return append(check.Subject{check.Compiling(g.Compiler)}, subject...), base
}

// operatorTables are to a compiler's gate what the corpus is to an optimizer's.
func operatorTables() []func() pipeline.Program {
	var programs []func() pipeline.Program
	for _, table := range hakogen.Tables() {
		programs = append(programs, func() pipeline.Program {
			source, m, err := compiler.FromTree(table.File)
			return pipeline.Program{Case: check.Case{Before: m, Source: source}, Name: table.Name, Err: err}
		})
	}
	return programs
}

package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/explain"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
)

// source is text MIR in the making. In a line, $ stands for the % of a value, and | for a line break.
type source struct{ strings.Builder }

var punctuation = strings.NewReplacer("$", "%", "|", "\n")

func (s *source) add(format string, args ...any) {
	s.WriteString(punctuation.Replace(fmt.Sprintf(format, args...)) + "\n")
}

// shapes are the ways in which a module can be large. Each goes on from the
// entry block, where $1 is an array, $2 is 1 and $3 is 0, to about n instructions.
var shapes = []struct {
	name  string
	build func(s *source, n int)
}{
	{"block", func(s *source, n int) {
		s.add("$9 = $1.length()")
		for v := 9; v < 9+3*n/4; v += 3 {
			s.add("$%d = $%d & $2|$1.push($%[1]d)|$%[3]d = $1.get($3)|$%[4]d = $%[3]d + $%[1]d", v+1, v, v+2, v+3)
		}
		s.add("ret $1|}")
	}},
	{"phis", func(s *source, n int) {
		s.add("$10 = copy $1|$4 = $1.length()|branch $4, b1, b2|b1:|jump b2")
		for i := 1; i <= n/3; i++ {
			s.add("b%d:|$%d = phi [$%d, b%d], [$1, b%d]", 2*i, 10+i, 9+i, 2*i-2, 2*i-1)
			s.add("branch $4, b%d, b%d|b%[1]d:|jump b%[2]d", 2*i+1, 2*i+2)
		}
		s.add("b%d:|$%d.push($2)|ret $1|}", n/3*2+2, 10+n/3)
	}},
	{"nest", func(s *source, n int) {
		s.add("jump b1")
		for b := 1; b < n/8*3; b += 3 { // a header, a body that enters the next loop, and a latch
			v, exit, inner := 10*b, b-1, b+3
			if b == 1 {
				exit = n
			}
			if inner >= n/8*3 {
				inner = b + 2
			}
			s.add("b%d:|$%d = phi [$3, b%d], [$%d, b%d]|$%[6]d = $%[2]d < $2", b, v, max(b-2, 0), v+1, b+2, v+2)
			s.add("branch $%d, b%d, b%d|b%[2]d:|$%[4]d = copy $1|$%[4]d.push($%[5]d)|jump b%[6]d", v+2, b+1, exit, v+3, v, inner)
			s.add("b%d:|$%d = $%d + $2|jump b%d", b+2, v+1, v, b)
		}
		s.add("b%d:|ret $1|}", n)
	}},
	{"functions", func(s *source, n int) {
		for i := range n / 6 {
			s.add("call f%d($1)", i)
		}
		s.add("ret $1|}")
		for i := range n / 6 {
			s.add("func f%d($1) {|b0:|$2 = const %[1]d|$1.push($2)|$3 = $1.get($2)|$4 = $3 + $2|ret $4|}", i)
		}
	}},
	{"boxes", func(s *source, n int) { // any of which can be the receiver of any call
		for i := range n / 7 {
			s.add("$%d = new B%d()|$1.push($%[1]d)|$%[3]d = const %[2]d|$%[4]d = $1.get($%[3]d)|$%[4]d.run()", 10+3*i, i, 11+3*i, 12+3*i)
		}
		s.add("ret|}")
		for i := range n / 7 {
			s.add(`func "B%d.run/0"($1) {|b0:|$2 = const %[1]d|ret $2|}`, i)
		}
	}},
}

// largeModules returns a module of each shape, and a generated one, by name.
func largeModules(yield func(string, func(n int) *mir.Module) bool) {
	for _, shape := range shapes {
		if !yield(shape.name, func(n int) *mir.Module {
			var s source
			s.add("func main() {|b0:|$1 = new ArrayBox()|$2 = const 1|$3 = const 0")
			shape.build(&s, n)
			return mir.MustParseText(s.String())
		}) {
			return
		}
	}
	yield("generated", func(n int) *mir.Module { return gen.Generate(gen.Seed(3, 0), gen.Options{Size: n}) })
}

// TestLargeModules takes the bytes allocated as a measure of work that does not vary from run to run.
func TestLargeModules(t *testing.T) {
	checker := check.Checker{
		Subject: pipeline.SubjectOf(aotprep.Optimizer{}), Checks: check.DefaultChecks, Limits: check.DefaultLimits,
		Engine: wasm.New(wasm.Options{Options: native.Options{Tier: native.Quick}}),
	}
	work := func(m *mir.Module) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read, err := mir.Parse(m.JSON())
		if err != nil {
			t.Fatal(err)
		}
		r, err := checker.One(t.Context(), read)
		if err != nil || r.Worst() != nil || r.Inconclusive != "" {
			t.Fatalf("%v, %+v, %s", err, r.Findings, r.Inconclusive)
		}
		explain.Module(read, "")
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, build := range largeModules {
		small, large := work(build(5_000)), work(build(20_000))
		if large > 6*small {
			t.Errorf("%s: four times the module takes %d bytes instead of %d", name, large, small)
		}
	}
}

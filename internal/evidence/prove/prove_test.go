package prove_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

var limits = outcome.Limits{Steps: 100_000, Memory: 1 << 24, Output: 1 << 20}

func differs(before, after *mir.Module, input outcome.Input) bool {
	options := interp.Options{Setup: outcome.Setup{Limits: limits, MakeUp: true}.With(input), KeepArguments: input.Entry != ""}
	expected, _ := interp.Run(context.Background(), before, options)
	actual, _ := interp.Run(context.Background(), after, options)
	return expected.Conclusive() && actual.Conclusive() && !outcome.Equivalent(&expected, &actual) || outcome.Diverged(&expected, &actual)
}

var z3, z3Missing = smt.New([]string{"z3"})

func TestMain(m *testing.M) {
	code := m.Run()
	if z3Missing == nil {
		z3.Close()
	}
	os.Exit(code)
}

// solver returns nil if there is none.
func solver(differs func(outcome.Input) bool) *prove.Help {
	if z3Missing != nil {
		return nil
	}
	return &prove.Help{Solver: z3, Differs: differs, Questions: prove.DefaultQuestions, Resources: prove.DefaultResources}
}

// verdict says how the first function that does not prove by itself ends.
func verdict(t testing.TB, p *prove.Prover, help *prove.Help) (string, prove.Result) {
	worst := "proved"
	for _, name := range p.Changed(t.Context()) {
		result := p.Prove(t.Context(), name)
		if result.Proved {
			continue
		}
		if help == nil {
			return "unknown", result
		}
		result, err := p.Solve(t.Context(), name, *help)
		switch {
		case err != nil:
			t.Fatal(err)
		case result.Input != nil:
			return "refuted", result
		case !result.Proved:
			return "unknown", result
		}
		worst = "solved"
	}
	return worst, prove.Result{}
}

func provesAll(t testing.TB, p *prove.Prover, help *prove.Help) bool {
	got, _ := verdict(t, p, help)
	return got == "proved" || got == "solved"
}

// Each file in testdata starts with its verdict, and for unknown with a part of the reason. A line "waive NAME" may follow.
// A line of the module that starts with - is only in the original, and one with + only in the optimized side.
func TestPairs(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no pairs")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) { testPair(t, string(file.Data)) })
		}
	}
}

func testPair(t *testing.T, text string) {
	first, text, _ := strings.Cut(text, "\n")
	want, reason, _ := strings.Cut(first, ": ")
	var options prove.Options
	var sides [2]string
	for line := range strings.Lines(text) {
		waived, waives := strings.CutPrefix(strings.TrimSpace(line), "waive ")
		for side, marks := range [2]string{"-+", "+-"} {
			if !waives && line[0] != marks[1] {
				sides[side] += strings.TrimPrefix(line, marks[:1])
			}
		}
		if waives {
			options.Waive, _ = interp.ParseDifferences([]string{waived})
		}
	}
	before, after := mir.MustParseText(sides[0]), mir.MustParseText(sides[1])
	help := solver(func(input outcome.Input) bool { return options.Waive == 0 && differs(before, after, input) })
	if help == nil && want != "proved" {
		want, reason = "unknown", ""
	}
	got, result := verdict(t, prove.New(before, after, options), help)
	if got != want || !strings.Contains(result.Reason, reason) {
		t.Errorf("%s: %s\nwant %s", got, result.Reason, first)
	}
}

func optimized(t testing.TB, m *mir.Module) *mir.Module {
	after, err := aotprep.Optimizer{}.Optimize(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

// share counts the changed functions that prove without a solver.
func share(t *testing.T, programs []*mir.Module, optimize func(testing.TB, *mir.Module) *mir.Module, wantPercent int) {
	proved, changed := 0, 0
	for _, m := range programs {
		p := prove.New(m, optimize(t, m), prove.Options{})
		for _, name := range p.Changed(t.Context()) {
			changed++
			if p.Prove(t.Context(), name).Proved {
				proved++
			}
		}
	}
	t.Logf("%d of %d changed functions are proved", proved, changed)
	if changed == 0 || 100*proved < wantPercent*changed {
		t.Errorf("want %d%%", wantPercent)
	}
}

func modulesOf(programs []corpus.Program) []*mir.Module {
	var modules []*mir.Module
	for _, program := range programs {
		modules = append(modules, program.Module())
	}
	return modules
}

func TestBuiltInOptimizer(t *testing.T) {
	t.Run("benchmarks", func(t *testing.T) { share(t, modulesOf(corpus.Benchmarks()), optimized, 100) })
	t.Run("corpus", func(t *testing.T) {
		share(t, modulesOf(slices.Concat(corpus.Programs(), corpus.Benchmarks(), corpus.MoreBenchmarks())), optimized, 95)
	})
	t.Run("generated", func(t *testing.T) {
		var programs []*mir.Module
		for index := range *generated {
			programs = append(programs, gen.Generate(gen.Seed(*seed, index), gen.Options{}))
		}
		share(t, programs, optimized, 90)
		share(t, programs, renumbered, 90)
		share(t, programs, func(t testing.TB, m *mir.Module) *mir.Module { return inlined(optimized(t, m)) }, 50)
	})
}

// renumbered is the built-in optimizer, but leaves no id as it was.
func renumbered(t testing.TB, m *mir.Module) *mir.Module {
	after := optimized(t, m)
	renumber(rand.New(rand.NewPCG(1, 1)), after)
	return after
}

func renumber(r *rand.Rand, m *mir.Module) {
	for _, f := range m.Functions {
		for i, id := range r.Perm(f.NumValues() - 1) {
			f.SetValueID(mir.Value(i+1), int64(id))
		}
		for i, id := range r.Perm(f.NumLabels()) {
			f.SetBlockID(mir.Label(i), int64(id))
		}
	}
}

func TestUnguardedRewriteOfTheBenchmarks(t *testing.T) {
	for _, name := range []string{"matmul", "maplin", "arraymap", "linidx"} {
		before := corpus.Named("benchmarks/" + name).Module()
		after, _ := mutants.Unguarded.Optimize(t.Context(), before)
		got, result := verdict(t, prove.New(before, after, prove.Options{}), nil)
		if got != "proved" || before.Text() == after.Text() {
			t.Errorf("%s: %s: %s", name, got, result.Reason)
		}
	}
}

// longFunction repeats a piece of code, in which {n} is a value of its own, and {-n} one of the piece before.
func longFunction(piece string, instructions int) *mir.Module {
	var text strings.Builder
	text.WriteString("func f(%1, %2) {\nb0:\n%3 = new ArrayBox()\n%19 = const 1\njump b20\nb20:\n")
	for base := 20; base < 20+10*instructions/strings.Count(piece, ";"); base += 10 {
		pairs := []string{";", "\n", "{-1}", fmt.Sprint(base - 1), "{next}", fmt.Sprint(base + 10)}
		for n := range 10 {
			pairs = append(pairs, fmt.Sprintf("{%d}", n), fmt.Sprint(base+n))
		}
		text.WriteString(strings.NewReplacer(pairs...).Replace(piece))
	}
	text.WriteString("ret %3\n}\nfunc g(%1) {\nb0:\nret %1\n}\n")
	return mir.MustParseText(text.String())
}

var longShapes = map[string]string{
	"arithmetic": "%{0} = const 3;%{1} = %{-1} * %{0};%{2} = %{1} ^ %1;%{9} = %{2} + %{0};",
	"untyped":    "%{0} = const 3;%{1} = field_get %1, x;%{2} = %{1} + %2;call print(%{2});%{3} = call g(%{1});%{9} = %{-1} + %{3};",
	"branches":   "%{0} = const 3;%{1} = %{-1} < %1;branch %{1}, b{1}, b{next};b{1}:\ncall print(%{0});jump b{next};b{next}:\n%{9} = %{-1} + %{0};",
	"stores":     "%{0} = const 3;%{1} = %1 & %{-1};%3.set(%{1}, %{0});%{2} = %3.get(%{-1});call print(%{2});%{9} = %{1} + %{0};",
	"loops":      "%{0} = const 1;jump b{1};b{1}:\n%{9} = phi [%{-1}, b{0}], [%{2}, b{1}];%{2} = %{9} + %{0};%3.push(%{2});%{4} = %1 ^ %{-1};%{3} = %{2} < %{4};branch %{3}, b{1}, b{next};b{next}:\n",
}

func TestWorkIsBoundedByTheSize(t *testing.T) {
	for name, piece := range longShapes {
		before := longFunction(piece, 4000)
		after := optimized(t, before)
		p := prove.New(before, after, prove.Options{})
		got, result := verdict(t, p, nil)
		each := p.Work() / int64(before.Size()+after.Size())
		t.Logf("%s: %s, %d steps for each instruction", name, got, each)
		if got != "proved" || each > 300 {
			t.Errorf("%s: %s after %d steps for each instruction: %s", name, got, each, result.Reason)
		}
	}
}

func TestTheEndOfALongFunctionCounts(t *testing.T) {
	for name, piece := range longShapes {
		before := longFunction(piece, 300)
		after := mir.MustParseText(strings.Replace(before.Text(), "ret %3\n", "ret %2\n", 1))
		if provesAll(t, prove.New(before, after, prove.Options{}), nil) {
			t.Errorf("%s: another result is proved", name)
		}
	}
}

func benchmarkPair(b *testing.B, before *mir.Module) {
	after, got := optimized(b, before), ""
	for b.Loop() {
		got, _ = verdict(b, prove.New(before, after, prove.Options{}), nil)
	}
	b.Log(got)
}

func BenchmarkProve(b *testing.B) {
	for _, program := range corpus.Benchmarks() {
		b.Run(filepath.Base(program.Name), func(b *testing.B) { benchmarkPair(b, program.Module()) })
	}
}

func BenchmarkLongFunction(b *testing.B) {
	for name, piece := range longShapes {
		for _, size := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { benchmarkPair(b, longFunction(piece, size)) })
		}
	}
}

package prove_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
)

var generated = flag.Uint64("generated", 100, "how many programs TestBuiltInOptimizer generates")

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

// inlined puts the body of each function that is called by name, and that no box can take over, in place of the call.
func inlined(m *mir.Module) *mir.Module {
	callees, after := m.Clone(), m.Clone()
	symbols := mir.NewSymbols(callees)
	for _, f := range slices.Concat(callees.Functions, after.Functions) {
		ssa.DeleteUnreachable(f)
	}
	for _, f := range after.Functions {
		ssa.Expand(f, mir.NewFlow(f).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			callee := symbols.Callee(in).Function
			if in.Op != mir.OpCall || callee == nil {
				return false
			}
			_, overridable := callee.Overridable()
			if !overridable {
				ssa.Inline(b, callee, in.Dst, in.Args)
			}
			return !overridable
		})
	}
	return after
}

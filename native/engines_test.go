package native_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

var engines = map[string]outcome.Engine{
	"interp":       interp.Engine{},
	"wasm":         wasm.New(wasm.Options{}),
	"wasm quick":   wasm.New(wasm.Options{Options: native.Options{Tier: native.Quick}}),
	"wasm general": wasm.New(wasm.Options{Options: native.Options{Tier: native.General, FirstCollection: 64}}),
	"wasm frugal":  wasm.New(wasm.Options{Options: native.Options{Tier: native.Frugal, FirstCollection: 64}}),
	"cc":           cc.Engine{},
}

func optimized(t *testing.T, m *mir.Module) *mir.Module {
	t.Helper()
	m, err := aotprep.Optimizer{Validate: true}.Optimize(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func answer(o outcome.Outcome) string {
	if !o.Conclusive() {
		return o.Ending()
	}
	return fmt.Sprintf("%sexit=%d\n", o.Output, o.ExitCode())
}

func TestCorpus(t *testing.T) {
	programs := corpus.Programs()
	var jobs []outcome.Job
	for _, program := range programs {
		jobs = append(jobs, outcome.Job{Module: program.Module()}, outcome.Job{Module: optimized(t, program.Module())})
	}
	for name, engine := range engines {
		for i, ended := range engine.Run(t.Context(), jobs...) {
			program := programs[i/2]
			if answer(ended) != program.Answer {
				t.Errorf("%s on %s, optimized %v: got %q, want %q", program.Name, name, i%2 == 1, answer(ended), program.Answer)
			}
		}
	}
}

func TestBenchmarksNeverGiveUp(t *testing.T) {
	for _, program := range append(corpus.Benchmarks(), corpus.MoreBenchmarks()...) {
		result := wasm.New(wasm.Options{}).Measure(t.Context(), outcome.Job{Module: optimized(t, program.Module())})[0]
		if answer(result.Outcome) != program.Answer || result.GaveUp {
			t.Errorf("%s: got %q, gave up %v", program.Name, answer(result.Outcome), result.GaveUp)
		}
	}
}

func agree(t *testing.T, engine outcome.Engine, options gen.Options, programs uint64) {
	t.Helper()
	var jobs []outcome.Job
	for index := range programs {
		jobs = append(jobs, outcome.Job{Module: optimized(t, gen.Generate(gen.Seed(7, index), options))})
	}
	want := interp.Engine{}.Run(t.Context(), jobs...)
	for i, got := range engine.Run(t.Context(), jobs...) {
		if !sameRun(&want[i], &got) {
			t.Errorf("program %d differs %s\n%s\nwant %s", i, outcome.FirstDifference(&want[i], &got), got.Where(), want[i].Where())
		}
	}
}

func TestSpeculativeCodeWithFrequentCollections(t *testing.T) {
	options := gen.Options{Without: gen.Edges | gen.Traps, With: gen.Kernels}
	agree(t, wasm.New(wasm.Options{Options: oftenCollecting}), options, 300)
}

func TestQuickCodeTracesGeneratedPrograms(t *testing.T) {
	agree(t, engines["wasm quick"], gen.Options{With: gen.Traps}, 150)
}

func TestHugeFunctions(t *testing.T) {
	for _, engine := range engines {
		agree(t, engine, gen.Options{Size: 6000}, 2)
	}
}

// deepCalls recurses 1,000 deep with that many values live across the call, far more than a thread's stack holds.
func deepCalls(live int) *mir.Module {
	var reads, sums strings.Builder
	for i := range live {
		fmt.Fprintf(&reads, "%%%d = %%2.get(%%3)\n", 10+i)
		fmt.Fprintf(&sums, "%%%d = %%%d + %%%d\n", 11+live+i, 10+live+i, 10+i)
	}
	return mir.MustParseText(fmt.Sprintf(`func main() {
b0:
  %%1 = const 1000
  %%2 = new ArrayBox()
  %%2.push(%%1)
  call print(%%1)
  %%3 = call descend(%%1, %%2)
  call print(%%3)
  ret
}
func descend(%%1, %%2) {
b0:
  %%3 = const 0
  branch %%1, b2, b1
b1:
  ret %%3
b2:
  %%2.set(%%3, %%1)
  %s%%4 = const 1
  %%5 = %%1 - %%4
  %%%d = call descend(%%5, %%2)
  %sret %%%d
}`, &reads, 10+live, &sums, 10+2*live))
}

func TestDeepCallsOfALargeFunction(t *testing.T) {
	if native.IsHuge(deepCalls(900)) {
		t.Fatal("a huge function keeps its values off the stack, so one case must be smaller")
	}
	t.Setenv("CFLAGS", "-O0")
	for live, want := range map[int]string{900: "1000\n450450000\nexit=0\n", 1200: "1000\n600600000\nexit=0\n"} {
		for name, engine := range engines {
			got := answer(engine.Run(t.Context(), outcome.Job{Module: deepCalls(live)})[0])
			if got != want {
				t.Errorf("%d values on %s: %q", live, name, got)
			}
		}
	}
}

func TestCHasNoUndefinedBehaviour(t *testing.T) {
	t.Setenv("CFLAGS", "-O0 -fsanitize=undefined,address -fno-sanitize-recover=all")
	agree(t, cc.Engine{Options: oftenCollecting}, gen.Options{With: gen.Helpers}, 16)
}

// loop returns a program that runs body for ever, with %2 a string that it carries on as %3.
func loop(body string) *mir.Module {
	return mir.MustParseText("func main() {\nb0:\n%1 = const \"some text\"\n%9 = new ArrayBox()\njump b1\nb1:\n%2 = phi [%1, b0], [%3, b1]\n" +
		strings.ReplaceAll(body, "|", "\n") + "\njump b1\n}")
}

func TestLimits(t *testing.T) {
	limits := outcome.Limits{Steps: 20_000_000, Memory: 1 << 20, Output: 1 << 10}
	for body, want := range map[string]outcome.End{
		"%3 = copy %2":                            outcome.StepLimit,
		"%3 = %1 + %1":                            outcome.StepLimit, // garbage does not count as memory
		"%3 = %2 + %2|%9.indexOf(%3)":             outcome.MemoryLimit,
		"%3 = copy %2|%9.push(%2)":                outcome.MemoryLimit,
		"%3 = copy %2|call print(%2)":             outcome.OutputLimit,
		`%3 = unsupported {"op":"await"}`:         outcome.Unsupported,
		"%3 = extern nyash.nothing.like_this(%2)": outcome.Unsupported,
	} {
		for name, engine := range engines {
			got := engine.Run(t.Context(), outcome.Job{Module: loop(body), Setup: outcome.Setup{Limits: limits}})[0]
			if got.End != want {
				t.Errorf("%s on %s %s", body, name, got.Ending())
			}
		}
	}
}

func TestRuntimeConstantsMatch(t *testing.T) {
	if rt.TagInt != mir.TypeInt || rt.TagString != mir.TypeString || rt.TagBox != mir.TypeBox || rt.TagWeak != mir.TypeWeak ||
		rt.EndReturned != outcome.Returned || rt.EndUnsupported != outcome.Unsupported {
		t.Error("the runtime numbers tags or ends differently")
	}
}

// withManyVersions gives each method that m calls to so many other boxes that its calls share one dispatch.
func withManyVersions(m *mir.Module) *mir.Module {
	seen := map[mir.Signature]bool{}
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op != mir.OpMethod || seen[in.Signature()] {
				continue
			}
			seen[in.Signature()] = true
			for i := range typeflow.MostVersions + 1 {
				b := mir.NewFunction(mir.MethodFunction(fmt.Sprint("Other", i), in.Name, len(in.Args)-1), len(in.Args))
				b.Ret(mir.NoValue)
				m.Functions = append(m.Functions, b.Func)
			}
		}
	}
	return m
}

func TestMethodsThatManyBoxesHave(t *testing.T) {
	var originals, jobs []outcome.Job
	for index := range uint64(60) {
		m := withManyVersions(gen.Generate(gen.Seed(7, index), gen.Options{With: gen.Boxes}))
		originals, jobs = append(originals, outcome.Job{Module: m}), append(jobs, outcome.Job{Module: optimized(t, m)})
	}
	want := interp.Engine{}.Run(t.Context(), originals...)
	for _, name := range []string{"interp", "wasm", "wasm quick"} {
		for i, got := range engines[name].Run(t.Context(), jobs...) {
			if !outcome.Equivalent(&want[i], &got) {
				t.Errorf("program %d on %s differs %s", i, name, outcome.FirstDifference(&want[i], &got))
			}
		}
	}
}

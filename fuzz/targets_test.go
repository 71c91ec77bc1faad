package fuzz_test

import (
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

func engine(tier native.Tier) outcome.Engine {
	return wasm.New(wasm.Options{Options: native.Options{Tier: tier, FirstCollection: 256}, Watchdog: true})
}

var quick, general, fast = engine(native.Quick), engine(native.General), engine(native.Fast)

func target(optimizer check.Optimizer, checks check.Checks) fuzz.Target {
	return fuzz.Target{Checker: check.Checker{Subject: pipeline.SubjectOf(optimizer), Checks: checks, Engine: quick, Limits: fuzz.Limits}}
}

func FuzzEquivalence(f *testing.F) { target(aotprep.Optimizer{}, check.Equiv).Fuzz(f) }

func FuzzCompleteness(f *testing.F) { target(aotprep.Optimizer{}, check.Hot).Fuzz(f) }

// engineTargets covers each tier, on programs as they are and as the optimizer leaves them.
func engineTargets() []fuzz.Target {
	var targets []fuzz.Target
	for _, optimizer := range []check.Optimizer{nil, aotprep.Optimizer{}} {
		for _, e := range []outcome.Engine{quick, general, fast} {
			t := target(optimizer, check.Equiv)
			t.Checker.Engine, t.Generator.With = e, gen.Helpers|gen.Checked|gen.Names
			if optimizer == nil {
				t.Flags = "--passes ''"
			}
			targets = append(targets, t)
		}
	}
	return targets
}

func FuzzEngines(f *testing.F) {
	fuzz.SkipMinimizing(f)
	targets := engineTargets()
	for i, seed := range fuzz.Seeds() {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		err := targets[int(which)%len(targets)].Try(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
	})
}

// mutate changes an operand, operator, constant, name or target, and keeps the change if the module stays valid.
func mutate(m *mir.Module, source gen.Source) *mir.Module {
	changed := m.Clone()
	f := changed.Functions[source.Intn(len(changed.Functions))]
	entry, _ := changed.Entry("")
	if source.Intn(4) > 0 {
		f = entry
	}
	block := f.Blocks[source.Intn(len(f.Blocks))]
	in := block.Instrs[source.Intn(len(block.Instrs))]
	names := []string{"get", "set", "push", "pop", "has", "delete", "length", "keys", "values", "indexOf", "toString", "substring", "clear", "birth"}
	constants := []mir.Const{{}, mir.Int(-1), mir.Int(0), mir.Int(9), mir.Int(1 << 62), mir.Int(-1 << 63), mir.Bool(true), mir.Float(0.5), mir.String("1"), mir.String("a long, wide é")}
	switch other := source.Intn(2) == 0; {
	case in.Op == mir.OpConst:
		in.Const = constants[source.Intn(len(constants))]
	case in.Op == mir.OpNewBox:
		in.Name = []string{mir.ArrayBox, mir.MapBox, mir.StringBox, "Stack"}[source.Intn(4)]
	case other && (in.Op == mir.OpBinop || in.Op == mir.OpCompare):
		in.Operator = mir.Add + mir.Operator(source.Intn(int(mir.Ge)))
		in.Op = in.Operator.Op()
	case other && in.Op == mir.OpMethod && source.Intn(2) == 0:
		in.Op, in.ByCallee, in.Name = mir.OpCall, false, mir.Helpers[source.Intn(len(mir.Helpers))].Name
	case other && in.Op == mir.OpMethod:
		in.Name = names[source.Intn(len(names))]
	case other && len(in.Labels) > 0:
		in.Labels[source.Intn(len(in.Labels))] = f.Blocks[source.Intn(len(f.Blocks))].Label
	case len(in.Args) > 0:
		in.Args[source.Intn(len(in.Args))] = mir.Value(1 + source.Intn(f.NumValues()-1))
	}
	if mir.Validate(changed) != nil {
		return m
	}
	return changed
}

func FuzzMutatedModules(f *testing.F) {
	fuzz.SkipMinimizing(f)
	programs, targets := corpus.Programs(), engineTargets()
	for i := range programs {
		f.Add(uint8(i), uint8(i), uint64(i))
	}
	f.Fuzz(func(t *testing.T, program, which uint8, seed uint64) {
		m, source := programs[int(program)%len(programs)].Module(), gen.Seed(seed, 0)
		for range 1 + source.Intn(8) {
			m = mutate(m, source)
		}
		target := targets[int(which)%len(targets)]
		target.Checker.Limits.Steps = 200_000
		if target.Checker.Subject != nil {
			target.Checker.Checks |= check.Hot
		}
		err := target.Check(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
	})
}

// fuzzReader holds that what a reader accepts is written in both forms without loss, and can be optimized.
func fuzzReader(f *testing.F, write func(*mir.Module) []byte, read func([]byte) (*mir.Module, error)) {
	fuzz.SkipMinimizing(f)
	for _, program := range corpus.Programs() {
		m := program.Module()
		if m.Size() < 40 {
			f.Add(write(m))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := read(data)
		if err != nil || len(m.Functions) == 0 {
			return
		}
		err = mir.CheckShape(m)
		if err != nil {
			t.Fatal(err)
		}
		for _, written := range [][]byte{m.JSON(), []byte(m.Text())} {
			again, err := mir.Parse(written)
			if err != nil || again.Text() != m.Text() {
				t.Fatalf("%v after writing\n%s", err, written)
			}
		}
		if mir.Validate(m) != nil {
			return
		}
		optimized, err := aotprep.Optimizer{Validate: true}.Optimize(t.Context(), m)
		if err == nil {
			_, err = mir.ParseJSON(optimized.JSON())
		}
		if err != nil {
			t.Fatalf("%v after optimizing\n%s", err, m.Text())
		}
	})
}

func FuzzReadJSON(f *testing.F) {
	for _, name := range []string{"hints", "spellings"} {
		sample, _ := corpus.ReadText("../mir/testdata/" + name + ".json")
		f.Add(sample)
	}
	fuzzReader(f, (*mir.Module).JSON, mir.ParseJSON)
}

func FuzzParseText(f *testing.F) {
	fuzzReader(f, func(m *mir.Module) []byte { return []byte(m.Text()) }, func(data []byte) (*mir.Module, error) { return mir.ParseText(string(data)) })
}

func TestTargetsFailOnWrongPasses(t *testing.T) {
	for name, checks := range map[string]check.Checks{"add-commutes": check.Equiv, "hakorune-through-copies": check.Hot} {
		wrong, _ := mutants.Named(name)
		failing := target(wrong[0], checks)
		failing.Out = t.TempDir()
		var err error
		for _, seed := range fuzz.Seeds() {
			err = failing.Try(t.Context(), seed)
			if err != nil {
				break
			}
		}
		if err == nil || !strings.Contains(err.Error(), "func main() {") || !strings.Contains(err.Error(), "to reproduce: prepcheck check") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

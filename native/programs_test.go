package native_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

var (
	general     = native.Options{Tier: native.General, FirstCollection: 64}
	engineNames = slices.Sorted(maps.Keys(engines))
	someInputs  = outcome.Setup{Args: outcome.CommandLine("--report", "two words"), Env: map[string]string{"NAME": "a=b"}}
)

func testPrograms(t *testing.T) map[string]*mir.Module {
	t.Helper()
	programs := map[string]*mir.Module{}
	paths, _ := filepath.Glob("testdata/*.mir")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		programs[filepath.Base(path)] = mir.MustParseText(string(text))
	}
	return programs
}

func TestPrograms(t *testing.T) {
	t.Setenv("CFLAGS", "-O1")
	var jobs []outcome.Job
	for _, m := range testPrograms(t) {
		jobs = append(jobs, outcome.Job{Module: m, Setup: someInputs})
	}
	holdToInterpreter(t, jobs, engineNames...)
}

func TestBuiltExecutable(t *testing.T) {
	t.Setenv("CFLAGS", "-O0")
	for _, name := range []string{"rerun.mir", "names.mir"} {
		m, path := testPrograms(t)[name], filepath.Join(t.TempDir(), "program")
		err := cc.Engine{}.Build(t.Context(), path, outcome.Job{Module: m})
		if err != nil {
			t.Fatal(err)
		}
		var stdout, stderr bytes.Buffer
		process := exec.Command(path, "--report", "two words")
		process.Env, process.Stdout, process.Stderr = []string{"NAME=a=b"}, &stdout, &stderr
		_ = process.Run() // its exit code is checked below
		want, _ := interp.Run(t.Context(), m, interp.Options{Setup: someInputs})
		saysAll := strings.HasPrefix(stderr.String(), string(want.Errors)) && strings.HasSuffix(stderr.String(), want.Where()+"\n")
		if stdout.String() != string(want.Output) || !saysAll || process.ProcessState.ExitCode() != want.ExitCode() {
			t.Errorf("%s: %s after %q and %q, want %s", name, process.ProcessState, &stdout, &stderr, describe(&want))
		}
	}
}

func TestCompileOnceAndRunMany(t *testing.T) {
	m := mir.MustParseText("func main(%1) {\nb0:\n%2 = const \"END\"\n%3 = extern env.get(%2)\n%4 = %1.toUpper()\n%5 = %4 + %3\nret %5\n}")
	text := func(s string) []outcome.Value { return []outcome.Value{{Const: mir.String(s)}} }
	program, err := wasm.New(wasm.Options{}).Compile(outcome.Job{Module: m, Setup: outcome.Setup{Args: text("")}})
	if err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for i := range 4 {
		runs.Add(1)
		go func() {
			defer runs.Done()
			got := program.Run(t.Context(), outcome.Setup{Args: text(strings.Repeat("ab", i<<20)), Env: map[string]string{"END": fmt.Sprint(i)}})
			if got.Value.Text != strings.Repeat("AB", i<<20)+fmt.Sprint(i) {
				t.Errorf("run %d %s", i, got.Ending())
			}
		}()
	}
	runs.Wait()
	for want, setup := range map[outcome.End]outcome.Setup{
		outcome.Trapped:     {Args: text("a")},
		outcome.StepLimit:   {Args: text(strings.Repeat("a", 1<<20)), Limits: outcome.Limits{Steps: 100}},
		outcome.Unavailable: {Args: outcome.CommandLine("a")},
	} {
		got := program.Run(t.Context(), setup)
		if got.End != want {
			t.Errorf("want the end %d, but it %s", want, got.Ending())
		}
	}
}

// Each mutator runs in a loop whose length and first element speculation would like to read only once.
func TestSpeculationSeesEveryMutator(t *testing.T) {
	var jobs []outcome.Job
	for _, mutation := range []string{
		"%1.insert(%3, %11)", "%1.remove(%3)", "%1.clear()|%1.push(%11)", "%1.sort()", "%1.reverse()", "%1.push(%1, %11)",
		"extern nyash.array.slot_pop_h(%1)", "extern nyash.array.slot_remove_hi(%1, %3)", "extern nyash.array.slot_insert_hih(%1, %3, %11)",
		"extern nyash.runtime_data.set_hhh(%1, %3, %11)", "extern nyash.runtime_data.push_hh(%1, %11)", "extern nyash.array.push_h(%1, %11, %11)",
		"%2.clear()", "extern nyash.map.clear_h(%2)", `field_set %2, %11, "35"`, "extern nyash.runtime_data.set_hhh(%2, %7, %11)",
		"call Base.change/1(%8, %1)", "%8.change(%1)",
	} {
		jobs = append(jobs, outcome.Job{Module: mir.MustParseText(strings.ReplaceAll(`func main() {
b0:
  %1 = new ArrayBox()|%2 = new MapBox()|%8 = new Derived()
  %3 = const 0|%4 = const 1|%5 = const 3|%7 = const 35
  %1.push(%7)|%1.push(%5)|%1.push(%4)|%1.push(%4)|%1.push(%3)
  jump b1
b1:
  %11 = phi [%3, b0], [%12, b2]
  %13 = %11 < %5
  branch %13, b2, b3
b2:
  extern nyash.map.set_h(%2, %11, %7)
  %14 = extern nyash.array.len_h(%1)
  %15 = extern nyash.array.get_h(%1, %3)
  %16 = %14 * %15
  call print(%16)
  `+mutation+`
  %12 = %11 + %4
  jump b1
b3:
  ret %2
}
func Base.change/1(%1, %2) {
b0:
  ret
}
func Derived.change/1(%1, %2) {
b0:
  %2.pop()
  ret
}`, "|", "\n"))})
	}
	holdToInterpreter(t, jobs, "wasm")
}

func TestManyCallsThroughAValue(t *testing.T) {
	callee, b := mir.NewFunction("f", 1), mir.NewFunction("main", 0)
	callee.Ret(callee.Apply(mir.Add, callee.Func.Params[0], callee.Int(1)))
	name, sum := b.Method("trim", b.Const(mir.String(" f"))), b.Int(0)
	for range 1250 {
		sum = b.Define(mir.OpCallValue, "", name, sum).Dst
	}
	b.Ret(sum)
	holdToInterpreter(t, []outcome.Job{{Module: &mir.Module{Functions: []*mir.Function{b.Func, callee.Func}}}}, "wasm", "wasm quick")
}

func TestCallsCostNothingForOmittedArguments(t *testing.T) {
	const params, calls = 1100, 1200
	callee, b := mir.NewFunction("f", params), mir.NewFunction("main", 0)
	callee.Print(callee.Func.Params[0])
	callee.Ret(callee.Func.Params[params-1])
	b.Print(b.Call("f", slices.Repeat([]mir.Value{b.Int(7)}, params)...))
	for range calls {
		b.Call("f")
	}
	b.Ret(b.Call("f", b.Const(mir.String("a long string"))))
	job := outcome.Job{Module: &mir.Module{Functions: []*mir.Function{b.Func, callee.Func}}}
	program, err := native.NewUnit(native.Options{}).Lower(job, native.Fast)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, f := range lir.Reachable(func(f *lir.Func) bool { return !f.Host }, program.Start) {
		lir.Walk(f.Body, func(s *lir.Stmt) { size += 1 + len(s.Args) })
	}
	if size > 20*(params+calls) {
		t.Fatalf("the code has %d statements and arguments", size)
	}
	holdToInterpreter(t, []outcome.Job{job}, "wasm", "cc")
}

package check_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/wasm"
)

var engine = wasm.New(wasm.Options{})

func run(t *testing.T, c check.Checker, before, after *mir.Module) *check.Result {
	t.Helper()
	c.Engine, c.Limits = engine, fuzz.Limits
	results, err := c.Check(t.Context(), check.Case{Before: before, After: after})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func verdict(r *check.Result) string {
	switch {
	case r.Worst() != nil:
		return string(r.Worst().Kind)
	case r.Inconclusive != "":
		return "inconclusive"
	}
	return "pass"
}

func pair(t *testing.T, stem string) (before, after *mir.Module) {
	t.Helper()
	read := func(path string) *mir.Module {
		text, err := corpus.ReadText(path)
		if err != nil {
			t.Fatal(err)
		}
		return mir.MustParseText(string(text))
	}
	return read(stem + ".before.mir"), read(stem + ".after.mir")
}

// The pairs are programs before and after Hakorune's own passes.
func TestPairs(t *testing.T) {
	for folder, want := range map[string]string{"same": "pass", "differs": "mismatch", "invalid": "invalid"} {
		paths, _ := filepath.Glob("testdata/pairs/" + folder + "/*.before.mir")
		if len(paths) == 0 {
			t.Errorf("no pairs in %s", folder)
		}
		for _, path := range paths {
			before, after := pair(t, strings.TrimSuffix(path, ".before.mir"))
			got := verdict(run(t, check.Checker{Checks: check.Equiv}, before, after))
			if got != want {
				t.Errorf("%s: %s", path, got)
			}
		}
	}
}

func TestPhiChainHasSixMisses(t *testing.T) {
	m := corpus.Named("programs/matmul_phi_chain").Module()
	var boxes []int64
	for _, site := range run(t, check.Checker{Checks: check.Hot}, m, m).Find(check.Missed).Sites {
		boxes = append(boxes, site.Box)
	}
	want := []int64{71, 73, 11, 13, 15, 105}
	if !slices.Equal(boxes, want) {
		t.Errorf("missed %v, want %v", boxes, want)
	}
}

func TestPuttingOneCallBackIsThatMiss(t *testing.T) {
	methods := map[mir.Access]string{mir.ArrayGet: "get", mir.ArraySet: "set", mir.ArrayPush: "push"}
	for _, name := range []string{"linidx", "matmul", "sieve", "swap_buffers"} {
		before, after := pair(t, "testdata/pairs/same/"+name)
		got := verdict(run(t, check.Checker{Checks: check.Hot}, before, after))
		if got != "pass" {
			t.Errorf("%s: %s", name, got)
		}
		f, tried := after.Function("main"), 0
		flow := mir.NewFlow(f)
		for block, in := range f.Instrs() {
			helper := mir.HelperNamed(in.Name)
			if helper == nil || flow.Loops().Depth(flow.Node(block.Label)) == 0 {
				continue
			}
			was := *in
			*in, tried = mir.Instr{Op: mir.OpMethod, Dst: in.Dst, Name: methods[helper.Access], Args: in.Args}, tried+1
			missed := run(t, check.Checker{Checks: check.Hot}, before, after).Find(check.Missed)
			if missed == nil || len(missed.Sites) != 1 || missed.Sites[0].Box != f.ValueID(in.Args[0]) || missed.Sites[0].Block != f.BlockID(block.Label) {
				t.Errorf("%s: %s is reported as %+v", name, f.InstrText(in), missed)
			}
			*in = was
		}
		if tried == 0 {
			t.Errorf("%s has no helper call in a loop", name)
		}
	}
}

func program(body string) *mir.Module {
	return mir.MustParseText("func main() {\nb0:\n%1 = const 1\n%0 = const 0\n" + strings.ReplaceAll(body, "|", "\n") + "\n}")
}

func TestVerdicts(t *testing.T) {
	const (
		endless = "jump b1|b1:|jump b1"
		await   = `unsupported {"op":"await"}|ret`
		busy    = "%9 = const 50000|jump b1|b1:|%2 = phi [%0, b0], [%3, b1]|%3 = %2 + %1|%4 = %3 < %9|branch %4, b1, b2|b2:|ret"
	)
	for _, c := range [][3]string{
		{"ret %1", "%2 = const true|ret %2", "mismatch"},
		{"%2 = %1 / %0|ret", "ret", "mismatch"},
		{"call print(%1)|%2 = %1 / %0|ret", "%2 = %1 / %0|call print(%1)|ret", "mismatch"},
		{"%2 = %1 / %0|ret", "%1.nothing()|ret", "pass"},
		{"%2 = new ArrayBox()|%2.push(%1)|ret %2", "%2 = new ArrayBox()|%2.push(%0)|ret %2", "mismatch"},
		{"ret", endless, "hang"},
		{"ret", "jump b1|b1:|call print(%1)|jump b1", "hang"},
		{"ret", busy, "slow"},
		{busy, "ret", "pass"},
		{endless, endless, "inconclusive"},
		{endless, "ret", "inconclusive"},
		{"ret", await, "inconclusive"},
		{await, await, "inconclusive"},
		{"call print(%1)|" + await, "call print(%0)|" + await, "mismatch"},
		{"ret|b1:|" + await, "ret", "pass"},
		{"ret", "ret %7", "invalid"},
	} {
		checker := check.Checker{Checks: check.Equiv | check.Perf, Meter: meter}
		got := verdict(run(t, checker, program(c[0]), program(c[1])))
		if got != c[2] {
			t.Errorf("%s against %s: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestHidingTheReceiverIsStillAMiss(t *testing.T) {
	loop := func(receiver string) *mir.Module {
		return program("%2 = new ArrayBox()|%3 = " + receiver + "|jump b1|b1:|%3.push(%1)|branch %0, b1, b2|b2:|ret")
	}
	plain, cast := loop("copy %2"), loop("cast %2, ArrayBox")
	hidden, already := run(t, check.Checker{Checks: check.Hot}, plain, cast), run(t, check.Checker{Checks: check.Hot}, cast, cast)
	if verdict(hidden) != "missed" || verdict(already) != "pass" {
		t.Errorf("hidden by the optimizer: %s; ineligible from the start: %s", verdict(hidden), verdict(already))
	}
}

var meter = fuzz.NewMeter()

type broken func() (*mir.Module, error)

func (b broken) Optimize(context.Context, *mir.Module) (*mir.Module, error) { return b() }

func TestBrokenOptimizersCrash(t *testing.T) {
	for _, optimizer := range []broken{
		func() (*mir.Module, error) { panic("oh no") },
		func() (*mir.Module, error) { return nil, errors.New("oh no") },
		func() (*mir.Module, error) { return nil, nil },
	} {
		got := verdict(run(t, check.Checker{Subject: pipeline.SubjectOf(optimizer), Checks: check.Hot}, program("ret"), nil))
		if got != "crash" {
			t.Errorf("got %s", got)
		}
	}
}

func TestEachWaiverAllowsOnlyItsDifference(t *testing.T) {
	for name, difference := range map[string]interp.Differences{
		"map-get-unguarded": interp.MapGetAbsent, "has-gives-int": interp.HasResult, "push-gives-length": interp.StoreResult,
		"push-needs-int": interp.ValueType, "key-needs-int": interp.KeyType, "guard-off-by-one": interp.ArrayGetAbsent,
	} {
		bugs, _ := mutants.Named(name)
		witness, _ := bugs[0].Witness()
		for waive, want := range map[interp.Differences]string{difference: "pass", interp.AllDifferences &^ difference: "mismatch"} {
			r := run(t, check.Checker{Subject: pipeline.SubjectOf(bugs[0]), Checks: check.Equiv, Waive: waive}, witness, nil)
			if verdict(r) != want || want == "mismatch" && r.Waivable(t.Context()) != difference {
				t.Errorf("%s, waiving %v: %s", name, waive.Names(), verdict(r))
			}
		}
	}
}

func TestAColdCallThatMovesToAHotOnesBlockIsNoMiss(t *testing.T) {
	const before = `func main() {
b0:
  %0 = const 0
  %1 = const 1
  %2 = new MapBox()
  %3 = call same(%2)
  jump b1
b1:
  %4 = phi [%1, b0], [%0, b2]
  %2.set(%0, %1)
  jump b2
b2:
  %3.set(%0, %1)
  branch %4, b1, b3
b3:
  ret
}

func same(%0) {
b0:
  ret %0
}`
	after := strings.NewReplacer("%2.set(", "extern nyash.map.set_h(%2, ", "  jump b2\nb2:\n", "", "[%0, b2]", "[%0, b1]").Replace(before)
	got := verdict(run(t, check.Checker{Checks: check.Hot}, mir.MustParseText(before), mir.MustParseText(after)))
	if got != "pass" {
		t.Error(got)
	}
}

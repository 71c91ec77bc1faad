package typeflow_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// tally counts the values that runs have defined, and those of which the facts said something exact.
type tally struct{ seen, ofOneType, bounded int }

// contradiction runs a module, and describes the first value that the facts had ruled out.
func (count *tally) contradiction(t *testing.T, m *mir.Module) string {
	analysis := typeflow.Analyze(m, typeflow.Options{StopsAtUnsupported: true})
	ranges := make([]typeflow.Ranges, len(analysis.Functions))
	for i, f := range analysis.Functions {
		ranges[i] = f.Ranges()
	}
	found := ""
	knowsCalls := slices.ContainsFunc(analysis.Functions, func(f *typeflow.Function) bool { return f.Called }) // or else it has met a call that could go anywhere
	observe := func(function int, v mir.Value, c mir.Const) {
		f, bounds := analysis.Functions[function], ranges[function].Of(v)
		inRange := c.Type != mir.TypeInt || bounds.Min <= c.Bits && c.Bits <= bounds.Max
		if found == "" && (knowsCalls && !f.Called || !f.Types(v).Has(c.Type.Set()) || !inRange) {
			found = fmt.Sprintf("%s (called: %v) has the %s %v in value %d, outside %v and %v", f.Func.Name, f.Called, c.Type, c, v, f.Types(v), bounds)
		}
		count.seen++
		if f.Types(v) == c.Type.Set() {
			count.ofOneType++
		}
		if !bounds.Unbounded() {
			count.bounded++
		}
	}
	interp.Run(t.Context(), m, interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 100_000}}, Observe: observe})
	return found
}

func TestFactsHoldInRunsOfGeneratedPrograms(t *testing.T) {
	var count tally
	for index := range uint64(400) {
		generated := gen.Generate(gen.Seed(11, index), gen.Options{})
		optimized, err := aotprep.Optimizer{}.Optimize(t.Context(), generated)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range []*mir.Module{generated, optimized} {
			wrong := count.contradiction(t, m)
			if wrong != "" {
				t.Fatalf("program %d: %s\n%s", index, wrong, m.Text())
			}
		}
	}
	// Facts that allow anything would hold too.
	if 2*count.ofOneType < count.seen || 10*count.bounded <= count.seen {
		t.Errorf("the facts say too little: %+v", count)
	}
}

func TestWhatAFunctionIsKnownToReturn(t *testing.T) {
	analysis := typeflow.Analyze(mir.MustParseText(`func main() {
b0:
  %1 = new Cat()
  %2 = new Dog()
  %3 = const 7
  %4 = const "Rex"
  field_set %1, %3, "name"
  field_set %2, %4, "name"
  %5 = new ArrayBox()
  %5.push(%1)
  %5.push(%2)
  %6 = %5.pop()
  %6.name()
  call cycle(%5, %3)
  ret
}
func Cat.name/0(%1) {
b0:
  %2 = field_get %1, "name"
  ret %2
}
func Dog.name/0(%1) {
b0:
  ret %1
}
func cycle(%1, %2) {
b0:
  jump b1
b1:
  %3 = phi [%1, b0], [%4, b2]
  jump b2
b2:
  %4 = phi [%3, b1], [%4, b3]
  branch %2, b1, b3
b3:
  branch %2, b2, b4
b4:
  ret %4
}
func uncalled(%1) {
b0:
  ret %1
}`), typeflow.Options{})
	for function, want := range map[string]mir.TypeSet{
		"Cat.name/0": mir.Ints | mir.Nulls, // never a Dog's name
		"Dog.name/0": mir.Boxes,            // never the null of an empty array
		"cycle":      mir.Arrays,
		"uncalled":   mir.AnyType,
	} {
		got := analysis.Named(function).Result.Types
		if got != want {
			t.Errorf("%s returns %v, want %v", function, got, want)
		}
	}
}

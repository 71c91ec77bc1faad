package setting_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// The tests look at the get.
const loop = `func main() {
b0:
  %0 = const 0
  %1 = const 1
  %2 = const 3
  %3 = new ArrayBox()
  %3.push(%2)
  %3.push(%2)
  %10 = new MapBox()
  %10.set(%0, %2)
  jump b1
b1:
  %4 = phi [%0, b0], [%6, b1]
  %8 = %4 & %1
  %5 = %3.get(%8)
  call print(%5)
  %6 = %4 + %1
  %7 = %6 < %2
  branch %7, b1, b2
b2:
  ret
}`

func study(t *testing.T, text string) (*setting.Program, *mir.Instr) {
	t.Helper()
	m := mir.MustParseText(text)
	for _, in := range m.Main().Instrs() {
		if in.Name == "get" {
			return setting.New(t.Context(), m, outcome.Setup{Limits: outcome.Limits{Steps: 1000}}), in
		}
	}
	t.Fatal("there is no get")
	return nil, nil
}

func hashes(t *testing.T, text string, aspect setting.Aspect) (all []uint64) {
	t.Helper()
	program, site := study(t, text)
	for _, pattern := range program.Patterns(site, aspect) {
		all = append(all, pattern.Hash)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestAChangeShowsInItsAspect(t *testing.T) {
	const afterLoad, elsewhere = "  call print(%5)\n", "  %9 = new ArrayBox()\n  %9.set(%0, %4)\n"
	for _, c := range []struct {
		about, old, new string
		aspect          setting.Aspect
		shows           bool
	}{
		{"another operand", "get(%8)", "get(%4)", setting.Operands, true},
		{"an operand's operand", "%4 & %1", "%4 & %2", setting.Operands, false},
		{"an operand's operand", "%4 & %1", "%4 & %2", setting.Sources, true},
		{"a constant at an edge", "%2 = const 3", "%2 = const -1", setting.Constants, true},
		{"another test", "%6 < %2", "%6 <= %2", setting.Guards, true},
		{"a use after the loop", "  ret\n", "  ret %5\n", setting.Uses, true},
		{"an index that stays the same", "%4 & %1", "%4 & %0", setting.Behaviour, true},
		{"a store to its place", afterLoad, afterLoad + "  %3.set(%0, %4)\n", setting.Memory, true},
		{"a store to another array", afterLoad, afterLoad + elsewhere, setting.Memory, false},
		{"a store to another array", afterLoad, afterLoad + elsewhere, setting.Company, true},
	} {
		changed := strings.Replace(loop, c.old, c.new, 1)
		shows := !slices.Equal(hashes(t, loop, c.aspect), hashes(t, changed, c.aspect))
		if shows != c.shows {
			t.Errorf("%s, in aspect %d: shows is %v", c.about, c.aspect, shows)
		}
	}
}

func TestIDsDoNotShow(t *testing.T) {
	for aspect := range setting.NumAspects {
		patterns := hashes(t, loop, aspect)
		if len(patterns) == 0 || !slices.Equal(patterns, hashes(t, strings.ReplaceAll(loop, "%", "%7"), aspect)) {
			t.Errorf("aspect %d has %d patterns, or others once renumbered", aspect, len(patterns))
		}
	}
}

func TestSupportHasTheLoopAndTheStoresButNotTheRest(t *testing.T) {
	program, site := study(t, loop)
	var names []string
	for _, in := range program.Support(site) {
		names = append(names, in.Op.String()+in.Name)
	}
	has := func(op mir.Op, name string) bool { return slices.Contains(names, op.String()+name) }
	if !has(mir.OpBranch, "") || !has(mir.OpMethod, "push") || has(mir.OpMethod, "set") || program.Context(site) != setting.Trips {
		t.Errorf("%v, in context %d", names, program.Context(site))
	}
}

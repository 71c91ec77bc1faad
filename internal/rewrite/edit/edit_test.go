package edit_test

import (
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

const (
	load = "  %6 = %3.get(%0)\n  %7 = %6 * %2\n"
	loop = `func main() {
b0:
  %0 = const 0
  %1 = const 1
  %2 = const 5
  %3 = new ArrayBox()
  %3.push(%1)
  jump b1
b1:
  %4 = phi [%0, b0], [%8, b1]
` + load + `  extern nyash.console.log(%7)
  %8 = %4 + %1
  %9 = %8 < %2
  branch %9, b1, b2
b2:
  ret %3
}`
)

// differing returns the sorts of twin edit, made on both sides, after which two modules differ.
func differing(t *testing.T, before, after string) map[string]bool {
	t.Helper()
	options := interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 1000}}}
	twins := edit.New(t.Context(), mir.MustParseText(before), mir.MustParseText(after), "", options.Setup)
	sorts, source := map[string]bool{}, gen.Seed(1, 0)
	for range 3000 {
		made, ok := twins.Edit(source)
		if !ok || !made.Shared {
			continue
		}
		for _, m := range []*mir.Module{made.Trimmed(), made.After} {
			err := mir.Validate(m)
			if err != nil {
				t.Fatalf("%s: %v in\n%s", made.Sort, err, m.Text())
			}
		}
		expected, _ := interp.Run(t.Context(), made.Before, options)
		actual, _ := interp.Run(t.Context(), made.After, options)
		if expected.Conclusive() && !outcome.Equivalent(&expected, &actual) {
			sorts[made.Sort] = true
		}
	}
	return sorts
}

func TestTwinEditsBreakWhatAHoistReliesOn(t *testing.T) {
	hoisted := strings.Replace(strings.Replace(loop, load, "", 1), "  jump b1", load+"  jump b1", 1)
	sorts := differing(t, loop, hoisted)
	for _, sort := range []string{"set by constant", "pop by none in a call", "vary length"} {
		if !sorts[sort] {
			t.Errorf("%q makes no difference; only %v", sort, sorts)
		}
	}
}

func TestTwinEditsKeepRenumberedModulesAlike(t *testing.T) {
	sorts := differing(t, loop, strings.ReplaceAll(loop, "%", "%10"))
	if len(sorts) > 0 {
		t.Errorf("%v make a difference", sorts)
	}
}

package change_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

const loop = `func main() {
b0:
  %0 = const 0
  %1 = const 1
  %2 = const 3
  %3 = new ArrayBox()
  jump b1
b1:
  %4 = phi [%0, b0], [%6, b1]
  %5 = %3.length()
  %3.push(%5)
  %6 = %4 + %1
  %7 = %6 < %2
  branch %7, b1, b2
b2:
  ret %3
}`

func TestAWrongHoistIsToldWithOrWithoutIDs(t *testing.T) {
	const load = "  %5 = %3.length()\n"
	hoisted := strings.Replace(strings.Replace(loop, load, "", 1), "  jump b1", load+"  jump b1", 1)
	for _, text := range []string{hoisted, strings.NewReplacer("%", "%10", " b", " b7", "\nb0", "\nb70", "\nb1", "\nb71", "\nb2", "\nb72").Replace(hoisted)} {
		before, after := mir.MustParseText(loop), mir.MustParseText(strings.ReplaceAll(text, "b7ranch", "branch"))
		var kinds []string
		for _, rewrite := range change.Rewrites(change.Match(before, after)) {
			kinds = append(kinds, rewrite.Kind())
		}
		if !slices.Equal(kinds, []string{"hoists length()"}) {
			t.Errorf("the rewrites are %q for\n%s", kinds, text)
		}
		want := change.Fault{
			Value:   "in main, `%5 = %3.length()` is 1 on trip 2, but 0 once optimized",
			Rewrite: "in main, `%5 = %3.length()` is moved out of its loop",
		}
		got := change.Locate(t.Context(), before, after, interp.Options{})
		if got != want {
			t.Errorf("got %+v", got)
		}
	}
}

func TestIDsThatAreSwappedAreNotTakenForKept(t *testing.T) {
	swapped := strings.NewReplacer("%5", "%6", "%6", "%5").Replace(loop)
	pairs := change.Match(mir.MustParseText(loop), mir.MustParseText(swapped))
	if pairs[0].KeepsIDs || len(change.Rewrites(pairs)) > 0 {
		t.Errorf("the rewrites are %v", change.Rewrites(pairs))
	}
}

func TestOnlyWhatOvertakesHasMoved(t *testing.T) {
	const load, rest = "  %5 = %3.length()\n", "  %3.push(%1)\n  %3.pop()\n"
	before := strings.Replace(loop, load+"  %3.push(%5)\n", load+rest+"  %3.set(%0, %5)\n", 1)
	early, late := mir.MustParseText(before), mir.MustParseText(strings.Replace(before, load+rest, rest+load, 1))
	for _, pair := range [][2]*mir.Module{{early, late}, {late, early}} {
		rewrites := change.Rewrites(change.Match(pair[0], pair[1]))
		if len(rewrites) != 1 || rewrites[0].Kind() != "moves length()" {
			t.Errorf("the rewrites are %v", rewrites)
		}
	}
}
